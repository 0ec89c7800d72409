"""What must hold in every kind of network: nothing leaks, and sides and directions never mix."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import indices_for, random_events, random_network

import lpr
from lpr.data.network import from_links
from lpr.data.space import KINDS


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", KINDS)
def test_no_held_out_link_reaches_a_score(kind, seed):
    """Networks that differ only in their test links, and in those links' weights, score alike."""
    training = random_network(kind, seed)
    methods, seen = [*indices_for(kind), "stack"], []
    probe = np.array(lpr.sample_non_links(training, 60, np.random.default_rng(seed)))

    class Spy:
        def fit(self, net, seed):
            seen.append(lpr.score(net, net.labelled(*probe), methods, seed))
            return lambda u, v: net.weight(u, v)

    for extra in probe[:, :10], probe[:, 10:30]:
        u, v = np.hstack([training.links(), extra])
        weights = np.r_[training.weight(*training.links()), np.full(extra.shape[1], 50)]
        whole = from_links(training.nodes, u, v, weights, kind, training.n_left)
        lpr.score(whole, whole.labelled(*probe), indices_for(kind))  # fills its caches
        assert lpr.evaluate(whole, Spy(), test=whole.labelled(*extra)).auc[0] == 0.5
    pd.testing.assert_frame_equal(*seen, check_exact=True)


def test_hiding_a_link_leaves_its_reverse():
    net = random_network("directed", 0)
    u, v = net.links()
    mutual = net.labelled(u, v)[net.linked(v, u) & (u < v)]
    result = lpr.evaluate(net, "reciprocal", test=mutual).iloc[0]
    assert result.negatives == 30 * 29 - net.n_links
    assert (result.n2, result.n3) == (len(mutual) * np.sum(~net.linked(v, u)), 0)


def visits(seed):
    """People and places, whose labels tell their side."""
    table = random_events(seed, 600, 30)
    return table.assign(u="person " + table.u.astype(str), v="place " + table.v.astype(str))


@pytest.mark.parametrize("seed", range(2))
def test_no_result_pairs_two_nodes_of_one_side(seed):
    events = lpr.load_events(visits(seed), kind="two-mode")
    net, asked = events.network(), []

    def spy(net, u, v):
        asked.append(pd.DataFrame({"u": net.nodes[u], "v": net.nodes[v]}))
        return net.degree[u] * net.degree[v]

    methods = [*indices_for("two-mode"), lpr.Stack(extra=spy), spy]
    lpr.evaluate(net, methods, folds=2, k=3)
    lpr.evaluate(net, spy, negatives=50)
    lpr.evaluate_snapshots(events, [spy, "pwaf-lda", "forecaster"], repeats=1)
    tables = [lpr.top_links(net, each, 2000) for each in methods]
    tables += [lpr.recommend(net, each, 50) for each in (*methods, None)]
    tables += [
        lpr.forecast(events, each, 50) for each in ("forecaster", "owa-events", "proxm", spy)
    ]
    tables += [lpr.recommend(net, spy, 50, side="right")[["candidate", "node"]]]
    tables += [pd.DataFrame(test) for _, test in lpr.split(net)]
    for table in tables + asked:
        assert table.iloc[:, 0].str.startswith("person").all()
        assert table.iloc[:, 1].str.startswith("place").all()
    assert lpr.backtest(events, "decay").node.str.startswith("person").all()
    assert lpr.evaluate_stream(events, "decay", repeats=1).auc[0] > 0.6


def test_a_label_on_both_sides_is_two_nodes():
    net = lpr.load(pd.DataFrame({"u": [1, 1, 2], "v": [1, 2, 1]}), kind="two-mode")
    assert lpr.score(net, [(2, 2)], "l3").l3[0] == pytest.approx(1 / 2)
    assert lpr.recommend(net).iloc[:, :2].to_numpy().tolist() == [[2, 2]]
    assert sorted(net.to_networkx()["left", 1]) == [("right", 1), ("right", 2)]


@pytest.mark.parametrize("kind", ["directed", "two-mode"])
def test_backtest_counts_hits_as_the_kind_defines_them(kind):
    frame = random_events(0, 300, 60)
    cut = frame.t.max() - 20
    guessed = lpr.forecast(
        lpr.load_events(frame[frame.t <= cut], kind=kind), "decay", 3, horizon=20
    )
    truth = set(frame[frame.t > cut][["u", "v"]].itertuples(index=False, name=None))
    hits = sum(pair in truth for pair in zip(guessed.node, guessed.candidate, strict=True))
    assert (
        lpr.backtest(lpr.load_events(frame, kind=kind), "decay", 3, horizon=20).hits.sum() == hits
    )


@pytest.mark.parametrize("method", ["forecaster", "decay", "edgebank", "owa-events", "proxm"])
def test_a_directed_forecast_follows_the_direction(method):
    frame = random_events(0, 600)
    frame[["u", "v"]] = np.sort(frame[["u", "v"]])
    table = lpr.forecast(lpr.load_events(frame, kind="directed"), method, 1, nodes=range(5, 15))
    assert np.mean(table.node < table.candidate) >= 0.9


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda e: lpr.evaluate(e, "ra"), "ra does not work on two-mode.*l3.*ease.*stack"),
        (lambda e: lpr.recommend(e, "owa"), "owa does not work on two-mode"),
        (lambda e: lpr.forecast(e, "cn-rfc"), "cn-rfc does not work on two-mode"),
        (lambda e: lpr.evaluate_snapshots(e, "jaccard"), "jaccard does not work on two-mode"),
        (lambda e: lpr.score(e, [("person 1", "person 2")], "l3"), "two nodes of one side"),
        (lambda e: lpr.recommend(e, nodes="place 1"), "Unknown left node 'place 1'"),
        (lambda e: lpr.recommend("karate", side="right"), "needs a two-mode network"),
        (lambda e: lpr.recommend("karate", "bifan"), "kind='directed'"),
    ],
)
def test_misuse_is_explained(call, message):
    with pytest.raises(lpr.InputError, match=message):
        call(lpr.load_events(visits(0), kind="two-mode"))


def test_owa_takes_the_users_own_function():
    def walks(net, u, v):
        return (
            np.linalg.matrix_power(net.adjacency.toarray(), 3)[u, v]
            + 20 * lpr.score(net, net.labelled(u, v), "cn").cn
        )

    net = random_network("undirected", 0)
    own, named = (lpr.top_links(net, lpr.OWA(indices=["pa", each]), 30) for each in (walks, "lp"))
    pd.testing.assert_frame_equal(own, named)


def test_the_display_counts_negative_weights():
    net = random_network("directed", 0)
    signed = replace(net, weights=np.where(np.arange(net.n_links) < 3, -1.0, 1.0))
    assert "3 links with a negative weight" in repr(signed) and "negative" not in repr(net)
