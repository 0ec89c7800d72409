"""Which kind of network a source is read as, and what `kind=` makes of it."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import io as scipy_io
from scipy import sparse
from support import REPOSITORY

import lpr

INPUTS = REPOSITORY / "tests/inputs"
WOMEN = nx.davis_southern_women_graph()
MATRIX = np.array([[1, 0, 2, 0, 0], [0, -3, 0, 0, 0], [0, 0, 1, 4, 0], [5, 0, 0, 0, 0]])


def weights(net):
    u, v = net.links()
    return dict(zip(map(tuple, net.labelled(u, v).tolist()), net.weight(u, v), strict=True))


def entries(matrix, rows=range(9), columns=range(9)):
    return {(rows[i], columns[j]): w for (i, j), w in np.ndenumerate(matrix) if w}


@pytest.fixture
def saved(tmp_path):
    def saved(text, name="links.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return saved


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("out.two_mode", (2, 2, 3)),
        ("incidence_matrix.csv", (5, 4, 9)),
        ("long_user_ids.csv", (3, 3, 5)),
        ("two_mode_shared_ids.csv", (3, 3, 6)),
    ],
)
def test_sample_files(name, counts):
    net = lpr.load(INPUTS / name)
    assert (net.kind, len(net.left), len(net.right), net.n_links) == ("two-mode", *counts)
    assert "two-mode, as " in repr(net)


def test_a_rectangular_matrix_in_every_form(tmp_path):
    matrix = sparse.csr_array(MATRIX)
    scipy_io.savemat(tmp_path / "x.mat", {"x": matrix})
    scipy_io.mmwrite(tmp_path / "x.mtx", matrix)
    sparse.save_npz(tmp_path / "x.npz", matrix)
    for source in MATRIX, matrix, pd.DataFrame(MATRIX), tmp_path / "x.mat", tmp_path / "x.npz":
        net = lpr.load(source)
        assert (net.n_left, net.n_nodes, weights(net)) == (4, 9, entries(MATRIX))
    assert weights(lpr.load(tmp_path / "x.mtx")) == entries(MATRIX, range(1, 5), range(1, 6))


@pytest.mark.parametrize("width", [4, 5])
@pytest.mark.parametrize("corner", [None, "plant"])
def test_a_matrix_with_different_names(tmp_path, width, corner):
    table = pd.DataFrame(MATRIX, pd.Index(list("pqrs"), name=corner), list("abcde")).iloc[:, :width]
    table.to_csv(tmp_path / "x.csv")
    table.to_excel(tmp_path / "x.xlsx")
    for source in table, tmp_path / "x.csv", tmp_path / "x.xlsx", pd.read_csv(tmp_path / "x.csv"):
        net = lpr.load(source)
        assert (net.kind, weights(net)) == ("two-mode", entries(MATRIX, "pqrs", "abcde"))


def test_the_same_names_in_another_order_or_as_r_spells_them_are_one_set():
    table = pd.DataFrame(MATRIX[:, :4], *[["Bo Li", "7", "c", "d"]] * 2)
    for source in table.iloc[:, ::-1], table.set_axis(["Bo.Li", "X7", "c", "d"], axis=1):
        assert lpr.load(source).kind == "undirected"
        expected = {("Bo Li", "c"): 2, ("c", "d"): 4, ("d", "Bo Li"): 5}
        assert weights(lpr.load(source, kind="directed")) == expected


def test_a_list_of_links_is_never_a_rectangular_matrix():
    pairs = np.array(nx.karate_club_graph().edges)
    for array in pairs, pairs.T, np.c_[pairs, np.ones(78)]:
        with pytest.raises(lpr.InputError, match="may be a list of links"):
            lpr.load(array)
    assert lpr.load(pd.DataFrame(pairs)).n_links == lpr.load(pairs, shape="list").n_links == 78
    with pytest.raises(lpr.InputError, match="a matrix or a list of links"):
        lpr.load(pd.DataFrame(np.c_[pairs, np.zeros((78, 3), int)]))


@pytest.mark.parametrize("suffix", ["memory", "graphml", "gml", "gexf"])
@pytest.mark.parametrize("flag", ["bipartite", "type"])
def test_graphs_that_declare_their_sides(tmp_path, suffix, flag):
    graph, top = nx.Graph(), WOMEN.graph["top"]
    graph.add_nodes_from((x, {flag: x not in top}) for x in sorted(WOMEN))
    graph.add_edges_from(WOMEN.edges)
    if suffix != "memory":
        getattr(nx, f"write_{suffix}")(graph, tmp_path / f"x.{suffix}")
    net = lpr.load(graph if suffix == "memory" else tmp_path / f"x.{suffix}")
    assert set(weights(net)) == {(woman, event) for woman in top for event in WOMEN[woman]}
    assert net.kind == "two-mode" and net.node_data is None


def test_flags_that_declare_nothing():
    path = nx.path_graph(3)
    nx.set_node_attributes(path, {0: True, 1: True, 2: False}, "type")
    assert lpr.load(path).kind == "undirected" and list(lpr.load(path).attributes) == ["type"]
    assert lpr.load(nx.bipartite.projected_graph(WOMEN, WOMEN.graph["top"])).kind == "undirected"


@pytest.mark.parametrize("links", ["*Edges\n1 3\n4 2 2\n2 5\n", "*Matrix\n1 0 0\n0 2 1\n"])
def test_pajeks_two_sides_may_share_a_label(saved, links):
    net = lpr.load(saved('*Vertices 5 2\n1 "a"\n2 "b"\n3 "a"\n4 "x"\n5 "y"\n' + links, "x.net"))
    assert weights(net) == {("a", "a"): 1, ("b", "x"): 2, ("b", "y"): 1}


TWO = "user,item userId,movieId Host,Virus drug_id,target_id pollinator,plant author,paper"
ONE = """source,target sender,receiver gene1,gene2 protein_a,protein_b user,friend follower,followee
citing,cited predator,prey bait,prey regulator,target tf,target parent,child
user,user2 gene,target"""


@pytest.mark.parametrize("header", TWO.split() + ONE.split())
def test_headers(saved, header):
    net = lpr.load(saved(f"{header}\n1,2\n2,3\n3,1\n"))
    assert net.n_nodes == (6 if header in TWO.split() else 3)


def test_each_side_has_its_own_type_of_label(saved):
    net = lpr.load(saved("host,virus\n1,flu\n2,1\n"))
    assert (list(net.left), list(net.right)) == ([1, 2], ["flu", "1"])


def test_labels_that_keep_their_sides_must_be_too_many_for_chance():
    def kind(pairs):
        return lpr.load(pd.DataFrame(list(pairs), columns=["source", "target"])).kind

    assert kind(WOMEN.edges) == "two-mode"
    assert kind([*WOMEN.edges, ("E1", "E2")]) == "undirected"
    assert kind(nx.star_graph(500).edges) == "undirected"
    assert kind([(i // 10, 100 + i) for i in range(500)]) == "undirected"  # parents and children
    assert kind([(i, 500 + i) for i in range(500)] * 3) == "undirected"
    assert kind(nx.complete_bipartite_graph(3, 300).edges) == "undirected"
    for seed in range(100):
        assert kind(nx.gnm_random_graph(20 + 20 * seed, 5 + seed, seed).edges) == "undirected"


def test_directed_sources(tmp_path):
    graph = nx.gnp_random_graph(12, 0.3, seed=1, directed=True)
    nx.write_edgelist(graph, tmp_path / "x.txt")
    nx.write_pajek(graph, tmp_path / "x.net")
    nx.write_graphml(graph, tmp_path / "x.graphml")
    for source in (
        graph,
        nx.to_numpy_array(graph),
        nx.to_pandas_edgelist(graph),
        *tmp_path.iterdir(),
    ):
        net = lpr.load(source, kind="directed")
        assert set(weights(net)) == set(graph.edges) and "direction dropped" not in repr(net)
        for plain in lpr.load(source), lpr.load(net, kind="undirected"):
            assert plain.n_links == len(graph.to_undirected().edges)
            assert 'kind="directed"' in repr(plain)


def test_undirected_links_go_both_ways(saved):
    graph = nx.karate_club_graph()
    expected = {(u, v): w for u, v, w in graph.to_directed().edges(data="weight")}
    konect = saved("% sym\n" + "\n".join(nx.generate_edgelist(graph, data=["weight"])))
    for source in graph, nx.to_numpy_array(graph), konect, "karate":
        assert weights(lpr.load(source, kind="directed")) == expected
        assert "kind=" not in repr(lpr.load(source))
    mixed = saved("*Vertices 3\n*Arcs\n1 2\n*Edges\n2 3\n", "x.net")
    assert set(weights(lpr.load(mixed, kind="directed"))) == {(1, 2), (2, 3), (3, 2)}


def test_kind_overrules_the_evidence(saved):
    path = saved("user,item\n1,2\n2,1\n1,1\n")
    assert weights(lpr.load(path, kind="undirected")) == {(1, 2): 2}
    assert weights(lpr.load(path, kind="directed")) == {(1, 2): 1, (2, 1): 1}
    assert "2 labels on both sides" in repr(lpr.load(lpr.load(path), kind="undirected"))
    assert weights(lpr.load(np.ones((2, 2)), kind="two-mode")) == entries(np.ones((2, 2)))
    flat = lpr.load(WOMEN, kind="undirected")
    assert weights(lpr.load(flat, kind="two-mode")) == weights(lpr.load(WOMEN))
    assert list(lpr.load(nx.path_graph(5), kind="two-mode").left) == [0, 2, 4]


@pytest.mark.parametrize(
    ("source", "kind", "message"),
    [
        (lpr.load("karate"), "directed", "direction is gone"),
        (lpr.load("karate"), "two-mode", "within one side"),
        (nx.Graph([(0, 1), (1, 2), (3, 4)]), "two-mode", "not connected"),
        (nx.compose(WOMEN, nx.empty_graph(1)), None, "node 0 has no side"),
        ("karate", "bipartite", "Choose from undirected, directed, two-mode"),
    ],
)
def test_refusals(source, kind, message):
    with pytest.raises(lpr.InputError, match=message):
        lpr.load(source, kind=kind)


def test_events_of_each_kind():
    frame = pd.DataFrame({"user": [1, 2, 1], "item": [2, 1, 1], "time": [3, 1, 2]})
    events = lpr.load_events(frame)
    assert events.labelled(events.u, events.v).tolist() == [[2, 1], [1, 1], [1, 2]]
    plain = lpr.load_events(frame, kind="undirected")
    assert 'kind="directed"' in repr(plain) and 'kind="directed"' in repr(lpr.load(plain))
    for source in frame, plain:
        assert weights(lpr.load(lpr.load_any(source, kind="directed"))) == {(1, 2): 1, (2, 1): 1}
    with pytest.raises(lpr.InputError, match="had self-loops"):
        lpr.load_events(plain, kind="two-mode")
    graph = WOMEN.copy()
    nx.set_edge_attributes(graph, 5, "time")
    assert set(lpr.load_events(graph).left) == set(WOMEN.graph["top"])
    assert lpr.load_events(graph, kind="directed").n_events == 2 * 89
