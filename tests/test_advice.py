"""`evaluate_lists` counts what the public lists find, and notebook 09 advises from that."""

import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from support import REPOSITORY, random_events, random_network

import lpr
from lpr import study
from lpr.cli import main
from lpr.data.space import KINDS

RANDOM = REPOSITORY / "tests/inputs/random_sparse.csv"


@pytest.mark.parametrize("kind", KINDS)
def test_hits_are_those_of_the_public_lists_without_stranded_nodes(kind):
    net, listed, hits, chance = random_network(kind, 1), np.zeros(2), np.zeros(2), np.zeros(2)
    for training, test in lpr.split(net):
        known = training.subnetwork(np.flatnonzero(training.degree))
        hidden = {(u, v) for u, v in test.tolist() if u in known.left and v in known.right}
        rate = len(hidden) / known.n_non_links
        hidden |= {(v, u) for u, v in hidden if kind == "undirected"}
        for i, table in enumerate([lpr.recommend(known, "pa", 3), lpr.top_links(known, "pa", 9)]):
            listed[i], chance[i] = listed[i] + len(table), chance[i] + len(table) * rate
            hits[i] += sum(tuple(pair) in hidden for pair in table.iloc[:, :2].to_numpy().tolist())
    found = lpr.evaluate_lists(net, "pa", 3, 9)
    np.testing.assert_allclose(found[["listed", "hits", "chance"]].T, [listed, hits, chance])


@pytest.mark.parametrize("new_only", [False, True])
def test_on_events_it_agrees_with_the_backtest(new_only):
    events = lpr.load_events(random_events(0))
    found = lpr.evaluate_lists(events, ["decay", "ra"], 3, new_only=new_only)
    expected = lpr.backtest(events, ["decay", "ra"], 3, new_only=new_only).groupby("method").hits
    per_node = found.query("list == 'per node'").set_index("method")
    assert per_node.hits.to_dict() == expected.sum().to_dict()
    assert per_node.beats_chance["decay"] != new_only


def test_nothing_beats_chance_on_random_links_and_much_does_on_real_ones():
    def lonely(net, u, v):
        return 1.0 * (net.degree[u] == 0) + (net.degree[v] == 0)

    methods = ["ra", "l3", "pa", "katz", lonely]
    sources = [RANDOM, *(nx.gnm_random_graph(150, 100 + 100 * i, seed=i) for i in range(8))]
    assert not any(lpr.evaluate_lists(each, methods).beats_chance.any() for each in sources)
    real = lpr.evaluate_lists("les-miserables", ["ra", "pa"], n=20)
    assert real.beats_chance.all() and (real.query("method == 'pa'").high < 0).all()


def test_a_method_that_refuses_the_data_is_left_out_by_name():
    with pytest.warns(UserWarning, match="stack is left out"):
        found = lpr.evaluate_lists(nx.path_graph(6), ["ra", "stack"])
    assert set(found.method) == {"ra"} and "stack" in found.attrs["failed"]


def test_a_declared_direction_is_kept_only_when_asked_for(tmp_path):
    nx.write_graphml(nx.gn_graph(9, seed=0), directed := tmp_path / "a.graphml")
    nx.write_graphml(nx.path_graph(9), plain := tmp_path / "b.graphml")
    kinds = [lpr.load(each, kind="declared").kind for each in (directed, plain, RANDOM)]
    assert [*kinds, lpr.load(directed).kind] == ["directed", *["undirected"] * 3]


def test_runs_at_once_on_files_of_one_name_keep_their_own_results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other").mkdir()
    nx.write_edgelist(nx.gnm_random_graph(20, 35, seed=0), "2024", data=False)
    nx.write_edgelist(nx.wheel_graph("abcdefg"), "other/2024", data=False)
    notebook = REPOSITORY / "notebooks/09_your_network.ipynb"
    command = [sys.executable, "-m", "papermill", notebook, "out.ipynb", "-p", "source", "2024"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as plain:
        assert main(["run", "09", "-p", "source", "other/2024"]) == 0
    assert plain.returncode == 0
    assert (
        "no method beats chance. With" in (tmp_path / "out.ipynb").read_text().split("stdout", 2)[2]
    )
    for source, kind in ("2024", "i"), ("other/2024", "O"):
        table = pd.read_csv(f"runs/data/results/09_{study.source_name(source)}_predictions.csv")
        assert len(table) and table.node.dtype.kind == kind
    executed = [path.stem for path in tmp_path.glob("runs/notebooks/*")]
    assert executed == [f"09_your_network_{study.source_name('other/2024')}"]
