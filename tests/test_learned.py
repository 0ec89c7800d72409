"""The stack, the event features, and the evaluations built on them."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from support import random_events, random_graph

import lpr
from lpr.evaluation import candidates, stream
from lpr.predictors.questions import Queries
from lpr.predictors.registry import TEMPORAL
from lpr.predictors.stack.features import affordable
from lpr.predictors.temporal.recency import NEVER, half_lives, recency


def test_the_stack_learns_what_local_indices_miss():
    graph = nx.grid_2d_graph(12, 12)  # no link has a common neighbour
    auc = lpr.evaluate(graph, ["stack", "ra"], test=lpr.split(lpr.load(graph))[0][1]).auc
    assert auc[0] > 0.95 > 0.5 > auc[1]


def test_held_out_links_change_no_score_of_the_stack():
    training, test = lpr.split(lpr.load(random_graph(1)))[0]
    graph, stack, seen = training.to_networkx(), lpr.Stack(), []
    probe = [*test.tolist(), *list(nx.non_edges(graph))[:60]]

    class Spy:
        two_hop = False

        def fit(self, net, seed):
            seen.append(lpr.score(net, probe, stack, seed)["stack"].tolist())
            return stack.fit(net, seed)

    for held_out in test.tolist(), probe[-5:]:
        lpr.evaluate(nx.compose(graph, nx.Graph(held_out)), Spy(), test=held_out)
    assert seen[0] == seen[1]
    assert lpr.score(training, np.flip(probe, 1), stack)["stack"].tolist() == seen[0]


def test_the_stack_drops_costly_features_and_says_so():
    assert "diffusion" in lpr.score(lpr.load("karate"), [(0, 33)], "stack").attrs["stack"]
    assert affordable(lpr.load(nx.path_graph(20_000)))[-1] == "short walks"
    assert affordable(lpr.load(nx.star_graph(40_000)))[-1] == "distance"


def stream_questions(events, seed, size=60):
    rng = np.random.default_rng(seed)
    rows = rng.integers(len(events.t), size=size)
    v = np.where(np.arange(size) % 2, events.v[rows], (events.u[rows] + 1) % events.n_nodes)
    return Queries(events, events.u[rows], v, t=events.t[rows])


@pytest.mark.parametrize("seed", range(3))
def test_the_replay_equals_the_definitions(seed):
    events = lpr.load_events(random_events(seed, 400).round())  # rounding makes ties in time
    asked, lives = stream_questions(events, seed), half_lives(events)
    found = recency(asked, lives)
    for i, (u, v, t) in enumerate(zip(asked.u, asked.v, asked.t, strict=True)):
        past = events.before(t)
        forth, got = past.t[(past.u == u) & (past.v == v)], past.t[past.v == v]
        graph = nx.empty_graph(events.n_nodes)
        graph.add_edges_from(zip(past.u, past.v, strict=True))
        paths = [p for p in nx.all_simple_paths(graph, u, v, 3) if len(p) == 4]
        expected = {
            "forth count": len(forth),
            "forth age": t - forth[-1] if len(forth) else NEVER,
            "forth decayed 1": np.sum(0.5 ** ((t - forth) / lives[1])),
            "v got decayed 2": np.sum(0.5 ** ((t - got) / lives[2])),
            "u met count": graph.degree(u),
            "ra": sum(1 / graph.degree(z) for z in nx.common_neighbors(graph, u, v)),
            "three": sum((graph.degree(a) * graph.degree(b)) ** -0.5 for _, a, b, _ in paths),
        }
        assert {name: found[name][i] for name in expected} == pytest.approx(expected, 1e-5, 1e-9)


@pytest.mark.parametrize("name", ["forecaster", "edgebank", "decay", "owa-events"])
def test_events_at_or_after_t_change_no_score(name):
    table = random_events(0, 600).round()
    events = lpr.load_events(table)
    answer = TEMPORAL[name].learn(stream.training_set(events, np.random.default_rng(0)), 0)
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
@pytest.mark.parametrize("exhaustive", [10**6, 10])
def test_a_forecast_finds_the_hidden_network(method, exhaustive, monkeypatch):
    monkeypatch.setattr(candidates, "EXHAUSTIVE", exhaustive)
    events, hidden = lpr.load_events(random_events(0)), random_graph(0, 40)
    table = lpr.forecast(events, method, k=2)
    assert list(table) == ["node", "candidate", "rank", "score", "seen"]
    assert table.seen.mean() > 0.8
    assert np.mean(list(map(hidden.has_edge, table.node, table.candidate))) > 0.7
    assert ("shortlist" in table.attrs) == (exhaustive == 10)


def test_new_only_and_backtest():
    frame = random_events(0)
    events = lpr.load_events(frame)
    assert not lpr.forecast(events, new_only=True, nodes=[0, 5]).seen.any()
    cut = events.t[-1] - 20
    guessed = lpr.forecast(frame[frame.t < cut], "decay", 3, horizon=20)
    truth = nx.from_pandas_edgelist(frame[frame.t >= cut], "u", "v")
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
