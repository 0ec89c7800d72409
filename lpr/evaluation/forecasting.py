"""Whom each node will contact next, and how such a forecast would have done."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from lpr.compute import Ints
from lpr.data.events import Events, snapshot
from lpr.data.labels import labels_at, node_positions
from lpr.data.loading import load_events
from lpr.errors import InputError, check_count
from lpr.evaluation.candidates import (
    candidate_blocks,
    is_exhaustive,
    ranked_table,
    shortlist_note,
    top_k,
)
from lpr.evaluation.windows import earlier_windows
from lpr.predictors.questions import Queries, TrainingSet
from lpr.predictors.registry import only_one, temporal_methods

LAGS = 3  # snapshots that a snapshot learner sees
TRAINING_SOURCES = 2000  # per cut time, as are the bounds on ten negatives per positive:
FEWEST_NEGATIVES, MOST_NEGATIVES = 5000, 40_000
BLOCK = 300_000


def forecast(
    events: Events,
    method: Any = "forecaster",
    k: int = 10,
    nodes: Any = None,
    horizon: Any = None,
    new_only: bool = False,
    seed: int = 0,
) -> pd.DataFrame:
    """Each node's k likeliest contacts in the `horizon` after the last event.

    As `recommend`, but past partners count too, and are marked in the column "seen". `horizon` is
    in the events' units or, for dates, like "30 days". It is a fifth of their span by default.

    >>> forecast(lpr.load_events("collegemsg-minutes"), "decay", k=1, nodes=[1])
       node  candidate  rank  score  seen
    0     1  ...  True
    """
    events = load_events(events)
    _, chosen = only_one(temporal_methods(method))
    check_count("k", k, 1)
    k, sources = min(k, events.n_nodes), node_positions(events.nodes, nodes)
    length, end = _horizon(events, horizon), np.nextafter(events.t[-1], np.inf)
    now = _asked_at(events, end, length)
    if getattr(chosen, "learns", True):
        training = _lesson(events, end - length, end, new_only, np.random.default_rng(seed))
    else:
        training = TrainingSet(now, np.empty(0, bool))
    answer, found = chosen.learn(training, seed), []
    for block, row, v in _candidates(events, sources, k, length, new_only):
        parts = np.array_split(np.array([block[row], v]), len(v) // BLOCK + 1, axis=1)
        scores = [answer(replace(now, u=a, v=b)) if len(a) else np.empty(0) for a, b in parts]
        ends = np.bincount(row, minlength=len(block)).cumsum()
        found.append(top_k(ends, v, np.concatenate(scores), k, getattr(chosen, "no_evidence", 0.0)))
    table = ranked_table(events.nodes, sources, found)
    counts, candidates, _ = (np.concatenate(part) for part in zip(*found, strict=True))
    table["seen"] = events.network().linked(np.repeat(sources, counts), candidates)
    if not is_exhaustive(events.n_nodes, len(sources)):
        where = ", in all events and in the latest, beside past partners"
        table.attrs["shortlist"] = shortlist_note(k) + where
    return table


def backtest(
    events: Events,
    methods: Any,
    k: int = 10,
    horizon: Any = None,
    new_only: bool = False,
    seed: int = 0,
) -> pd.DataFrame:
    """Forecast the last `horizon` from the events before it: a row per method and node known then.

    `partners` is how many the node went on to contact, `hits` how many of those were among its k
    candidates, and `precision` is hits / k.
    """
    events = load_events(events)
    length = _horizon(events, horizon)
    past, last = events.before(events.t[-1] - length), events.between(events.t[-1] - length, np.inf)
    if len(past.t) == 0:
        raise InputError("There are no events before the last period. Choose a shorter horizon.")
    past, before = past.known_nodes_only(), past.network()
    if new_only:
        last = last.take(~before.linked(last.u, last.v))
    truth, known, tables = last.network(), np.arange(past.n_nodes), []
    for label, method in temporal_methods(methods).items():
        table = forecast(past, {label: method}, k, None, length, new_only, seed)
        u, v = events.nodes.get_indexer(table.node), events.nodes.get_indexer(table.candidate)
        hits = np.bincount(u[truth.linked(u, v)], minlength=len(known))
        columns = {"node": labels_at(events.nodes, known), "partners": truth.degree[known]}
        tables.append(
            pd.DataFrame({"method": label, **columns, "hits": hits, "precision": hits / k})
        )
    return pd.concat(tables, ignore_index=True)


def _horizon(events: Events, horizon: Any) -> float:
    if events.t[0] == events.t[-1]:
        raise InputError(f"All of {events.name} happens at one time. Read it with lpr.load.")
    if horizon is None:
        return (events.t[-1] - events.t[0]) / 5
    is_number = pd.api.types.is_number(horizon)
    if not (is_number or events.dated or 1e8 < events.t[0] <= events.t[-1] < 1e10):
        raise InputError("These times are not dates or epoch seconds: give horizon as a number.")
    try:
        length = float(horizon) if is_number else pd.Timedelta(horizon).total_seconds()
    except (TypeError, ValueError):
        length = np.nan
    if not 0 < length < np.inf:
        raise InputError(f"horizon must be a positive number or like '30 days', not {horizon!r}.")
    return length


def _asked_at(events: Events, cut: float, length: float) -> Queries:
    """What is known at a cut time, with no pairs yet."""
    lags = [snapshot(events, cut - i * length, cut - (i - 1) * length) for i in range(LAGS, 0, -1)]
    return Queries(events.before(cut), np.empty(0, int), np.empty(0, int), lags)


def _lesson(events: Events, start: float, end: float, new_only: bool, rng: Any) -> TrainingSet:
    """The candidates that a forecast would have had at `start`, and which of them came true."""

    def at(cut: float, close: float) -> TrainingSet:
        past, truth = events.before(cut).known_nodes_only(), events.between(cut, close).network()
        sources = np.sort(rng.permutation(past.n_nodes)[:TRAINING_SOURCES])
        blocks = _candidates(past, sources, 10, close - cut, new_only)
        u, v = np.hstack([(block[row], v) for block, row, v in blocks])
        answers = truth.linked(u, v)
        share = np.clip(10 * answers.sum(), FEWEST_NEGATIVES, MOST_NEGATIVES) / max(len(u), 1)
        kept = answers | (rng.random(len(u)) < share)
        return TrainingSet(
            replace(_asked_at(events, cut, close - cut), u=u[kept], v=v[kept]), answers[kept]
        )

    last = at(start, end) if start > events.t[0] else None
    if last is None or last.answers.all() or not last.answers.any():
        raise InputError(
            f"There is nothing to learn from: the period after {events.when(start)} must have some "
            "contacts among nodes known before it, and some pairs without. Choose another horizon, "
            "or a method that needs no training, such as 'ra'."
        )
    return replace(
        last, earlier=lambda: [at(*span) for span in earlier_windows(events, start, end)]
    )


def _candidates(
    past: Events, sources: Ints, k: int, length: float, new_only: bool
) -> Iterator[tuple[Ints, Ints, Ints]]:
    """Yield (sources, the row of each candidate's source, candidates), in order of rows."""
    net, n = past.network(), past.n_nodes
    networks = [net]
    if not is_exhaustive(n, len(sources)):
        networks.append(past.between(past.t[-1] - length, np.inf).network())
    for blocks in zip(*(candidate_blocks(each, sources, k) for each in networks), strict=True):
        block = blocks[0][0]
        keys = [
            np.repeat(np.arange(len(block)), np.diff(ends, prepend=0)) * n + v
            for _, ends, v in blocks
        ]
        rows, partners = net.adjacency[block].nonzero()
        row, v = np.divmod(
            np.unique(np.concatenate([*keys, rows.astype(np.int64) * n + partners])), n
        )
        kept = ~net.linked(block[row], v) if new_only else slice(None)
        yield block, row[kept], v[kept]
