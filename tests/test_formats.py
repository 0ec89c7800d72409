"""What each format's own specification says."""

import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import io as scipy_io
from scipy import sparse

import lpr


@pytest.fixture
def saved(tmp_path):
    def saved(content, name):
        (tmp_path / name).write_text(content)
        return tmp_path / name

    return saved


def weighted(net):
    ends = net.links()
    return dict(zip(map(tuple, net.labelled(*ends).tolist()), net.weight(*ends), strict=True))


def gexf(edges, namespace="http://gexf.net/1.3", graph=""):
    nodes = "".join(f'<node id="{x}" label="{x.upper()}"/>' for x in "abc")
    content = f"<nodes>{nodes}</nodes><edges>{edges}</edges>"
    return f'<gexf xmlns="{namespace}"><graph {graph}>{content}</graph></gexf>'


@pytest.mark.parametrize(
    "version", ["www.gephi.org/gexf", "www.gexf.net/1.1draft", "gexf.net/1.2", "gexf.net/1.3"]
)
def test_gexf_under_each_namespace_with_mixed_directions(saved, version):
    edges = '<edge source="b" target="a" weight="2.5"/><edge source="b" target="c" type="mutual"/>'
    path = saved(gexf(edges, f"http://{version}", 'defaultedgetype="directed"'), "x.gexf")
    assert weighted(lpr.load(path, kind="directed")) == {
        ("B", "A"): 2.5,
        ("B", "C"): 1,
        ("C", "B"): 1,
    }


@pytest.mark.parametrize(
    "times",
    [
        '><spells><spell start="{0}" end="2030-01-01"/><spell start="{1}"/></spells></edge>',
        '><spells><spell timestamp="{0}"/><spell timestamp="{1}"/></spells></edge>',
        ' timestamps="&lt;[{0}, {1}]&gt;"/>',
        ' intervals="&lt;[{0}, 2020-01-02]; [{1}, 2030-01-01]&gt;"/>',
    ],
)
def test_gexf_times(saved, times):
    edges = '<edge source="a" target="b"' + times.format("2020-01-01", "2020-03-01")
    path = saved(gexf(edges + '<edge source="b" target="c" start="2020-02-01"/>'), "x.gexf")
    for events in lpr.load_events(path), lpr.load_any(path):
        assert [events.when(t)[:7] for t in events.t] == ["2020-01", "2020-02", "2020-03"]
        assert events.labelled(events.u, events.v)[1].tolist() == ["B", "C"]
    assert lpr.load(path).n_links == 2


def test_sif_has_several_targets_and_lone_nodes(saved):
    expected = {("a", "b"): 1, ("a", "c"): 1}
    assert weighted(net := lpr.load(saved("a pp b c\nd\n", "x.sif"))) == expected
    assert list(net.nodes) == ["a", "b", "c", "d"]
    assert list(lpr.load(saved("Bo Li\tworks with\tCy\n", "x.sif")).nodes) == ["Bo Li", "Cy"]


def test_node_link_json_by_id_by_place_and_from_cytoscape(saved):
    graph = nx.les_miserables_graph()
    place = {node: i for i, node in enumerate(graph)}
    d3 = {
        "nodes": [{"name": node} for node in graph],
        "links": [
            {"source": place[u], "target": place[v], "value": w}
            for u, v, w in graph.edges(data="weight")
        ],
    }
    for data in nx.node_link_data(graph, edges="edges"), d3, nx.cytoscape_data(graph):
        assert weighted(lpr.load(saved(json.dumps(data), "x.json"))) == weighted(lpr.load(graph))


def test_a_konect_link_that_is_removed_and_added_again_is_there(saved):
    rows = "1 2 +1 50\n2 1 -1 20\n1 2 +1 10\n2 3 +1 10\n3 2 -1 30\n"
    assert weighted(lpr.load(saved("% sym dynamic\n" + rows, "out.x"))) == {(1, 2): 1}
    assert lpr.load(saved("% sym signed\n" + rows, "out.x")).n_links == 2


