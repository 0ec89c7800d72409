"""The event-by-event protocol of DyGLib (Yu et al. 2023), as the temporal graph networks use it."""

from typing import Any

import numpy as np
import pandas as pd

from lpr.compute import Floats, Ints
from lpr.data.events import Events
from lpr.data.loading import load_events
from lpr.errors import InputError, check_choice, check_count, check_seed
from lpr.evaluation.metrics import rank_metrics
from lpr.parallel import progress, run_jobs
from lpr.predictors.protocol import Method
from lpr.predictors.questions import Queries, TrainingSet
from lpr.predictors.registry import check_kind, temporal_methods

KINDS = ("random", "historical", "inductive")
BATCH = 200
RANDOM, HISTORICAL = 10, 1  # training negatives per event
MOST_TRAINING_EVENTS = 100_000


def evaluate_stream(
    events: Events,
    methods: Any,
    repeats: int = 5,
    seed: int = 0,
    n_jobs: int | None = None,
    training: str = "mixed",
) -> pd.DataFrame:
    """Score each of the last 15% of events, from all before it, beside one negative of each kind.

    Methods learn from the first 70%, less the events of a random tenth of the nodes.

    Parameters
    ----------
    events : Events, or what `load_events` takes
    methods : "forecaster", "edgebank", "decay", "owa-events" or a Rule, or a list or dict of these
    repeats, seed : each repeat draws its own negatives and held-out nodes
    n_jobs : processes, or -1 for one per core
    training : "mixed" for random and historical negatives, or "random", as published models had

    Returns
    -------
    DataFrame
        `method`, `repeat`, the kind of `negatives`, and `ap` and `auc`, which are means over
        batches of 200 test events.

    Examples
    --------
    >>> lpr.evaluate_stream("collegemsg-minutes", "edgebank", repeats=1).round(2)
         method  repeat   negatives    ap   auc
    0  edgebank       0      random  0.83  0.84
    1  edgebank       0  historical  0.44  0.35
    2  edgebank       0   inductive  0.45  0.38
    """
    events, chosen = load_events(events), temporal_methods(methods)
    check_kind(chosen, events.kind)
    check_count("repeats", repeats, 1)
    check_seed(seed, repeats)
    check_choice("way to train", training, ("mixed", "random"))
    events, historical = events.with_loops(), HISTORICAL if training == "mixed" else 0
    jobs = [(events, chosen, historical, seed, repeat) for repeat in range(repeats)]
    done = run_jobs(_evaluate_repeat, jobs, n_jobs, "repeats")
    return pd.DataFrame([row for label in chosen for rows in done for row in rows[label]])


def cuts(events: Events) -> Ints:
    """The rows at which the validation and the test period begin."""
    return np.searchsorted(events.t, np.quantile(events.t, [0.7, 0.85]), "right")


def training_set(
    events: Events, rng: np.random.Generator, historical: int = HISTORICAL
) -> TrainingSet:
    end = cuts(events)[0]
    later = np.unique(np.r_[events.u[end:], events.v[end:]])
    unseen = rng.permutation(later)[: events.n_nodes // 10]
    early = events.take(slice(end))
    past = early.take(~np.isin(early.u, unseen) & ~np.isin(early.v, unseen))
    if len(past.t) < 10 or cuts(events)[1] == len(events.t):
        raise InputError(
            f"{events.name} has too few events, or distinct times, to split as a stream."
        )
    asked, n = past.take(slice(-MOST_TRAINING_EVENTS, None)), events.n_nodes
    size, keys = len(asked.t), past.u * n + past.v
    first_rows = np.sort(np.unique(keys, return_index=True)[1])
    rows = np.tile(np.arange(size), historical)
    known = np.searchsorted(past.t[first_rows], asked.t[rows])
    rows, old = rows[known > 0], keys[first_rows[rng.integers(known[known > 0])]]
    # As in the test, a pair that meets during the batch is no negative.
    is_absent = ~np.isin(rows // BATCH * n**2 + old, np.arange(size) // BATCH * n**2 + keys[-size:])
    u = np.r_[np.tile(asked.u, 1 + RANDOM), old[is_absent] // n]
    v = np.r_[asked.v, rng.choice(np.unique(past.v), RANDOM * size), old[is_absent] % n]
    rows = np.r_[np.tile(np.arange(size), 1 + RANDOM), rows[is_absent]]
    queries = Queries(past, u, v, t=asked.t[rows], paths_t=_batch_starts(asked.t)[rows])
    return TrainingSet(queries, np.arange(len(v)) < size)


def _batch_starts(t: Floats) -> Floats:
    """TPNet's walks and PINT's memory are updated once per batch, and so are our paths."""
    return t[np.arange(len(t)) // BATCH * BATCH]


def negative_pairs(events: Events, kind: str, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """One directed pair for each test event."""
    start, n = cuts(events)[1], events.n_nodes
    sources, destinations = np.unique(events.u), np.unique(events.v)
    if kind == "random":
        return events.u[start:], rng.choice(destinations, len(events.t) - start)
    keys = events.u * n + events.v
    first_rows = np.sort(np.unique(keys, return_index=True)[1])
    pool = first_rows[first_rows >= start] if kind == "inductive" else first_rows
    pool_keys, pool_times, drawn = keys[pool], events.t[pool], []
    for row in range(start, len(keys), BATCH):
        t = events.t[row : row + BATCH]
        during = keys[np.searchsorted(events.t, t[0]) : np.searchsorted(events.t, t[-1], "right")]
        known = np.searchsorted(pool_times, t[0], "right")
        seen = pool_keys[rng.choice(known, min(known, len(t) + len(during)), replace=False)]
        spare = rng.choice(sources, 20 * len(t)) * n + rng.choice(destinations, 20 * len(t))
        absent = np.r_[seen, spare][~np.isin(np.r_[seen, spare], during)]
        # In a tiny network a batch may hold every pair, and then any pair must do.
        drawn.append(rng.permutation(np.r_[absent, spare][: len(t)]))
    return np.divmod(np.concatenate(drawn), n)


def _evaluate_repeat(
    events: Events, chosen: dict[str, Method], historical: int, seed: int, repeat: int
) -> dict[str, list[dict]]:
    for_training, for_test = np.random.default_rng([seed, repeat]).spawn(2)
    training, test = (
        training_set(events, for_training, historical),
        events.take(slice(cuts(events)[1], None)),
    )
    u, v = np.hstack(
        [(test.u, test.v), *(negative_pairs(events, kind, for_test) for kind in KINDS)]
    )
    t, paths_t = (np.tile(each, 1 + len(KINDS)) for each in (test.t, _batch_starts(test.t)))
    queries = Queries(events, u, v, t=t, paths_t=paths_t)
    batches = [slice(row, row + BATCH) for row in range(0, len(test.t), BATCH)]
    rows: dict[str, list[dict]] = {label: [] for label in chosen}
    for label, method in progress("methods", len(chosen), chosen.items()):
        real, *negatives = np.split(method.fit(training, seed + repeat)(queries), 1 + len(KINDS))
        for kind, other in zip(KINDS, negatives, strict=True):
            found = pd.DataFrame([rank_metrics(real[batch], other[batch]) for batch in batches])
            row = {"method": label, "repeat": repeat, "negatives": kind}
            rows[label].append(row | {"ap": found.ap.mean(), "auc": found.auc.mean()})
    return rows
