"""The methods that read times, and the evaluations built on them."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from support import random_events, random_graph, real

import lpr
from lpr.evaluation import periods, stream
from lpr.predictors.questions import Queries
from lpr.predictors.registry import NAMED
from lpr.predictors.temporal.recency import PATHS, half_lives, recency


def stream_questions(events, seed, size=60):
    rng = np.random.default_rng(seed)
    rows = rng.integers(len(events.t), size=size)
    v = np.where(np.arange(size) % 2, events.v[rows], (events.u[rows] + 1) % events.n_nodes)
    return Queries(events, events.u[rows], v, t=events.t[rows])


@pytest.mark.parametrize("name", ["forecaster", "edgebank", "decay", "owa-events"])
def test_events_at_or_after_t_change_no_score(name):
    table = random_events(0, 600).round()
    events = lpr.load_events(table)
    answer = NAMED[name].fit(stream.training_set(events, np.random.default_rng(0)), 0)
    other = lpr.load_events(
        pd.concat([table.query("t < 90"), random_events(1).round().query("t >= 90")])
    )
    asked = stream_questions(events, 0)
    scores = [answer(Queries(e, asked.u, asked.v, t=np.full(60, 90.0))) for e in (events, other)]
    assert scores[0].tolist() == scores[1].tolist() and np.ptp(scores[0]) > 0


@pytest.mark.parametrize("kind", ["historical", "inductive"])
def test_hard_negatives_were_seen_before_and_are_absent_from_their_batch(kind, monkeypatch):
    monkeypatch.setattr(stream, "BATCH", 20)
    events = lpr.load_events(random_events(0, 3000, 300))
    pairs, start = list(zip(events.u, events.v, strict=True)), stream.cuts(events)[1]
    drawn = list(zip(*stream.negative_pairs(events, kind, np.random.default_rng(0)), strict=True))
    row = start + 400
    batch = set(drawn[400:420])
    assert len(drawn) == len(pairs) - start and len(batch) == 20
    assert batch <= set(pairs[:row]) - set(pairs[row : row + 20])
    assert batch.isdisjoint(pairs[:start]) == (kind == "inductive")


def test_stream_training_ends_early_and_leaves_out_a_tenth_of_the_nodes():
    events = lpr.load_events(random_events(0))
    past = stream.training_set(events, np.random.default_rng(0)).queries.events
    assert past.t[-1] <= np.quantile(events.t, 0.7)
    assert len(np.union1d(past.u, past.v)) == 36


@pytest.mark.parametrize(
    "method", ["forecaster", "decay", "sp-lda", "proxm", lambda n, u, v: n.weight(u, v)]
)
@pytest.mark.parametrize("all_pairs", [10**6, 10])
def test_a_forecast_finds_the_hidden_network(method, all_pairs, monkeypatch):
    monkeypatch.setattr(periods, "ALL_PAIRS", all_pairs)
    events, hidden = lpr.load_events(random_events(0)), random_graph(0, 40)
    table = lpr.forecast(events, method, k=2)
    assert list(table) == ["node", "candidate", "rank", "score", "seen"]
    assert table.seen.mean() > 0.8
    assert np.mean(list(map(hidden.has_edge, table.node, table.candidate))) > 0.7


def test_new_only_and_backtest():
    frame = random_events(0)
    events = lpr.load_events(frame)
    assert not lpr.forecast(events, new_only=True, nodes=[0, 5]).seen.any()
    cut = events.t[-1] - 20
    guessed = lpr.forecast(frame[frame.t <= cut], "decay", 3, horizon=20)
    truth = nx.from_pandas_edgelist(frame[frame.t > cut], "u", "v")
    hits = sum(map(truth.has_edge, guessed.node, guessed.candidate))
    assert lpr.backtest(events, "decay", 3, horizon=20).hits.sum() == hits


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda e: lpr.evaluate(e, "forecaster"), "needs events with times"),
        (lambda e: lpr.evaluate_stream(e, "pwaf-rfc"), "evaluate_snapshots"),
        (lambda e: lpr.forecast(e, horizon=500), "nothing to learn from"),
        (lambda e: lpr.forecast(e, horizon="soon"), "horizon"),
        (lambda e: lpr.forecast(e, "forcaster"), "Did you mean 'forecaster'"),
    ],
)
def test_misuse_is_explained(call, message):
    with pytest.raises(lpr.InputError, match=message):
        call(lpr.load_events(random_events(0)))


@pytest.mark.parametrize(
    ("times", "horizon"),
    [
        (range(2016, 2021), 1),
        ([0.1, 0.2, 0.3, 0.4, 0.5], 0.1),
        (pd.date_range("2020-01-01", periods=5), "1 day"),
        (pd.date_range("2020-01-01", periods=5, freq="2W"), "2 weeks"),
        (pd.date_range("2019-12-31", periods=5, freq="ME"), "1 month"),
    ],
)
def test_backtest_scores_the_last_period_alone(times, horizon):
    frame = pd.DataFrame({"u": "a", "v": list("bcdbc"), "time": times})
    table = lpr.backtest(frame, "decay", horizon=horizon).set_index("node")
    assert table.partners.to_dict() == {"a": 1, "b": 0, "c": 1, "d": 0}


def test_a_stream_keeps_its_self_loops_in_place():
    frame = random_events(0, 400).round()
    frame.loc[::50, "v"] = frame.u
    events = lpr.load_events(frame).with_loops()
    assert (frame.u == frame.v).any()
    assert events.labelled(events.u, events.v).tolist() == frame[["u", "v"]].to_numpy().tolist()


def test_edgebank_on_enron_checks_the_harness():
    """DyGLib's EdgeBank knows the latest 15% of the events before the batch, and scores 0.8353."""

    def frozen(queries):
        past, size = queries.events, len(queries.t) // 4
        keys, asked = (each.u * past.n_nodes + each.v for each in (past, queries))
        ends = len(keys) - size + np.arange(4 * size) % size // 200 * 200
        scores = np.zeros(len(asked))
        for end in np.unique(ends):
            scores[ends == end] = np.isin(asked[ends == end], keys[int(0.85 * end) : end])
        return scores

    results = lpr.evaluate_stream(real("enron", lpr.load_events), lpr.Rule(frozen), repeats=1)
    assert results.ap[0] == pytest.approx(0.8353, abs=0.005)


def test_paths_stop_at_their_own_time_and_tallies_do_not():
    events = lpr.load_events(random_events(0, 600))
    live, lives = stream_questions(events, 0), half_lives(events)
    earlier = replace(live, t=live.t - 10)
    mixed = recency(replace(live, paths_t=earlier.t), lives)
    for name, values in mixed.items():
        expected = recency(earlier if name in PATHS else live, lives)
        assert np.array_equal(values, expected[name]), name


def test_historical_training_negatives_met_before_and_not_in_their_batch():
    events = lpr.load_events(random_events(0, 3000, 300))
    plain, mixed = (stream.training_set(events, np.random.default_rng(0), n) for n in (0, 1))
    past, extra = mixed.queries.events, mixed.queries.take(slice(len(plain.answers), None))
    assert len(extra.u) > plain.answers.sum() / 2 and mixed.answers.sum() == plain.answers.sum()
    for u, v, t, start in zip(extra.u, extra.v, extra.t, extra.paths_t, strict=True):
        met = past.t[(past.u == u) & (past.v == v)]
        assert met.min() < t and not ((met >= start) & (met <= t)).any()