def test_pajeks_mat_is_text(saved):
    path = saved('*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n*Matrix\n0 2 0\n0 0 1\n0 0 0\n', "x.mat")
    assert weighted(lpr.load(path, kind="directed")) == {("a", "b"): 2, ("b", "c"): 1}


@pytest.mark.parametrize("compressed", [False, True])
def test_a_large_sparse_logical_matrix(tmp_path, compressed):
    matrix = sparse.eye_array(100_000, k=1, dtype=bool, format="csc")
    scipy_io.savemat(tmp_path / "x.mat", {"net": matrix}, do_compression=compressed)
    assert lpr.load(tmp_path / "x.mat").n_links == 99_999


def test_a_dense_logical_matrix_is_held_to_the_limit(tmp_path, monkeypatch):
    scipy_io.savemat(tmp_path / "x.mat", {"net": np.eye(200, dtype=bool)}, do_compression=True)
    monkeypatch.setitem(lpr.data.limits.LIMITS, "bytes unpacked", 10_000)
    with pytest.raises(lpr.InputError, match="limit of 10,000"):
        lpr.load(tmp_path / "x.mat")


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("# Directed graph\n# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\n0\t1\n0\t2\n", (0, 1)),
        ("protein1 protein2 combined_score\n9.P1 9.P2 490\n9.P1 9.P3 198\n", ("9.P1", "9.P2")),
        (
            "#node1\tnode2\tnode1_id\tnode2_id\nA\tB\t9.1\t9.2\nA\tC\t9.1\t9.3\n",
            ("A", "B"),
        ),
        ("ENSG05\tENSG07\nENSG11\tENSG12\nENSG11\tENSG13\n", ("ENSG05", "ENSG07")),
        (
            "Source,Target,Type,Id,Label,timeset,Weight\n1,0,Undirected,0,,,1\n2,0,Undirected,1,,,8\n",
            (1, 0),
        ),
        ("protein1,protein2,source\nA,B,mint\nA,C,intact\n", ("A", "B")),
        ('from,to,text\na,b,"two\nlines, and a comma"\nb,c,one\n', ("a", "b")),
    ],
)
def test_ordinary_files_need_no_argument(saved, text, link):
    found = weighted(lpr.load(saved(text, "x.txt")))
    assert len(found) >= 2 and next(iter(found)) == link


@pytest.mark.parametrize(
    "text",
    [
        "tf,target,source\nA,B,trrust\nA,C,encode\n",
        "#ID\tInteractor A\tInteractor B\tSymbol A\tSymbol B\n9\t1\t2\tX\tY\n",
        "sp|P1|A sp|P2|B\nsp|P1|A sp|P3|C\n",
        "Contacts,2026\nfrom,to\nada,bo\nbo,cy\n",
        "1,2\n2,NA\n3,1\n",
        ",ant,bee,fly\nrose,1,0,#DIV/0!\nsage,0,1,0\nyew,0,0,1\n",
        "aspirin\ttreats\tpain\naspirin\tcauses\tulcer\nstatin\tcauses\tpain\n",
        "0.5 0.2 0.9 0.4\n0.3 0.1 0.8 0.2\n",
    ],
)
def test_real_doubt_is_asked_about(saved, text):
    with pytest.raises(lpr.InputError, match=r"\w+=[('TF]"):
        lpr.load(saved(text, "x.txt"))


def test_a_time_in_parts_and_a_zone_that_can_mean_several(saved):
    events = lpr.load_events(
        saved("from,to,day,month,year\na,b,28,1,2020\nb,c,3,2,2020\n", "x.csv")
    )
    assert events.t.tolist() == [
        pd.Timestamp(each).timestamp() for each in ("2020-01-28", "2020-02-03")
    ]
    with pytest.raises(lpr.InputError, match="cannot read the time"):
        lpr.load_events(saved("from,to,time\na,b,14 May 2001 16:39 CST\n", "x.csv"))
