"""A user's functions and objects, and fitted models."""

import pickle
from itertools import count

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata, zscore
from support import random_events, random_graph

import lpr


def degree_gap(net, u, v):
    return -abs(net.degree[u] - net.degree[v])


def common(net, u, v):
    return (net.adjacency @ net.adjacency).toarray()[u, v]


def test_a_score_of_zero_is_evidence_unless_the_method_says_otherwise():
    def declared(net, u, v):
        return degree_gap(net, u, v)

    declared.no_evidence = 0
    assert lpr.recommend("karate", degree_gap).score.max() == 0
    assert lpr.forecast(random_events(0), degree_gap).score.max() == 0
    assert lpr.recommend("karate", declared).score.max() == -1


def test_a_node_that_is_still_to_come_does_not_get_a_functions_best_score():
    late = pd.DataFrame({"u": range(100, 400), "v": range(400, 700), "t": 99})
    events = pd.concat([random_events(0), late])
    shifted = {"as it is": degree_gap, "shifted": lambda *pair: degree_gap(*pair) + 1000}
    auc = lpr.evaluate_snapshots(events, shifted, repeats=1).query("pairs == 'all'").auc
    assert auc.iloc[0] == auc.iloc[1]


@pytest.mark.parametrize(
    "rescale",
    [lambda x: x / x.max(), zscore, rankdata, lambda x: x / x.sum(), lambda x: x - x.mean()],
)
@pytest.mark.parametrize("network", ["les-miserables", "karate"])
def test_scores_that_depend_on_their_batch_give_the_right_figures_or_are_refused(rescale, network):
    try:
        found = lpr.evaluate(network, lambda net, u, v: rescale(common(net, u, v) + 1))
    except lpr.InputError as error:
        assert "must not depend on the rest of its batch" in str(error)
    else:
        assert found.auc.tolist() == lpr.evaluate(network, "cn").auc.tolist()


@pytest.mark.parametrize("seed", [lambda: 0, count().__next__])
def test_a_random_baseline_is_not_mistaken_for_one(seed):
    results = lpr.evaluate(
        "les-miserables", lambda _, u, v: np.random.default_rng(seed()).random(len(u))
    )
    assert results.auc.mean() == pytest.approx(0.5, abs=0.1)


def test_an_undirected_pair_gets_the_mean_of_its_two_orders():
    def lopsided(net, u, v):
        return net.degree[u] ** 2 + net.degree[v]

    graph = nx.les_miserables_graph()
    reverse = nx.empty_graph(list(graph)[::-1])
    reverse.add_edges_from(graph.edges)
    assert (
        lpr.score(graph, [("Cosette", "Fantine")], lopsided).lopsided[0]
        == (121 + 15 + 225 + 11) / 2
    )
    test = lpr.split(graph)[0][1]
    pd.testing.assert_frame_equal(*(lpr.evaluate(g, lopsided, test=test) for g in (graph, reverse)))


@pytest.mark.parametrize(
    "array",
    [
        lambda net: net.degree,
        lambda net: net.weights,
        lambda net: net.indices,
        lambda net: net.adjacency.data,
        lambda net: pickle.loads(pickle.dumps(net, protocol=4)).indptr,
        lpr.clustering,
        lpr.components,
    ],
)
def test_the_network_is_read_only(array):
    def vandal(net, u, v):
        array(net)[:] = 1

    with pytest.raises(lpr.InputError, match="work on a copy"):
        lpr.evaluate("karate", vandal)


def test_replacing_the_matrix_or_the_pairs_changes_no_other_method():
    def meddler(net, u, v):
        matrix = net.adjacency
        matrix.data = matrix.data * 0
        u[:] = v[:] = 0
        return np.zeros(len(u))

    together = lpr.evaluate("karate", [meddler, common, "mfi"]).query("method != 'meddler'")
    assert together.auc.tolist() == lpr.evaluate("karate", [common, "mfi"]).auc.tolist()


class Counting:
    def __init__(self, score=common):
        self.score, self.fits = score, []

    def fit(self, net, seed):
        self.fits.append((net.n_links, seed))
        return lambda u, v: self.score(net, u, v)


def test_an_object_is_fitted_once_per_fold_on_the_training_network():
    own = Counting()
    results = lpr.evaluate("karate", [own, "cn"], folds=3, repeats=2, seed=5, k=3)
    assert own.fits == [(52, 5)] * 3 + [(52, 6)] * 3
    assert results.method.unique().tolist() == ["Counting", "cn"]
    assert results.ap[:6].tolist() == results.ap[6:].tolist()


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_score_that_is_no_number_is_refused(bad):
    own = Counting(lambda net, u, v: np.where(u == 5, bad, 1))
    with pytest.raises(lpr.InputError, match=f"Counting returned the score {bad}"):
        lpr.evaluate("karate", own)
    with pytest.raises(lpr.InputError, match=f"returned the score {bad}"):
        lpr.evaluate_stream(random_events(0), lpr.Rule(lambda asked: asked.t * bad), repeats=1)


def test_a_model_is_not_fitted_again():
    own = Counting()
    model = lpr.fit("karate", own)
    pd.testing.assert_frame_equal(lpr.recommend("karate", model), lpr.recommend("karate", common))
    assert (
        lpr.top_links("karate", model).score[0] == lpr.score("karate", [(2, 33)], model).Counting[0]
    )
    assert len(own.fits) == 1


def test_a_temporal_model_scores_as_it_forecasts():
    events = lpr.load_events(random_events(0, 400))
    table = lpr.forecast(events, k=2)
    pairs = table[["node", "candidate"]]
    assert lpr.score(events, pairs, ["forecaster", "cn"]).forecaster.equals(table.score)
    pd.testing.assert_frame_equal(lpr.forecast(events, lpr.fit(events, "forecaster"), k=2), table)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda e: lpr.evaluate(e, lpr.fit(e, "ra")), "has seen the links"),
        (lambda e: lpr.backtest(e, lpr.fit(e, "decay")), "has seen the links"),
        (lambda e: lpr.evaluate_snapshots(e, lpr.fit(e, "decay")), "has seen the links"),
        (lambda e: lpr.recommend(random_graph(0, 40), lpr.fit(e, "ra")), "other data"),
        (lambda e: lpr.forecast(e.before(99), lpr.fit(e, "decay")), "other data"),
        (lambda e: lpr.forecast(e, lpr.fit(e, "decay", horizon=5), horizon=6), "another horizon"),
        (lambda e: lpr.score("karate", [(0, 1)], "decay"), "has no times"),
        (lambda e: lpr.evaluate(e, Counting), "is no method"),
    ],
)
def test_misuse_is_explained(call, message):
    with pytest.raises(lpr.InputError, match=message):
        call(lpr.load_events(random_events(0)))


SEEDED = [lpr.evaluate, lpr.evaluate_snapshots, lpr.evaluate_stream, lpr.recommend, lpr.top_links]
SEEDED += [lpr.forecast, lpr.backtest, lpr.fit, lambda e, m, seed: lpr.score(e, [], m, seed)]


@pytest.mark.parametrize("seed", [-1, 1.5, None, "1", True, 2**70])
def test_a_bad_seed_is_refused(seed):
    for call in SEEDED:
        with pytest.raises(lpr.InputError, match="seed must be"):
            call(random_events(0), "ra", seed=seed)


@pytest.mark.parametrize("n_jobs", [0, 1.5, "2", True])
def test_a_bad_number_of_jobs_is_refused(n_jobs):
    for call in SEEDED[:3]:
        with pytest.raises(lpr.InputError, match="n_jobs must be"):
            call(random_events(0), "ra", n_jobs=n_jobs)
