"""Every call that ranks agrees with one dense ranking, which is sorted here in plain pandas."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, ndcg_score, roc_auc_score
from support import candidates_of, indices_for, random_events, random_graph, random_network, real

import lpr
from lpr.data.space import KINDS
from lpr.indices.kernels import reach, selection, two_hop
from lpr.predictors.registry import read_methods
from lpr.ranking import candidates, lists, measures


def degree_gap(net, u, v):
    return -abs(net.degree[u] - net.degree[v])


class Popularity:
    def fit(self, net, seed):
        return lambda u, v: net.degree[u] + 2.0 * net.degree[v]


OTHERS = {"function": degree_gap, "object": Popularity(), "stack": "stack"}
OTHERS |= {"wide owa": lpr.OWA(indices=["l3", "pa", degree_gap])}
CASES = [(kind, name) for kind in KINDS for name in [*indices_for(kind), *OTHERS]]
CASES += [("undirected", "owa"), ("directed", "owa")]


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(two_hop, "BLOCK", 50)
    monkeypatch.setattr(reach, "BLOCK", 50)
    monkeypatch.setattr(candidates, "BLOCK", 50)


def dense_ranking(data, method, skip):
    """The pairs that `skip` does not link, from both ends, best first, and ties in node order."""
    i, j = candidates_of(skip)[:, ~skip.linked(*candidates_of(skip).copy())]
    scores = lpr.score(data, data.labelled(i, j), {"score": method}).score
    table = pd.DataFrame({"i": i, "j": j, "u": data.nodes[i], "v": data.nodes[j], "score": scores})
    table = table[table.score != read_methods({0: method})[0].tags.no_evidence]
    table["level"] = table.score.map("{:.10g}".format).astype(float).round(12)
    return table.sort_values(["level", "i", "j"], ascending=[False, True, True])


def assert_same(found, expected):
    assert found.iloc[:, :2].to_numpy().tolist() == expected[["u", "v"]].to_numpy().tolist()
    np.testing.assert_allclose(found.score, expected.score, rtol=1e-9, atol=1e-12)


def per_node(ranking, k, net, side="left"):
    mine = ranking.i < net.n_left if side == "left" else ranking.i >= net.n_left
    ranking = ranking[mine] if net.kind == "two-mode" else ranking
    return ranking.sort_values("i", kind="stable").groupby("i").head(k)


def each_once(ranking, kind):
    return ranking if kind == "directed" else ranking.query("i < j")


@pytest.mark.parametrize(("kind", "name"), CASES)
def test_every_list_is_the_top_of_the_dense_ranking(kind, name, small_blocks):
    for seed in range(2):
        net = random_network(kind, seed)
        model = lpr.fit(net, OTHERS.get(name, name))
        ranking = dense_ranking(net, model, net)
        for side in ("left", "right") if kind == "two-mode" else ("left",):
            found = lpr.recommend(net, model, k=4, side=side)
            assert_same(found, per_node(ranking, 4, net, side))
            assert found["rank"].tolist() == (found.groupby("node").cumcount() + 1).tolist()
        top = lpr.top_links(net, model, n=25)
        assert_same(top, each_once(ranking, kind).head(25))
        assert top["rank"].tolist() == list(range(1, len(top) + 1))


@pytest.mark.parametrize(("kind", "name"), CASES)
def test_every_measure_follows_from_the_dense_ranking(kind, name, small_blocks):
    net, method, k = random_network(kind, 1), OTHERS.get(name, name), 5
    training, test = lpr.split(net, 4)[2]
    ours = lpr.evaluate(net, {name: method}, test=test, k=k).iloc[0]
    model, (i, j) = lpr.fit(training, method), candidates_of(net).copy()
    kept = ~training.linked(i, j) & ((i < j) | (kind == "directed"))
    scores = lpr.score(training, net.labelled(i[kept], j[kept]), {"s": model}).s.round(11)
    truth = net.linked(i[kept], j[kept])
    links, others = scores[truth].to_numpy()[:, None], scores[~truth].to_numpy()
    lists, recall, ndcg = per_node(dense_ranking(training, model, training), k, net), [], []
    hidden = (net.adjacency - training.adjacency).toarray()[: len(net.left)]
    for node in np.flatnonzero(hidden.any(axis=1)):
        hits = hidden[node, lists.j[lists.i == node]]
        relevance = [*hits, *[0] * k, *[1] * int(hidden[node].sum() - hits.sum())]
        recall.append(hits.sum() / hidden[node].sum())
        ndcg.append(ndcg_score([relevance], [-np.arange(len(relevance))], k=k))
    expected = {
        "negatives": len(others),
        "auc": roc_auc_score(truth, scores),
        "ap": average_precision_score(truth, scores),
        "hits": np.mean(links > np.sort(others)[-k]),
        "mrr": np.mean(1 / (1 + ((others > links).sum(1) + (others >= links).sum(1)) / 2)),
        "recall": np.mean(recall),
        "ndcg": np.mean(ndcg),
    }
    assert ours[list(expected)].to_dict() == pytest.approx(expected)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "method", ["forecaster", "decay", "edgebank", "owa-events", "proxm", "sp-lda", "pwaf", "mfi"]
)
def test_a_forecast_is_the_top_of_the_dense_ranking(method, kind, small_blocks):
    events = lpr.load_events(random_events(0, 300, 30), kind=kind)
    net = events.network()
    model = lpr.fit(events, "l3" if (method, kind) == ("pwaf", "two-mode") else method)
    every, new = (dense_ranking(events, model, skip) for skip in (net.without_links(), net))
    side = "right" if kind == "two-mode" else "left"
    assert_same(lpr.forecast(events, model, 4, side=side), per_node(every, 4, net, side))
    assert_same(lpr.forecast(events, model, 4, new_only=True), per_node(new, 4, net))
    assert_same(lpr.top_links(events, model, 20), each_once(new, kind).head(20))


def test_long_lists_are_sorted_as_short_ones_are(monkeypatch):
    short = [lpr.recommend(random_graph(1), name, k=30) for name in ("cn", "sp")]
    monkeypatch.setattr(selection, "LONG", 3)
    for name, expected in zip(("cn", "sp"), short, strict=True):
        pd.testing.assert_frame_equal(lpr.recommend(random_graph(1), name, k=30), expected)


def test_recommend_beside_a_hub():
    net = lpr.load(nx.compose(random_graph(0, 60), nx.star_graph(300)))
    assert_same(lpr.recommend(net, "ra", 3), per_node(dense_ranking(net, "ra", net), 3, net))


def test_a_methods_figures_do_not_depend_on_its_companions():
    net = real("power")
    options = {"test": lpr.split(net)[0][1], "k": 10}
    together = lpr.evaluate(net, ["ra", "pa", "l3", "mfi"], **options).set_index("method")
    assert (together.negatives == net.n_non_links).all()
    for name in together.index:
        alone = lpr.evaluate(net, name, **options).set_index("method")
        pd.testing.assert_frame_equal(alone, together.loc[[name]], check_exact=True)


def test_a_global_index_gives_the_true_top_ten():
    net = lpr.load("collegemsg-minutes")
    linked = net.adjacency.toarray() + np.eye(net.n_nodes)
    forest = np.linalg.inv(np.diag(net.degree + 2.0) - linked) * (linked == 0)
    expected = -np.sort(-forest, axis=1)[:, :10]
    np.testing.assert_allclose(lpr.recommend(net, "mfi").score, expected[expected > 1e-14], 1e-7)


def test_a_forecast_of_new_pairs_is_the_recommendation():
    events = lpr.load_events("collegemsg-minutes")
    forecast = lpr.forecast(events, "jaccard", new_only=True).drop(columns="seen")
    pd.testing.assert_frame_equal(forecast, lpr.recommend(events, "jaccard"))


def test_given_non_links_are_the_only_ones():
    graph = random_graph(0)
    training, test = lpr.split(lpr.load(graph))[0]
    others = [(v, u) for u, v in list(nx.non_edges(graph))[::9]]
    ours = lpr.evaluate(graph, ["ra", "l3"], test=test, negatives=others).set_index("method")
    scores = lpr.score(training, [*test, *others], ["ra", "l3"]).round(11)
    for name in "ra", "l3":
        expected = average_precision_score(scores.index < len(test), scores[name])
        assert (ours.negatives[name], ours.ap[name]) == (len(others), pytest.approx(expected))


@pytest.fixture
def little_work(monkeypatch):
    """Makes a network of 1,500 nodes count as large."""
    monkeypatch.setattr(candidates, "MOST_WORK", 10**6)
    monkeypatch.setattr(measures, "SAMPLE", 20_000)
    monkeypatch.setattr(lists, "MOST_CHECKED", 100)


@pytest.mark.parametrize(
    ("kind", "n"), [("undirected", 1200), ("directed", 900), ("two-mode", 600)]
)
def test_a_learned_method_is_measured_within_three_percent(kind, n, little_work):
    net = random_network(kind, 1, n)
    options = {"test": lpr.split(net)[0][1]}
    quick, exact = (lpr.evaluate(net, "stack", negatives=n, **options) for n in (None, "all"))
    assert (quick.negatives[0] < exact.negatives[0]) == ("estimated" in quick.attrs)
    assert kind == "two-mode" or quick.negatives[0] < exact.negatives[0] / 2
    for name, tolerance in {"auc": 0.002, "ap": 0.03, "precision": 0.03}.items():
        assert quick[name][0] == pytest.approx(exact[name][0], rel=tolerance)


@pytest.mark.parametrize("seed", range(4))
def test_a_sampled_measure_is_close_or_missing(seed, little_work):
    net, methods = lpr.load(random_graph(seed, 1500)), ["pa", "l3", "mfi", "sp", degree_gap]
    options = {"test": lpr.split(net, seed=seed)[0][1], "seed": seed}
    exact = lpr.evaluate(net, methods, negatives="all", **options)
    for negatives in None, 600_000:
        sampled = lpr.evaluate(net, methods, negatives=negatives, **options)
        np.testing.assert_allclose(sampled.auc, exact.auc, atol=0.01)
        error = (sampled[["ap", "precision"]] / exact[["ap", "precision"]] - 1).abs()
        assert not (error > 0.03).any(axis=None)
        assert sampled.ap.isna().any() and "negatives='all'" in sampled.attrs["missing"]
    assert sampled.ap.notna().any()


def odd_taste(net, u, v):
    """Its best pairs are neither close nor popular."""
    return np.sin(u * v)


@pytest.mark.parametrize(
    ("kind", "method"),
    [("undirected", each) for each in ("stack", "l3", "pa", "mfi", odd_taste)]
    + [("directed", each) for each in ("ppr", "katz", "pa")]
    + [("two-mode", "l3"), ("two-mode", "pa")],
)
def test_a_shortlist_holds_the_true_lists_and_says_so(kind, method, little_work, monkeypatch):
    net = random_network(kind, 1, 1500)
    model = lpr.fit(net, method)
    quick = lpr.recommend(net, model), lpr.top_links(net, model, 200)
    monkeypatch.setattr(candidates, "MOST_WORK", 10**15)
    true = lpr.recommend(net, model, nodes=range(0, 1500, 4)), lpr.top_links(net, model, 200)
    for found, expected in zip(quick, true, strict=True):
        assert "shortlist" not in expected.attrs
        assert found.attrs.get("share_kept", 1) >= 0.95
        assert len(expected.merge(found, on=list(found)[:2])) >= 0.95 * len(expected)
    # No short list holds this one's best, so all its candidates are scored.
    assert ("share_kept" in quick[0].attrs) == (method is not odd_taste)
