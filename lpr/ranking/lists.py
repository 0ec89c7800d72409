"""The true best lists, or where those cost too much, lists that are checked against them."""

from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from lpr.compute import Floats, Ints, is_among
from lpr.predictors.protocol import Model
from lpr.ranking.best import TopK, TopN
from lpr.ranking.candidates import Candidates
from lpr.ranking.shortlist import Shortlist, shortlist
from lpr.ranking.sweep import sweep

PROMISE = 0.95  # the share of the true lists that a shortlist must hold
AIM = 0.98  # and the share that it must show on the nodes that it is checked on
FEWEST_CHECKED, MOST_CHECKED, CHECKED_PAIRS = 60, 200, 2_000_000
FIRST_WIDTH = 10
WORTHWHILE = 3  # a shortlist must be this many times smaller than all candidates


class Best(NamedTuple):
    u: Ints
    v: Ints
    scores: Floats
    notes: dict[str, Any]


def best_per_node(model: Model, candidates: Candidates, k: int, seed: Any) -> tuple[Ints, Best]:
    """How long each source's list is, and the lists."""
    k = min(k, candidates.net.n_nodes)
    if not _needs_shortlist(model, candidates):
        return _ranked(model, candidates, k, {})
    job = k, repr(seed), candidates.skip.n_links, candidates.sources.tobytes()
    if job not in model.lists:
        short, notes = _checked_shortlist(model, candidates, k, np.random.default_rng(seed))
        model.lists.clear()
        model.lists[job] = _ranked(model, short, k, notes)
    counts, best = model.lists[job]
    return counts, deepcopy(best)


def _ranked(model: Model, candidates: Candidates, k: int, notes: dict) -> tuple[Ints, Best]:
    job = model, partial(TopK, k, model.tags.no_evidence)
    counts, v, scores = sweep([job], candidates, k if model.tags.is_sum else 0)[0].lists()
    return counts, Best(np.repeat(candidates.sources, counts), v, scores, notes)


def best_overall(model: Model, candidates: Candidates, n: int, seed: Any) -> Best:
    space, new_top = candidates.net.space, partial(TopN, n, model.tags.no_evidence)
    if not _needs_shortlist(model, candidates):
        (top,) = sweep([(model, new_top)], candidates)
        return Best(*space.pairs(top.keys), top.scores, {})
    # The best pairs are in their nodes' lists. A list that is good to its end is made longer.
    top, sources, k = new_top(), candidates.sources, FIRST_WIDTH
    notes: dict[str, Any] = {}
    while len(sources):
        counts, best = best_per_node(
            model, Candidates(model.net, candidates.skip, sources), k, seed
        )
        keys, first = np.unique(space.keys(best.u, best.v), return_index=True)
        is_new = ~is_among(keys, np.sort(top.keys))
        top.offer(keys[is_new], best.scores[first[is_new]])
        is_full = (counts == k) & (k < n)
        sources = sources[is_full][best.scores[counts.cumsum()[is_full] - 1] > top.last]
        notes, k = notes or best.notes, min(10 * k, n)
    return Best(*space.pairs(top.keys), top.scores, notes)


def _needs_shortlist(model: Model, candidates: Candidates) -> bool:
    is_few = len(candidates.sources) <= WORTHWHILE * _n_checked(candidates)
    return not (is_few or candidates.are_affordable(model.tags))


def _checked_shortlist(
    model: Model, candidates: Candidates, k: int, rng: np.random.Generator
) -> tuple[Candidates, dict[str, Any]]:
    """Widen a shortlist until it holds the true lists of a sample of the sources."""
    checked = rng.permutation(candidates.sources)[: _n_checked(candidates)]
    counts, true = _ranked(model, candidates.of(checked), k, {})
    row, n = np.repeat(np.arange(len(checked)), counts), candidates.net.n_nodes
    short: Shortlist = shortlist(model, candidates, max(FIRST_WIDTH, k), rng)

    def check(short: Shortlist) -> tuple[Ints, int]:
        """How many of each true list it misses, and how many candidates it has."""
        ends, v = short.rows(checked)
        listed = np.repeat(np.arange(len(checked)), np.diff(ends, prepend=0)) * n + v
        return np.bincount(row[~is_among(row * n + true.v, listed)], minlength=len(checked)), len(v)

    missed, size = check(short)
    while short.size * WORTHWHILE < candidates.size:
        share = 1 - missed.sum() / max(len(row), 1)
        error = missed.std() * np.sqrt(len(checked)) / max(len(row), 1)
        if share >= AIM and share - 3 * error >= PROMISE:
            return short, _notes(share, len(checked))
        # Widen it all, or only its walks of two steps: whichever finds more for each candidate.
        wider = (
            replace(short, width=3 * short.width // 2),
            replace(short, extra=2 * short.extra + 40),
        )
        found = [check(each) for each in wider]
        gains = [(missed - still).sum() / max(more - size, 1) for still, more in found]
        short, (missed, size) = wider[np.argmax(gains)], found[np.argmax(gains)]
    return candidates, {}


def _n_checked(candidates: Candidates) -> int:
    return int(np.clip(CHECKED_PAIRS // candidates.net.n_nodes, FEWEST_CHECKED, MOST_CHECKED))


def _notes(share: float, n_checked: int) -> dict[str, Any]:
    text = (
        f"ranked from a shortlist, which held {share:.1%} of the true best pairs of "
        f"{n_checked} nodes whose candidates were all scored"
    )
    return {"shortlist": text, "share_kept": float(share)}
