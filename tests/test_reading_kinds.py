"""Which kind of network a source is, and what it says of its nodes."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import io as scipy_io
from scipy import sparse
from support import real

import lpr

RATED = "1,1\n1,2\n2,1\n3,2\n"


@pytest.fixture
def saved(tmp_path):
    def saved(content, name="x.csv"):
        (tmp_path / name).write_text(content)
        return tmp_path / name

    return saved


def pairs(net):
    return sorted(map(tuple, net.labelled(*net.links()).tolist()))


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("userId,movieId\n" + RATED, "x.csv"),
        ("Host,Virus\n" + RATED, "x.csv"),
        ("% bip unweighted\n" + RATED.replace(",", " "), "out.x"),
        ('*Vertices 5 3\n4 "1"\n5 "2"\n*Edges\n1 4\n5 1\n2 4\n3 5\n', "x.net"),
        (
            "%%MatrixMarket matrix coordinate pattern general\n3 2 4\n" + RATED.replace(",", " "),
            "x.mtx",
        ),
        (",1,2\n1,1,1\n2,1,0\n3,0,1\n", "x.csv"),
    ],
)
def test_two_sides_are_evident(saved, content, name):
    net = lpr.load(saved(content, name))
    assert (net.kind, list(net.left), list(net.right)) == ("two-mode", [1, 2, 3], [1, 2])
    assert pairs(net) == [(1, 1), (1, 2), (2, 1), (3, 2)] and "two-mode, as" in repr(net)
    assert lpr.load(saved(content, name), kind="undirected").n_nodes == 3


@pytest.mark.parametrize("header", ["source,target", "user,friend", "predator,prey", "gene1,gene2"])
def test_a_header_for_one_kind_of_thing_splits_nothing(saved, header):
    assert lpr.load(saved(f"{header}\n{RATED}")).kind == "undirected"


def test_labels_that_keep_their_sides_are_evidence_only_in_a_long_list():
    def kind(graph):
        return lpr.load(nx.to_pandas_edgelist(graph)[["source", "target"]]).kind

    assert kind(nx.bipartite.random_graph(30, 40, 0.1, seed=0)) == "two-mode"
    for graph in nx.star_graph(500), nx.complete_bipartite_graph(3, 3), nx.balanced_tree(30, 1):
        assert kind(graph) == "undirected"
    assert {
        kind(nx.gnm_random_graph(n, m, seed=m)) for n in (9, 90, 900) for m in range(2, 36)
    } == {"undirected"}


def test_a_graphs_own_sides_and_a_matrixs_rows(tmp_path):
    graph = nx.davis_southern_women_graph()
    nx.write_gexf(graph, tmp_path / "x.gexf")
    for source in graph, tmp_path / "x.gexf", "southern-women":
        net = lpr.load(source)
        assert (list(net.left), net.n_links) == (graph.graph["top"], 89)
        assert net.attributes.shape == (32, 0)
    matrix = nx.bipartite.biadjacency_matrix(graph, graph.graph["top"])
    scipy_io.savemat(tmp_path / "x.mat", {"x": matrix})
    for source in matrix, matrix.toarray(), tmp_path / "x.mat":
        assert pairs(lpr.load(source)) == sorted(zip(*matrix.nonzero(), strict=True))


def test_direction_is_kept_on_request_and_its_loss_is_shown(saved):
    graph = nx.gnp_random_graph(20, 0.3, seed=0, directed=True)
    text = "".join(f"{u} {v}\n" for u, v in graph.edges)
    for source in graph, nx.to_numpy_array(graph), saved(text):
        assert pairs(lpr.load(source, kind="directed")) == sorted(graph.edges)
        assert 'kind="directed"' in repr(lpr.load(source))
    assert lpr.load(nx.path_graph(3), kind="directed").n_links == 4
    assert "kind=" not in repr(lpr.load(nx.path_graph(3)))
    with pytest.raises(lpr.InputError, match="direction is gone"):
        lpr.load(lpr.load(graph), kind="directed")


TABLE = pd.DataFrame(
    {"team": ["b", "a", "a"], "age": [30.0, 41, 25]}, pd.Index([3, 1, 9], name="id")
)


@pytest.mark.parametrize(
    "form",
    [
        lambda _: TABLE,
        lambda _: TABLE.reset_index().assign(name=["Cy", "Ada", "Ivo"]),
        lambda _: TABLE.set_axis(["3", "1", "9"]),
        lambda saved: saved(TABLE.to_csv(), "nodes.csv"),
        lambda saved: saved("Staff\n\n" + TABLE.to_csv(sep=";", decimal=","), "nodes.csv"),
    ],
)
def test_attributes_join_by_label_and_bring_their_own_nodes(saved, form):
    net = lpr.load(saved("1,2\n2,3\n"), nodes=form(saved))
    assert (list(net.nodes), net.degree.tolist()) == ([1, 2, 3, 9], [1, 2, 1, 0])
    expected = {"age": [41, 0, 30, 25], "team": ["a", "", "b", "a"]}
    assert net.attributes.fillna({"age": 0, "team": ""}).to_dict("list") == expected
    assert "1 node with no link added, 1 not in the table" in repr(net)


def test_a_label_matches_however_its_accent_or_space_is_encoded(saved):
    net = lpr.load(
        saved("from,to\nZoë Li,Bo\n"), nodes=saved("id,age\nZoe\u0308\xa0Li,3\n", "n.csv")
    )
    assert net.n_nodes == 2 and net.attributes.age[0] == 3


def test_each_side_has_its_own_table(saved):
    words = sparse.csr_array([[0, 0, 0], [1, 0, 2], [0, 3, 0]])
    films = pd.DataFrame.sparse.from_spmatrix(words, index=[5, 1, 2])
    net = lpr.load(saved("user,item\n" + RATED), nodes=(TABLE, films))
    assert (list(net.left), list(net.right)) == ([1, 2, 3, 9], [1, 2, 5])
    assert pairs(net) == [(1, 1), (1, 2), (2, 1), (3, 2)]
    assert net.attributes.iloc[4:, 2:].to_numpy().tolist() == [[1, 0, 2], [0, 3, 0], [0, 0, 0]]


@pytest.mark.parametrize("write", [nx.write_graphml, nx.write_gexf, nx.write_gml])
def test_formats_carry_attributes_but_ids_and_labels_are_none(tmp_path, write):
    graph, path = nx.karate_club_graph(), tmp_path / f"x.{write.__name__.split('_')[1]}"
    nx.set_node_attributes(graph, {x: {"node_id": 100 + x, "age": x / 2} for x in graph})
    write(graph, path)
    for source in graph, path:
        expected = {name: [graph.nodes[x][name] for x in graph] for name in ("age", "club")}
        assert lpr.load(source).attributes.to_dict("list") == expected
    assert lpr.load(path, nodes=False).attributes.empty


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        (TABLE.set_axis(["x", "y", "z"]), "No label in nodes="),
        (TABLE.set_axis([1, 1, 2]), "twice"),
        (np.eye(3), "Cannot tell which"),
        ((TABLE, TABLE), "Only a two-mode"),
    ],
)
def test_a_doubtful_table_is_refused(saved, nodes, message):
    with pytest.raises(lpr.InputError, match=message):
        lpr.load(saved("2,1\n2,3\n"), nodes=nodes)


def test_the_catalogues_attributes():
    words = real("cora-ml").attributes
    assert words.shape == (2810, 2879)
    real("gpcr-drugs", lambda _: None)
    net = lpr.load("gpcr", nodes=("gpcr-targets", "gpcr-drugs"))
    assert net.attributes.shape == (318, 318)
    assert net.attributes.loc[0, net.nodes[0]] == net.attributes.loc[317, net.nodes[317]] == 1
