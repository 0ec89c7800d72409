"""How well methods tell which pairs will be linked in the last snapshot."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lpr.compute import Bools, Floats
from lpr.data.events import OTHER_WINDOWS, Events, Snapshot, snapshot, window_edges
from lpr.data.loading import load_events
from lpr.data.sampling import sample_non_links
from lpr.errors import InputError, check_choice, check_count, check_seed
from lpr.evaluation.metrics import rank_metrics
from lpr.parallel import progress, run_jobs
from lpr.predictors.protocol import Method
from lpr.predictors.questions import Queries, TrainingSet
from lpr.predictors.registry import check_kind, temporal_methods
from lpr.predictors.temporal.learners import SnapshotLearner

NEGATIVES = 5  # per positive
FEWEST = 5  # links, and non-links, that a label window needs
EARLIER_CUTS = 8
MEASURES = ("aupr", "f1", "ap", "balanced_accuracy", "auc")


def evaluate_snapshots(
    events: Events,
    methods: Any,
    snapshots: int | Iterable = 5,
    repeats: int = 5,
    seed: int = 0,
    protocol: str = "forecast",
    by: str = "time",
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Tell the last snapshot's links from five times as many non-links among its active nodes.

    Parameters
    ----------
    events : Events, or what `load_events` takes
    methods : a name, a method, a function, or a list or dict of these
    snapshots, by : how the events are cut, as for `lpr.snapshots`
    repeats, seed : each repeat draws its own non-links
    protocol : "forecast" or "paper"
        Under "forecast", a method learns to predict the last snapshot but one, and sees nothing of
        the last. Under "paper" it learns from a random 80% of the last's pairs, as in Kumar et al.
    n_jobs : processes, or -1 for one per core

    Returns
    -------
    DataFrame
        For each `method` and `repeat`, a row for "all" `pairs` and one for the "new", which were
        never linked before: their counts, `aupr`, `f1`, `ap`, `balanced_accuracy` and `auc`.

    Examples
    --------
    >>> results = lpr.evaluate_snapshots("collegemsg-minutes", "l3-lda", repeats=1)
    >>> results[["pairs", "positives", "negatives", "ap"]].round(2)
      pairs  positives  negatives    ap
    0   all        497       2485  0.48
    1   new        320       2405  0.16
    """
    events, chosen = load_events(events), temporal_methods(methods)
    check_kind(chosen, events.kind)
    check_choice("protocol", protocol, ("forecast", "paper"))
    check_count("repeats", repeats, 1)
    check_seed(seed, repeats)
    edges = window_edges(events, snapshots, by)
    labelled = 2 if protocol == "forecast" else 1
    if len(edges) - 1 <= labelled:
        raise InputError(f"Protocol {protocol!r} needs at least {labelled + 1} snapshots.")
    windows = [snapshot(events, *edges[i : i + 2]) for i in range(len(edges) - 1)]
    for window in windows[-labelled:]:
        if min(window.n_links, window.n_non_links) < FEWEST:
            raise InputError(
                f"{window.name} has {window.n_links} links and {window.n_non_links} non-links, and "
                f"a label window needs {FEWEST} of each. {OTHER_WINDOWS}"
            )
    jobs = [(events, edges, windows, chosen, protocol, seed, repeat) for repeat in range(repeats)]
    done = run_jobs(_evaluate_repeat, jobs, n_jobs, "repeats")
    return pd.DataFrame([row for label in chosen for rows in done for row in rows[label]])


def window_examples(
    past: Events, earlier: Sequence[Snapshot], labels: Snapshot, rng: np.random.Generator
) -> TrainingSet:
    """A window's links, and non-links among its active nodes, to be answered from the past."""
    pairs = np.hstack([labels.links(), sample_non_links(labels, NEGATIVES * labels.n_links, rng)])
    u, v = labels.members[pairs]
    return TrainingSet(Queries(past, u, v, earlier), np.arange(len(u)) < labels.n_links)


