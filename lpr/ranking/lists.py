"""The true best lists, or where those cost too much, lists that are checked against them."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from lpr.compute import Floats, Ints, is_among
from lpr.predictors.protocol import Model
from lpr.ranking.best import TopK, TopN
from lpr.ranking.candidates import Candidates
from lpr.ranking.counts import TIE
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
    notes: dict[str, Any] = {}
    if _needs_shortlist(model, candidates):
        candidates, notes = _checked_shortlist(model, candidates, k, np.random.default_rng(seed))
    job = model, partial(TopK, k, model.tags.no_evidence)
    counts, v, scores = sweep([job], candidates, k if model.tags.is_sum else 0)[0].lists()
    return counts, Best(np.repeat(candidates.sources, counts), v, scores, notes)


def best_overall(model: Model, candidates: Candidates, n: int, seed: Any) -> Best:
    space, rng = candidates.net.space, np.random.default_rng(seed)

    def top(among: Candidates, size: int = n) -> TopN:
        return sweep([(model, partial(TopN, size, model.tags.no_evidence))], among)[0]

    if _needs_shortlist(model, candidates):
        short = shortlist(model, candidates, FIRST_WIDTH + n // len(candidates.sources), rng)
        while short.size * WORTHWHILE < candidates.size:
            head = candidates.only(short.keys())
            found = top(head)
            # Good pairs cluster, so the list's own nodes are where more would be found.
            listed = np.intersect1d(np.concatenate(space.pairs(found.keys)), candidates.sources)
            checked = np.union1d(*(_some(each, head, rng) for each in (listed, head.sources)))
            true = top(Candidates(candidates.net, candidates.skip, checked), 2 * n)
            last = found.scores[-1] if len(found.keys) == n else -np.inf
            due = np.unique(true.keys[true.scores > last + TIE * abs(np.nan_to_num(last))])
            share = is_among(due, head.keys).mean() if len(due) else 1.0
            if share >= AIM:
                return Best(*space.pairs(found.keys), found.scores, _notes(share, len(checked)))
            short = replace(short, width=2 * short.width)
    found = top(candidates)
    return Best(*space.pairs(found.keys), found.scores, {})


def _needs_shortlist(model: Model, candidates: Candidates) -> bool:
    is_few = len(candidates.sources) <= WORTHWHILE * _n_checked(candidates)
    return not (is_few or candidates.are_affordable(model.tags))


def _checked_shortlist(
    model: Model, candidates: Candidates, k: int, rng: np.random.Generator
) -> tuple[Candidates, dict[str, Any]]:
    """Widen a shortlist until it holds the true lists of a sample of the sources."""
    checked = _some(candidates.sources, candidates, rng)
    counts, true = best_per_node(model, candidates.of(checked), k, rng)
    row, n = np.repeat(np.arange(len(checked)), counts), candidates.net.n_nodes
    short: Shortlist = shortlist(model, candidates, max(FIRST_WIDTH, k), rng)
    while short.size * WORTHWHILE < candidates.size:
        ends, v = short.rows(checked)
        listed = np.repeat(np.arange(len(checked)), np.diff(ends, prepend=0)) * n + v
        missed = np.bincount(row, ~is_among(row * n + true.v, listed), len(checked))
        share = 1 - missed.sum() / max(len(row), 1)
        error = missed.std() * np.sqrt(len(checked)) / max(len(row), 1)
        if share >= AIM and share - 3 * error >= PROMISE:
            return short, _notes(share, len(checked))
        short = replace(short, width=3 * short.width // 2)
    return candidates, {}


def _n_checked(candidates: Candidates) -> int:
    return int(np.clip(CHECKED_PAIRS // candidates.net.n_nodes, FEWEST_CHECKED, MOST_CHECKED))


def _some(nodes: Ints, candidates: Candidates, rng: np.random.Generator) -> Ints:
    return rng.permutation(nodes)[: _n_checked(candidates)]


def _notes(share: float, n_checked: int) -> dict[str, Any]:
    text = (
        f"ranked from a shortlist, which held {share:.1%} of the true best pairs of "
        f"{n_checked} nodes whose candidates were all scored"
    )
    return {"shortlist": text, "share_kept": float(share)}
