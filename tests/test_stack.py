import networkx as nx
import numpy as np
import pytest
from support import random_graph

import lpr
from lpr.predictors.stack.features import FAMILIES, affordable


def test_the_stack_learns_what_local_indices_miss():
    graph = nx.grid_2d_graph(12, 12)  # no link has a common neighbour
    auc = lpr.evaluate(graph, ["stack", "ra"], test=lpr.split(lpr.load(graph))[0][1]).auc
    assert auc[0] > 0.95 > 0.5 > auc[1]


def test_held_out_links_change_no_score_of_the_stack():
    training, test = lpr.split(lpr.load(random_graph(1)))[0]
    graph, seen = training.to_networkx(), []
    probe = [*test.tolist(), *list(nx.non_edges(graph))[:60]]

    class Spy:
        def fit(self, net, seed):
            seen.append(lpr.score(net, probe, "stack", seed)["stack"].tolist())
            return lambda u, v: 0 * u

    for held_out in test.tolist(), probe[-5:]:
        lpr.evaluate(nx.compose(graph, nx.Graph(held_out)), Spy(), test=held_out)
    assert seen[0] == seen[1]
    assert lpr.score(training, np.flip(probe, 1), "stack")["stack"].tolist() == seen[0]


def test_the_stack_drops_costly_features_and_says_so():
    assert "diffusion" in lpr.score(lpr.load("karate"), [(0, 33)], "stack").attrs["stack"]
    assert affordable(lpr.load(nx.path_graph(20_000)))[-1] == "short walks"
    assert affordable(lpr.load(nx.star_graph(40_000)))[-1] == "distance"


@pytest.mark.parametrize("family", FAMILIES)
def test_an_ablation_removes_what_it_names_and_nothing_else(family):
    net = lpr.load("karate")
    full, rest = (lpr.Stack(without).fit(net).importance() for without in ([], [family]))
    named = set(full[family].index)
    assert named.isdisjoint(rest.index.get_level_values("feature"))
    assert len(rest) == len(full) - len(named)


def test_the_stacks_probabilities_match_observed_frequencies():
    graph = nx.powerlaw_cluster_graph(700, 8, 0.5, seed=0)
    training, test = lpr.split(lpr.load(graph))[0]
    scores = lpr.score(training, [*test, *nx.non_edges(graph)], ["stack", "cn"])
    scores["is_link"] = scores.index < len(test)
    for band in "stack < 0.003", "0.003 <= stack < 0.03", "stack >= 0.03", "cn == 0", "cn > 1":
        expected, observed = scores.query(band)[["stack", "is_link"]].sum()
        assert observed > 50 and observed == pytest.approx(expected, rel=0.2), band
