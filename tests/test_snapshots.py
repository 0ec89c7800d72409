import networkx as nx
import numpy as np
import pandas as pd
import pytest
from dense import dense_indices
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from support import random_events, real

import lpr
from lpr import study
from lpr.evaluation import windows
from lpr.predictors.node2vec import embedding, random_walks
from lpr.predictors.questions import Queries
from lpr.predictors.registry import NAMED
from lpr.predictors.temporal.learners import _seeded

LINKS = {
    "mit": [1792, 1778, 817, 622, 362],
    "radoslaw": [2018, 1851, 1294, 1238, 1428],
    "eu-core": [8012, 8259, 9247, 5526, 1093],
    "fb-forum": [5950, 1663, 1255, 858, 728],
    "collegemsg": [8289, 4802, 1116, 790, 497],
    "mathoverflow": [50852, 46058, 42098, 35651, 34018],
}
TINY = pd.DataFrame({"u": list("aabcab"), "v": list("bbcdcc"), "t": [0, 1, 2, 5, 9, 10]})


@pytest.mark.parametrize("name", LINKS)
def test_links_per_snapshot(name):
    assert [each.n_links for each in lpr.snapshots(real(name, lpr.load_events), 5)] == LINKS[name]


def weighted_links(nets):
    return [{u + v: w for u, v, w in net.to_networkx().edges(data="weight")} for net in nets]


def test_windows_by_time_by_count_and_between_edges():
    events = lpr.load_events(TINY[::-1])
    halves = [{"ab": 2, "bc": 1}, {"cd": 1, "ac": 1, "bc": 1}]
    assert weighted_links(lpr.snapshots(events, 2)) == halves
    assert weighted_links(lpr.snapshots(events, 3, by="count"))[1] == {"bc": 1, "cd": 1}
    assert weighted_links(lpr.snapshots(events, [1, 2, 5])) == [{"ab": 1}, {"bc": 1, "cd": 1}]


def test_an_event_on_an_edge_opens_its_window_despite_rounding():
    tenths = pd.DataFrame({"u": 0, "v": range(1, 12), "t": np.arange(11) / 10})
    assert [each.n_links for each in lpr.snapshots(lpr.load_events(tenths), 10)] == [1] * 9 + [2]


@pytest.mark.parametrize("windows", ["1 month", ["03/04/2015", "05/04/2015"]])
def test_doubtful_windows_are_refused(windows):
    with pytest.raises(lpr.InputError, match=r"whole number|a date like"):
        lpr.snapshots(lpr.load_events(TINY), windows)


def test_an_empty_or_tiny_window_says_what_to_change():
    with pytest.raises(lpr.InputError, match=r"Window 4 of 5.*no events. Use fewer"):
        lpr.snapshots(lpr.load_events(TINY), 5)
    with pytest.raises(lpr.InputError, match=r"label window needs 5.*Use fewer"):
        lpr.evaluate_snapshots(TINY, "cn-lr", 3)


def test_features_are_each_index_on_each_snapshot_and_zero_for_absent_nodes():
    nets = lpr.snapshots(lpr.load_events(random_events(0, 150)), 5)
    pairs = nets[4].labelled(*nets[4].links())
    rows = lpr.snapshot_features(nets[:4], pairs)
    assert rows.shape == (len(pairs), 68)
    for j, net in enumerate(nets[:4], 1):
        dense, (u, v) = dense_indices(net.to_networkx()), map(net.nodes.get_indexer, pairs.T)
        assert (np.minimum(u, v) < 0).any()
        for name in lpr.SEVENTEEN:
            expected = np.where(np.minimum(u, v) < 0, 0, dense[name][u, v])
            np.testing.assert_allclose(rows[f"{name}_{j}"], expected, atol=1e-9)


def test_the_weak_estimator_and_proxm_by_hand():
    events = lpr.load_events(TINY)
    nets = lpr.snapshots(events, [0, 2, 6, 10])  # ab | bc cd | ac bc
    weak = lpr.snapshot_features(nets, [("a", "b"), ("b", "c")], "weak-estimator")
    assert weak.iloc[:, 0].tolist() == [0.8125, 0.1875]
    a_and_c = Queries(events, np.array([0]), np.array([2]), nets)
    expected = np.log(2) * 0.05 * (-0.25 + 1) + np.log(3) * 1
    assert NAMED["proxm"].answer(a_and_c) == pytest.approx([expected])


