"""Attributes, from `nodes=` and from the sources that carry them."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import lpr
from lpr import study

NAMED = pd.DataFrame({"source": ["Bo", "Ada", "Cy"], "target": ["Ada", "Cy", "Di"]})
NUMBERED = pd.DataFrame({"source": [2, 0, 1], "target": [0, 1, 3]})
TABLE = pd.DataFrame(
    {"person": ["Eve", "Cy", "Ada", "Bo"], "age": [1.5, 30, 41, 52], "team": list("xyxy")}
)


def column(net, name):
    return dict(
        zip(net.nodes, ["?" if pd.isna(x) else x for x in net.attributes[name]], strict=True)
    )


def test_a_table_in_every_form(tmp_path):
    TABLE.to_csv(tmp_path / "x.csv")
    TABLE.iloc[:, ::-1].to_csv(tmp_path / "x.tsv", sep="\t", index=False)
    TABLE.to_csv(tmp_path / "y.csv", sep=";", decimal=",", index=False)
    TABLE.to_excel(tmp_path / "x.xlsx", index=False, startrow=2)
    for nodes in TABLE, TABLE.set_index("person", drop=False), *tmp_path.iterdir():
        net = lpr.load(NAMED, kind="directed", nodes=nodes)
        assert column(net, "age") == {"Bo": 52, "Ada": 41, "Cy": 30, "Di": "?", "Eve": 1.5}
        assert set(net.attributes) == {"age", "team"}
        assert net.labelled(*net.links()).tolist() == NAMED.to_numpy().tolist()
        assert "1 node with no link added, 1 not in the table" in repr(net)


def test_numbers_and_text_find_each_other(tmp_path):
    (tmp_path / "x.csv").write_text("size,id\n0,3\n1,9\n2,0.0\n")
    for nodes in tmp_path / "x.csv", pd.DataFrame({"size": [0, 1, 2]}, ["3", "9", "0"]):
        assert column(lpr.load(NUMBERED, nodes=nodes), "size") == {2: "?", 0: 2, 1: "?", 3: 0, 9: 1}
    net = lpr.load(NUMBERED.astype(str), nodes=pd.DataFrame({"size": [5, 6]}, [3, 9]))
    assert column(net, "size") == {"2": "?", "0": "?", "1": "?", "3": 5, "9": 6}


def test_accents_and_spaces_as_other_programs_write_them(tmp_path):
    (tmp_path / "x.csv").write_text("name;pay\nZoe\u0308;1\xa0234,5\nBo\xa0Li;2\n", "utf-8")
    net = lpr.load(nx.Graph([("Zoë", "Bo Li")]), nodes=tmp_path / "x.csv")
    assert column(net, "pay") == {"Zoë": 1234.5, "Bo Li": 2}


@pytest.mark.parametrize("form", [np.array, sparse.csr_array, pd.DataFrame])
def test_row_i_is_label_i(form):
    net = lpr.load(NUMBERED, nodes=form(10 * np.arange(1, 6)[:, None]))
    assert column(net, "0") == {2: 30, 0: 10, 1: 20, 3: 40, 4: 50}


def test_rows_follow_the_nodes_where_labels_are_text():
    net = lpr.load(NAMED, nodes=np.arange(4))
    assert column(net, "0") == {"Bo": 0, "Ada": 1, "Cy": 2, "Di": 3}


def test_each_side_has_its_own_table():
    words = np.array([[0, 1], [2, 0], [0, 3]])
    gapped = pd.DataFrame.sparse.from_spmatrix(sparse.csr_array(words * 1.0))
    for left in sparse.csr_array(words), gapped:
        net = lpr.load(np.eye(2), kind="two-mode", nodes=(left, np.array([7, 8])))
        assert (net.n_left, net.labelled(*net.links()).tolist()) == (3, [[0, 0], [1, 1]])
        assert list(net.attributes) == ["left 0", "1", "right 0"]
        assert net.attributes.dtypes["1"] == pd.SparseDtype(float, 0.0)
        expected = [[0, 1, np.nan], [2, 0, np.nan], [0, 3, np.nan], [0, 0, 7], [0, 0, 8]]
        np.testing.assert_array_equal(net.attributes.to_numpy(float), expected)
    with pytest.raises(lpr.InputError, match=r"nodes=\(left, right\)"):
        lpr.load(np.eye(2), kind="two-mode", nodes=words)


@pytest.mark.parametrize(
    ("links", "nodes", "message"),
    [
        (NAMED, TABLE.set_index("age"), "No label in nodes= is a node"),
        (NAMED, pd.concat([TABLE, TABLE[1:2]], ignore_index=True), "'Cy' twice"),
        (NUMBERED, pd.DataFrame({"x": [1, 2]}, [3, "3"]), "3 twice"),
        (NAMED, TABLE[["age"]], "No column evidently holds"),
        (NAMED, TABLE.assign(spouse=TABLE.person[::-1].array), "Several columns .*set_index"),
        (NUMBERED, pd.DataFrame({"rank": [3, 1, 0, 2]}), "rename_axis"),
        (NUMBERED + 1, np.eye(4), "Cannot tell which"),
        (NAMED, np.eye(5), "Cannot tell which"),
        (NAMED, TABLE.assign(age=np.inf), "'age' has an infinite value"),
        (NAMED, TABLE.assign(age=[[1], [1, 2], [1], [1]]), "equally long"),
        (NAMED, (TABLE, TABLE), "Only a two-mode network"),
        (NAMED, "karate", "is a network"),
    ],
)
def test_refusals(links, nodes, message):
    with pytest.raises(lpr.InputError, match=message):
        lpr.load(links, nodes=nodes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Ada,1\nBo,2\n", "Add a header"),
        ("name,age\nAda,1\n,2\n", "line 3: the label is missing"),
        ("name,team\nAda,x\nBo,y,z\n", "line 3: 'z' is one column too many"),
        ("name,age\nAda,1\nBo,2\nCy,#DIV/0!\n", "line 4: .* stands among numbers"),
        ("", "needs a header"),
    ],
)
def test_refusals_of_files(tmp_path, text, message):
    (tmp_path / "x.csv").write_text(text)
    with pytest.raises(lpr.InputError, match=f"x.csv: .*{message}"):
        lpr.load(NAMED, nodes=tmp_path / "x.csv")


@pytest.mark.parametrize("suffix", ["graphml", "gml", "gexf"])
def test_graph_files_carry_attributes(tmp_path, suffix):
    graph, path = nx.karate_club_graph(), tmp_path / f"x.{suffix}"
    getattr(nx, f"write_{suffix}")(graph, path)
    assert list(lpr.load(path).attributes) == ["club"]
    assert column(lpr.load(path), "club") == dict(graph.nodes(data="club"))
    assert lpr.load(path, nodes=False).node_data is None
    assert list(lpr.load(path, nodes=np.arange(34) + 1).attributes) == ["club", "0"]


def test_vectors_are_spread_and_ids_and_drawings_left_out():
    graph, gephi = nx.path_graph(2), dict.fromkeys(["x", "y", "size", "r", "g", "b"], 1.0)
    graph.add_node(0, name="a", user_id=8, me=0, at=np.array([1, 2]), tags=["p", "q"], **gephi)
    graph.add_node(1, name="b", user_id=9, me=1, at=[3, 4], tags=["q"], viz={"size": 1})
    expected = {"at 0": [1, 3], "at 1": [2, 4], "tags p": [1, 0], "tags q": [1, 1]}
    assert lpr.load(graph).attributes.to_dict("list") == expected


def test_pajeks_partitions_and_vectors(tmp_path):
    (tmp_path / "x.paj").write_text(
        "*Network x\n*Vertices 2\n*Edges\n1 2\n\n"
        "*Partition role\n*Vertices 2\n5\n5\n*Vector mass\n*Vertices 2\n0.5\n2\n"
    )
    found = lpr.load(tmp_path / "x.paj").attributes.to_dict("list")
    assert found == {"role": ["5", "5"], "mass": [0.5, 2]}


def test_an_npz_file_is_checked_and_never_unpickled(tmp_path):
    parts = {"data": [1.0], "indices": [1], "indptr": [0, 1, 1], "shape": [2, 2]}
    both = {f"{name}_matrix.{part}": parts[part] for name in ("adj", "attr") for part in parts}
    np.savez(tmp_path / "x.npz", **both, metadata=np.array({}))
    assert lpr.load(tmp_path / "x.npz").attributes.to_numpy().tolist() == [[0, 1], [0, 0]]
    for damage in {"adj_matrix.indices": [7]}, {"adj_matrix.data": np.array([1], object)}:
        np.savez(tmp_path / "x.npz", **both | damage)
        with pytest.raises(lpr.InputError, match="does not read as a sparse matrix"):
            lpr.load(tmp_path / "x.npz")


def test_events_take_no_attributes_and_their_network_does():
    timed = NAMED.assign(time=[1, 2, 3])
    with pytest.raises(lpr.InputError, match="temporal=False"):
        lpr.load_any(timed, nodes=TABLE)
    assert lpr.load_any(lpr.load_events(timed), False, nodes=TABLE).n_nodes == 5


def test_a_command_line_names_a_table_for_each_side():
    options = study.reading_options(None, header=None, temporal=None, nodes=",films.csv")
    assert options["nodes"] == (None, "films.csv")
