"""How well models rank the test links against the non-links: exactly, or within a known error."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from lpr.compute import Bools, Floats, Ints, distinct, is_among
from lpr.data.sampling import sample_non_links
from lpr.indices.pairs import Pairs
from lpr.indices.tags import CLASSIFIER
from lpr.predictors.protocol import Model
from lpr.ranking.candidates import Candidates, Listed
from lpr.ranking.counts import Counts, Ranking
from lpr.ranking.shortlist import shortlist
from lpr.ranking.sweep import sweep

TOLERANCE = 0.03
SAMPLE = 200_000
FIRST_WIDTH = 20
LARGEST_HEAD = 5_000_000  # pairs
SIGMAS = 2


class Measured(NamedTuple):
    row: dict[str, Any]
    is_exact: bool


def measure(
    models: list[Model],
    links: Pairs,
    non_links: Candidates,
    negatives: int | str | None,
    k: int | None,
    seed: list[int],
) -> list[Measured]:
    """Each model's measures. `negatives` is "all", the size of a sample, or None to choose."""
    rankings = {model: Ranking(model(links)) for model in models}
    total = non_links.size if isinstance(non_links, Listed) else non_links.skip.n_non_links
    exact = [
        model
        for model in models
        if negatives == "all" or (negatives is None and non_links.are_affordable(model.tags))
    ]
    found = {}
    for model, counts in zip(exact, _count(exact, rankings, non_links), strict=True):
        rankings[model].count_zeros(total - int(counts.sum()), counts)  # those beyond its hops
        found[model] = _exactly(rankings[model], counts, k)
    for model in models:
        if model not in found and negatives is None and model.tags.cost == CLASSIFIER:
            found[model] = _by_head_and_sample(model, rankings[model], links, non_links, k, seed)
    if rest := [model for model in models if model not in found]:
        sample = _sample(non_links, negatives if isinstance(negatives, int) else SAMPLE, seed)
        for model, counts in zip(rest, _count(rest, rankings, non_links.only(sample)), strict=True):
            no_head = 0 * counts, counts, total, np.zeros(len(links), bool)
            found[model] = Measured(_estimate(rankings[model], *no_head, k), False)
    return [found[model] for model in models]


def _count(models: list[Model], rankings: dict[Model, Ranking], among: Candidates) -> list[Ints]:
    jobs = [(model, partial(Counts, rankings[model])) for model in models]
    return [reducer.counts for reducer in sweep(jobs, among)]


def _exactly(ranking: Ranking, counts: Ints, k: int | None) -> Measured:
    return Measured(ranking.comparisons(counts) | ranking.at_the_top(counts, k), True)


def _sample(non_links: Candidates, size: int, seed: list[int]) -> Ints:
    pairs = sample_non_links(non_links.skip, size, np.random.default_rng(seed))
    return non_links.net.space.keys(*pairs)


def _by_head_and_sample(
    model: Model,
    ranking: Ranking,
    links: Pairs,
    non_links: Candidates,
    k: int | None,
    seed: list[int],
) -> Measured:
    """Score the likely pairs in full and sample the rest. Widen both until each measure is sure."""

    def count(keys: Ints) -> Ints:
        return _count([model], {model: ranking}, non_links.only(keys))[0]

    net, total = non_links.net, non_links.skip.n_non_links
    # The head is drawn up without knowing the test links, so they show how much it misses.
    short = shortlist(model, replace(non_links, skip=net), FIRST_WIDTH, np.random.default_rng(seed))
    link_keys = net.space.keys(links.u, links.v)
    head, head_counts, size = link_keys[:0], ranking.no_counts(), SAMPLE
    while True:
        if short.size <= LARGEST_HEAD:
            wider = short.keys()
            added = wider[~is_among(wider, head)]
            head_counts += count(added[non_links.allow(*net.space.pairs(added))])
            head = distinct(np.r_[head, added])
        sample = _sample(non_links, size, seed)
        counts = count(sample[~is_among(sample, head)])
        row = _estimate(ranking, head_counts, counts, total, is_among(link_keys, head), k)
        short, size = replace(short, width=3 * short.width), 3 * size
        if not np.isnan(list(row.values())).any():
            return Measured(row, False)
        if short.size + size > total / 2 and total <= 4 * LARGEST_HEAD:
            return _exactly(ranking, _count([model], {model: ranking}, non_links)[0], k)
        if short.size > LARGEST_HEAD:
            return Measured(row, False)


def _estimate(
    ranking: Ranking, head: Ints, sample: Ints, total: int, in_head: Bools, k: int | None
) -> dict[str, float]:
    """The measures from counts of the whole head and of a sample of the rest, or NaN if unsure.

    Each measure only falls as more non-links outrank a link, so bounds on their number bound it.
    """
    weight = (total - head.sum()) / max(int(sample.sum()), 1)
    counts = head + weight * sample
    drawn = _from_the_top(sample)
    spread = SIGMAS * np.sqrt(drawn * max(1 - 1 / max(weight, 1), 0))
    fewest, most = weight * np.maximum(drawn - spread, 0), weight * (drawn + spread)
    # A sample can miss a few pairs altogether. But the head misses about the same share of the
    # non-links as of the links that score as high, which may bound their number more tightly.
    inside, outside = (_from_the_top(ranking.links_in_bins(each)) for each in (in_head, ~in_head))
    like_links = np.where(outside > 0, np.inf, 0)
    np.divide((_from_the_top(head) + 1) * outside, inside, out=like_links, where=inside > 0)
    most = np.clip(like_links, most, most + 3 * weight)
    bounds = [ranking.at_the_top(head + _into_bins(each), k) for each in (fewest, most)]
    row = ranking.comparisons(counts * (head.sum() + sample.sum()) / total)
    for name, value in ranking.at_the_top(counts, k).items():
        is_sure = all(abs(value - each[name]) <= TOLERANCE * each[name] for each in bounds)
        row[name] = value if is_sure else np.nan
    return row


def _from_the_top(counts: Ints) -> Floats:
    return counts[::-1].cumsum().astype(float)


def _into_bins(from_the_top: Floats) -> Floats:
    return np.diff(np.maximum.accumulate(from_the_top), prepend=0)[::-1]