def test_node2vec_is_seeded_walks_on_links_and_finds_communities():
    pytest.importorskip("gensim")
    graph = nx.connected_caveman_graph(4, 8)
    net = lpr.load(graph)
    walks = random_walks(net, np.random.default_rng(0))
    assert net.linked(walks[:, :-1].ravel(), walks[:, 1:].ravel()).all()
    vectors = embedding(net)
    assert np.array_equal(vectors, embedding(lpr.load(graph)))
    nearest = metrics.pairwise.cosine_similarity(vectors).argsort()[:, -2]
    assert np.mean(nearest // 8 == np.arange(32) // 8) > 0.9


def test_measures_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    truth = rng.random(300) < 0.2
    scores = (truth + rng.normal(size=300)).round(1)
    found = windows.measures(truth, scores, 0.5)
    assert found["f1"] == pytest.approx(metrics.f1_score(truth, scores >= 0.5))
    balanced = metrics.balanced_accuracy_score(truth, scores >= 0.5)
    assert found["balanced_accuracy"] == pytest.approx(balanced)
    assert found["ap"] == pytest.approx(metrics.average_precision_score(truth, scores))
    best = max(np.unique(scores), key=lambda cut: metrics.f1_score(truth, scores >= cut))
    assert windows.best_f1_cut(truth, scores) == best


LEARNERS = ["pwaf-rfc", "pwaf-lda", "pwaf-xgb", "pwaf-lr", "pwaf-nn", "lgq", "weak"]
LEARNERS += study.available(["node2vec"])


@pytest.mark.parametrize("name", [*LEARNERS, "proxm", "forecaster", "owa-events", "decay"])
def test_the_label_window_changes_no_feature_model_or_threshold(name):
    table = random_events(1)
    other = random_events(2, nodes=60).query("t >= 80")
    edges, asked, found = [0, 20, 40, 60, 80, 100], None, []
    for frame in table, pd.concat([table.query("t < 80"), other]):
        events = lpr.load_events(frame)
        nets = lpr.snapshots(events, edges)
        training, test = windows.training_and_test(
            events, np.array(edges, float), nets, "forecast", 0
        )
        asked = asked or (test.queries.u, test.queries.v)
        queries = Queries(test.queries.events, *asked, test.queries.snapshots)
        answer = NAMED[name].fit(training, 0)
        cut = windows.best_f1_cut(training.answers, answer(training.queries))
        found.append([lpr.SnapshotLearner().rows(queries), answer(queries), cut])
    np.testing.assert_equal(*found)
    assert metrics.roc_auc_score(training.answers, answer(training.queries)) > 0.6


def test_any_classifier_or_static_method_works_and_is_left_unfitted():
    own = LogisticRegression()
    learners = [lpr.SnapshotLearner(each, ["sp", "cn"]) for each in (own, LinearSVC())]
    results = lpr.evaluate_snapshots(random_events(0), [*learners, "pwaf"], repeats=2)
    assert (results.query("pairs == 'all'").auc > 0.6).all()
    assert len(results) == 12 and len(lpr.compare(results, "pwaf")) == 6
    assert not hasattr(own, "coef_")


def test_only_the_papers_protocol_scores_xgboost_on_labels():
    paper = lpr.evaluate_snapshots(random_events(0), "lgq", repeats=1, protocol="paper").iloc[0]
    forecast = lpr.evaluate_snapshots(random_events(0), "lgq", repeats=1).iloc[0]
    assert paper.auc == pytest.approx(paper.balanced_accuracy)
    assert forecast.auc > forecast.balanced_accuracy + 0.005


def test_a_row_of_table_4_4_is_reproduced():
    methods = ["pwaf-rfc", "pwaf-lda", "pwaf-xgb", "lgq", "ra-rfc"]
    runs = lpr.evaluate_snapshots(real("fb-forum", lpr.load_events), methods, protocol="paper")
    ours = runs.query("pairs == 'all'").groupby("method")[list(windows.MEASURES)].mean()
    printed = study.published("pwaf").query("dataset == 'fb-forum' and method in @methods")
    assert (ours - printed.pivot_table("value", "method", "metric")).abs().stack().median() < 0.015


def test_the_forest_can_split_on_tiny_values():
    rows, answers = np.repeat([[1e-9], [2e-9]], 20, axis=0), np.arange(40) >= 20
    assert _seeded("rfc", 0).fit(rows, answers).score(rows, answers) == 1
