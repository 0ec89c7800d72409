import networkx as nx
import numpy as np
import pytest
from scipy import stats
from support import random_graph

import lpr
from lpr.data.sampling import sample_non_links
from lpr.evaluation.metrics import rank_metrics


def test_precision_shares_out_the_tie_at_the_cut():
    # The top three are one link, then two places among a tie of one link and three non-links.
    found = rank_metrics(np.array([5, 2, 0]), np.array([2, 2, 2, 1]))
    assert found["precision"] == pytest.approx((1 + 2 / 4) / 3)


def test_rounding_noise_breaks_no_tie():
    assert rank_metrics(np.array([0.1 + 0.2, -0.3]), np.array([0.3, -0.1 - 0.2]))["n2"] == 2


@pytest.mark.parametrize("constant", [0, 1, -2.5, 1e-300])
def test_a_constant_scores_one_half(constant):
    results = lpr.evaluate(random_graph(3), lambda net, u, v: np.full(len(u), constant))
    assert (results.auc == 0.5).all()


@pytest.mark.parametrize("seed", range(4))
def test_no_held_out_link_reaches_a_score(seed):
    net, seen = lpr.load(random_graph(seed)), []

    def spy(training, u, v):
        seen.append(training)
        return training.adjacency.toarray()[u, v]

    assert (lpr.evaluate(net, spy, seed=seed).auc == 0.5).all()
    for training, (expected, test) in zip(
        dict.fromkeys(seen), lpr.split(net, 10, seed), strict=True
    ):
        graph = net.to_networkx()
        graph.remove_edges_from(test.tolist())
        assert nx.utils.graphs_equal(training.to_networkx(), graph)
        assert nx.utils.graphs_equal(expected.to_networkx(), graph)
    assert (lpr.evaluate(net, spy, protocol="paper").auc == 1).all()


def test_the_threaded_walk_equals_scoring_every_pair():
    net = lpr.load(nx.relaxed_caveman_graph(40, 30, 0.2, seed=0))
    test = lpr.split(net)[0][1]

    def plain(net, u, v):
        return lpr.score(net, np.c_[u, v], "aa").aa

    walked, scored = (
        lpr.evaluate(net, m, test=test, negatives="all").iloc[0] for m in ("aa", plain)
    )
    assert walked.iloc[1:].equals(scored.iloc[1:])


@pytest.mark.parametrize("n", [7, 8])
def test_non_links_are_sampled_uniformly(n):
    graph, rng = nx.path_graph(n), np.random.default_rng(0)
    draws = [np.c_[sample_non_links(lpr.load(graph), 5, rng)] for _ in range(300)]
    pairs, counts = np.unique(np.concatenate(draws), axis=0, return_counts=True)
    assert set(map(tuple, pairs.tolist())) == set(nx.non_edges(graph))
    assert stats.chisquare(counts).pvalue > 0.01


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 100}, "78 links, too few for 100 folds"),
        ({"protocol": "hold-out"}, "Did you mean 'holdout'"),
        ({"test": [(0, 33)]}, r"\(0, 33\) is not one"),
        ({"negatives": 0}, "negatives"),
        ({"negatives": [(0, 1)]}, r"must hold non-links.*\(0, 1\) is not one"),
        ({"k": 0}, "k must be"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(lpr.InputError, match=message):
        lpr.evaluate(lpr.load("karate"), "ra", **options)


def test_recommend_takes_one_node_some_or_none():
    net = lpr.load("les-miserables")
    assert set(lpr.recommend(net, "ra", nodes="Cosette").node) == {"Cosette"}
    assert lpr.recommend(net, "l3", 1, ["Marius", "Cosette"]).node.tolist() == ["Marius", "Cosette"]
    assert lpr.recommend(net, "ra", nodes=[]).empty
