"""Reasons name what networkx and plain pandas find, and contributions add up to the score."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from support import indices_for, random_events, random_network

import lpr
from lpr.data.space import KINDS
from lpr.indices import INDICES


def totals(reasons):
    return reasons.groupby(["u", "v"], sort=False).contribution.sum().to_numpy()


@pytest.mark.parametrize("kind", KINDS)
def test_every_index_gives_reasons_and_sums_add_up(kind):
    net = random_network(kind, 1)
    pairs = net.labelled(*lpr.sample_non_links(net, 25, np.random.default_rng(0)))
    for name in indices_for(kind):
        reasons = lpr.explain(net, pairs, name)
        assert reasons[["u", "v"]].drop_duplicates().to_numpy().tolist() == pairs.tolist()
        if INDICES[name].tags.is_sum:
            np.testing.assert_allclose(totals(reasons), lpr.score(net, pairs, name)[name])
        else:
            assert reasons.contribution.isna().all()


def test_shared_neighbours_are_named_and_the_rest_counted():
    graph = nx.les_miserables_graph()
    shared = sorted(nx.common_neighbors(graph, "Eponine", "Gavroche"), key=graph.degree)
    reasons = lpr.explain(graph, [("Eponine", "Gavroche")], "ra")
    named = reasons.reason.str.removeprefix("shared neighbour: ")[:5]
    assert [graph.degree[z] for z in named] == [graph.degree[z] for z in shared[:5]]
    assert set(named) < set(shared) and reasons.reason[5] == "3 more shared neighbours"


def test_paths_show_their_direction_and_far_pairs_their_shortest():
    net = lpr.load(nx.DiGraph(["xa", "ba", "by", "yz", "zw", "pq"]), kind="declared")
    assert lpr.explain(net, [("x", "y")]).reason.tolist() == ["path: x → a ← b → y"]
    facts = set(lpr.explain(net, [("x", "z"), ("x", "p"), ("a", "x")], "pa").reason)
    assert {"shortest path: x → a ← b → y → z", "no path joins them"} < facts
    assert "a link already goes back: x → a" in facts


def test_matching_attributes_leave_out_gaps_and_shared_zeros():
    table = pd.DataFrame(
        {"town": ["Ely", "Ely", "Rye"], "cat": 0, "age": [None, None, 3]}, [*"abc"]
    )
    net = lpr.load(nx.path_graph("acb"), nodes=table)
    assert "same town (Ely)" in set(lpr.explain(net, [("a", "b")], "katz").reason)


@pytest.mark.parametrize("kind", KINDS)
def test_the_stacks_families_add_up_to_its_log_odds(kind):
    net = random_network(kind, 0, 60)
    model = lpr.fit(net, "stack")
    lists = lpr.recommend(net, model, k=1)
    reasons = lpr.explain(net, lists, model)
    np.testing.assert_allclose((1 + np.exp(-3 * totals(reasons))) ** (-1 / 3), lists.score, 1e-5)
    assert reasons.reason.str.startswith("trees, from").sum() >= 5 * len(lists)


@pytest.mark.parametrize("method", ["forecaster", "pwaf-xgb"])
def test_a_forecast_is_explained_by_contacts_and_families(method):
    table = random_events(0)
    model = lpr.fit(events := lpr.load_events(table), method)
    top = lpr.top_links(events, model, 5, new_only=False)
    reasons = lpr.explain(events, top, model)
    np.testing.assert_allclose(1 / (1 + np.exp(-totals(reasons))), top.score, 1e-5)
    met = table.t[
        table.u.isin(ends := [top.u[0], top.v[0]]) & table.v.isin(ends) & (table.u != table.v)
    ]
    assert reasons.reason[0] == f"{len(met)} contacts so far, the last at {met.max():.10g}"
    if method == "forecaster":  # these events keep to fixed pairs
        largest = reasons[reasons.reason.str.startswith("trees")].reason.iloc[0]
        assert largest == "trees, from the pair's own contacts"


def test_no_pairs_give_no_rows():
    assert list(lpr.explain("karate", [], "stack")) == ["u", "v", "reason", "contribution"]
