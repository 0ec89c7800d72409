import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score
from support import random_graph

import lpr
from lpr.data.sampling import sample_non_links
from lpr.evaluation.metrics import rank_metrics
from lpr.indices import INDICES
from lpr.indices.kernels import two_hop

METHODS = [*INDICES, "owa"]


@pytest.mark.parametrize("seed", range(3))
def test_auc_and_ap_agree_with_scikit_learn(seed, monkeypatch):
    monkeypatch.setattr(two_hop, "BLOCK", 50)
    graph = random_graph(seed)
    training, test = lpr.split(lpr.load(graph), 4, seed)[2]
    ours = lpr.evaluate(graph, METHODS, folds=4, seed=seed).query("fold == 2").set_index("method")
    scores = lpr.score(training, [*test, *nx.non_edges(graph)], METHODS).round(11)
    truth = np.arange(len(scores)) < len(test)
    for name in METHODS:
        assert ours.auc[name] == pytest.approx(roc_auc_score(truth, scores[name])), name
        assert ours.ap[name] == pytest.approx(average_precision_score(truth, scores[name])), name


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


def test_the_threaded_walk_equals_scoring_every_pair_and_a_sample_comes_close():
    net = lpr.load(nx.relaxed_caveman_graph(40, 30, 0.2, seed=0))
    test = lpr.split(net)[0][1]

    def plain(net, u, v):
        return lpr.score(net, np.c_[u, v], "aa").aa

    walked, scored = (
        lpr.evaluate(net, m, test=test, negatives="all").iloc[0] for m in ("aa", plain)
    )
    assert walked.iloc[1:].equals(scored.iloc[1:])
    assert lpr.evaluate(net, "aa", test=test).negatives[0] == net.n_non_links
    sampled = lpr.evaluate(net, ["aa", "pa"], test=test).iloc[0]
    assert sampled.negatives == 200_000
    assert sampled.auc == pytest.approx(walked.auc, abs=0.001)
    assert sampled.ap == pytest.approx(walked.ap, rel=0.1)


@pytest.mark.parametrize("n", [7, 8])
def test_non_links_are_sampled_uniformly(n):
    graph, rng = nx.path_graph(n), np.random.default_rng(0)
    draws = [np.c_[sample_non_links(lpr.load(graph), 5, rng)] for _ in range(300)]
    pairs, counts = np.unique(np.concatenate(draws), axis=0, return_counts=True)
    assert set(map(tuple, pairs.tolist())) == set(nx.non_edges(graph))
    assert stats.chisquare(counts).pvalue > 0.01


def test_compare_uses_the_corrected_variance():
    results = lpr.evaluate(lpr.load("karate"), ["ra", "cn"], folds=5, repeats=3)
    gap = results.query("method == 'cn'").auc.to_numpy() - results.query("method == 'ra'").auc
    margin = stats.t.ppf(0.975, 14) * np.sqrt(gap.var() * (1 / 15 + 1 / 4))
    row = lpr.compare(results, "ra").set_index("method").loc["cn"]
    assert (row.low, row.high) == pytest.approx((gap.mean() - margin, gap.mean() + margin))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 100}, "78 links, too few for 100 folds"),
        ({"protocol": "hold-out"}, "Did you mean 'holdout'"),
        ({"test": [(0, 33)]}, r"\(0, 33\) is not one"),
        ({"negatives": 0}, "negatives"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(lpr.InputError, match=message):
        lpr.evaluate(lpr.load("karate"), "ra", **options)


@pytest.mark.parametrize("name", METHODS)
def test_recommend_equals_sorting_every_candidate(name, monkeypatch):
    monkeypatch.setattr(two_hop, "BLOCK", 50)
    graph = random_graph(1)
    scores = lpr.score(graph, [(u, v) for u in graph for v in nx.non_neighbors(graph, u)], name)
    scores = scores[scores[name] != getattr(INDICES.get(name), "no_evidence", 0)].round(11)
    best = scores.sort_values(["u", name, "v"], ascending=[True, False, True]).groupby("u").head(4)
    found = lpr.recommend(graph, name, k=4)
    assert found[["node", "candidate"]].to_numpy().tolist() == best[["u", "v"]].to_numpy().tolist()
    assert found["rank"].tolist() == (best.groupby("u").cumcount() + 1).tolist()


def test_recommend_takes_one_node_some_or_none():
    net = lpr.load("les-miserables")
    assert set(lpr.recommend(net, "ra", nodes="Cosette").node) == {"Cosette"}
    assert lpr.recommend(net, "l3", 1, ["Marius", "Cosette"]).node.tolist() == ["Marius", "Cosette"]
    assert lpr.recommend(net, "ra", nodes=[]).empty


def test_a_shortlist_is_stated_and_finds_most_of_the_best():
    net = lpr.load(random_graph(0, 1600))
    listed, exact = lpr.recommend(net, "l3"), lpr.recommend(net, "l3", nodes=range(0, 1600, 8))
    assert "shortlist" in listed.attrs and "shortlist" not in exact.attrs
    assert not net.linked(listed.node.to_numpy(), listed.candidate.to_numpy()).any()
    assert len(pd.merge(exact, listed, on=["node", "candidate"])) > 0.9 * len(exact)


def test_recommend_beside_a_hub():
    graph = nx.compose(random_graph(0, 60), nx.star_graph(700))

    def plain(net, u, v):
        return lpr.score(net, np.c_[u, v], "ra").ra

    pd.testing.assert_frame_equal(lpr.recommend(graph, "ra", 3), lpr.recommend(graph, plain, 3))