def training_set(
    past: Events, edges: Floats, windows: Sequence[Snapshot], rng: np.random.Generator
) -> TrainingSet:
    """Predict the last of these windows from the others, and the same at earlier cut times."""
    training = window_examples(past.before(edges[-2]), windows[:-1], windows[-1], rng)
    seed = rng.integers(2**32)

    def earlier() -> list[TrainingSet]:
        rng = np.random.default_rng(seed)
        spans = earlier_windows(past, edges[-2], edges[-1])
        return [window_examples(past.before(a), (), snapshot(past, a, b), rng) for a, b in spans]

    return TrainingSet(training.queries, training.answers, earlier)


def earlier_windows(past: Events, start: float, end: float) -> list[tuple[float, float]]:
    """The window slid back a quarter of its length at a time, while it has events and a past."""
    steps = (end - start) / 4 * np.arange(1, EARLIER_CUTS + 1)
    spans = [(start - step, end - step) for step in steps]
    return [(a, b) for a, b in spans if len(past.before(a).t) and len(past.between(a, b).t)]


def training_and_test(
    events: Events, edges: Floats, windows: Sequence[Snapshot], protocol: str, seed: Any
) -> tuple[TrainingSet, TrainingSet]:
    """The examples to train on and to test on. They draw apart, so neither disturbs the other."""
    past, (for_training, for_test) = events.before(edges[-2]), np.random.default_rng(seed).spawn(2)
    if protocol == "forecast":
        training = training_set(past, edges[:-1], windows[:-1], for_training)
        return training, window_examples(past, windows[1:-1], windows[-1], for_test)
    whole = window_examples(past, windows[:-1], windows[-1], for_test)
    order = for_training.permutation(len(whole.answers))
    rest, most = np.split(order, [-(-len(order) // 5)])
    training, test = (TrainingSet(whole.queries.take(r), whole.answers[r]) for r in (most, rest))
    return training, test


def best_f1_cut(answers: Bools, scores: Floats) -> float:
    from sklearn.metrics import precision_recall_curve

    precision, recall, cuts = precision_recall_curve(answers, scores)
    return cuts[np.argmax((precision * recall / np.maximum(precision + recall, 1e-12))[:-1])]


def measures(answers: Bools, scores: Floats, cut: float) -> dict[str, float]:
    from sklearn.metrics import auc, precision_recall_curve

    positives, negatives = int(answers.sum()), int((~answers).sum())
    counts = {"positives": positives, "negatives": negatives}
    if not positives or not negatives:
        return counts | dict.fromkeys(MEASURES, np.nan)
    hits, false_alarms = np.sum(scores[answers] >= cut), np.sum(scores[~answers] >= cut)
    precision, recall, _ = precision_recall_curve(answers, scores)
    ranking = rank_metrics(scores[answers], scores[~answers])
    return counts | {
        "aupr": auc(recall, precision),
        "f1": 2 * hits / (hits + false_alarms + positives),
        "ap": ranking["ap"],
        "balanced_accuracy": (hits / positives + 1 - false_alarms / negatives) / 2,
        "auc": ranking["auc"],
    }


def _evaluate_repeat(
    events: Events,
    edges: Floats,
    windows: list[Snapshot],
    chosen: dict[str, Method],
    protocol: str,
    seed: int,
    repeat: int,
) -> dict[str, list[dict]]:
    training, test = training_and_test(events, edges, windows, protocol, [seed, repeat])
    is_new = ~test.queries.events.network().linked(test.queries.u, test.queries.v)
    rows = {}
    for label, method in progress("methods", len(chosen), chosen.items()):
        answer = method.fit(training, seed + repeat)
        scores = answer(test.queries)
        if protocol == "paper" and isinstance(method, SnapshotLearner) and method.labels_in_paper:
            scores = (scores > 0.5).astype(float)
        if protocol == "paper":
            cut = float(scores.mean())
        else:
            cut = best_f1_cut(training.answers, answer(training.queries))
        rows[label] = [
            {"method": label, "repeat": repeat, "pairs": pairs}
            | measures(test.answers[kept], scores[kept], cut)
            for pairs, kept in [("all", np.ones_like(is_new)), ("new", is_new)]
        ]
    return rows
