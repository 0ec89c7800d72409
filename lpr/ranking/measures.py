"""How well models rank the test links against the non-links: exactly, or within a known error."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from lpr.compute import Bools, Floats, Ints, distinct, is_among
from lpr.data.sampling import sample_non_links
from lpr.indices.pairs import Pairs
from lpr.indices.tags import CLASSIFIER
from lpr.predictors.protocol import Model
from lpr.ranking.candidates import Candidates, Listed
from lpr.ranking.counts import Counts, Group, Ranking
from lpr.ranking.shortlist import shortlist
from lpr.ranking.sweep import sweep

TOLERANCE = 0.03
SAMPLE = 200_000
FIRST_WIDTH = 20
LARGEST_HEAD = 5_000_000  # pairs
SIGMAS = 2


class Measured(NamedTuple):
    row: dict[str, Any]  # empty if there is nothing to compare
    is_exact: bool


@dataclass(frozen=True, eq=False)
class Contest:
    """Test links against non-links, measured within each of some groups of nodes."""

    links: Pairs
    non_links: Candidates
    groups: Sequence[Group]
    k: int | None
    seed: list[int]

    def measure(self, models: list[Model], negatives: int | str | None) -> list[list[Measured]]:
        """By model and group. `negatives` is "all", the size of a sample, or None to choose."""
        rankings = {model: Ranking(model(self.links)) for model in models}
        is_exact = {
            model: negatives == "all"
            or (negatives is None and self.non_links.are_affordable(model.tags))
            for model in models
        }
        found = self._exactly({model: rankings[model] for model in models if is_exact[model]})
        for model in models:
            if model not in found and negatives is None and model.tags.cost == CLASSIFIER:
                found[model] = self._by_head_and_sample(model, rankings[model])
        if rest := {model: rankings[model] for model in models if model not in found}:
            sample = self._sample(negatives if isinstance(negatives, int) else SAMPLE)
            for model, counts in self._count(rest, self.non_links.only(sample)).items():
                no_head = np.zeros(len(self.links), bool)
                found[model] = self._estimated(rest[model], 0 * counts, counts, no_head)
        return [found[model] for model in models]

    @cached_property
    def _parts(self) -> list[tuple[Bools, int]]:
        """For each group, which links lie within it and how many non-links do."""
        links, others, parts = self.links, self.non_links, []
        for group in self.groups:
            inside = np.ones(links.original.n_nodes, bool) if group is None else group
            if isinstance(others, Listed):
                total = int(
                    np.all(inside[np.array(others.net.space.pairs(others.keys))], axis=0).sum()
                )
            else:
                total = (
                    others.skip if group is None else others.skip.subnetwork(np.flatnonzero(group))
                ).n_non_links
            parts.append((inside[links.u] & inside[links.v], total))
        return parts

    def _count(self, rankings: dict[Model, Ranking], among: Candidates) -> dict[Model, Ints]:
        jobs = [(model, partial(Counts, each, self.groups)) for model, each in rankings.items()]
        return {
            model: each.counts for model, each in zip(rankings, sweep(jobs, among), strict=True)
        }

    def _sample(self, size: int) -> Ints:
        pairs = sample_non_links(self.non_links.skip, size, np.random.default_rng(self.seed))
        return self.non_links.net.space.keys(*pairs)

    def _exactly(self, rankings: dict[Model, Ranking]) -> dict[Model, list[Measured]]:
        found: dict[Model, list[Measured]] = {model: [] for model in rankings}
        for model, by_group in self._count(rankings, self.non_links).items():
            for counts, (inside, total) in zip(by_group, self._parts, strict=True):
                ranking = rankings[model] if inside.all() else rankings[model].only(inside)
                ranking.count_zeros(total - int(counts.sum()), counts)  # those beyond its hops
                row = (
                    ranking.comparisons(counts) | ranking.at_the_top(counts, self.k)
                    if inside.any() and total
                    else {}
                )
                found[model].append(Measured(row, True))
        return found

    def _estimated(
        self, ranking: Ranking, head: Ints, sample: Ints, in_head: Bools
    ) -> list[Measured]:
        return [
            Measured(
                _estimate(
                    ranking.only(inside), counts[0], counts[1], total, in_head[inside], self.k
                )
                if inside.any() and total
                else {},
                False,
            )
            for (inside, total), counts in zip(
                self._parts, zip(head, sample, strict=True), strict=True
            )
        ]

    def _by_head_and_sample(self, model: Model, ranking: Ranking) -> list[Measured]:
        """Score the likely pairs in full and sample the rest. Widen both until all is sure."""

        def count(keys: Ints) -> Ints:
            return self._count({model: ranking}, self.non_links.only(keys))[model]

        net, total = self.non_links.net, self.non_links.skip.n_non_links
        # The head is drawn up without knowing the test links, so they show how much it misses.
        rng = np.random.default_rng(self.seed)
        short = shortlist(model, replace(self.non_links, skip=net), FIRST_WIDTH, rng)
        link_keys = net.space.keys(self.links.u, self.links.v)
        head, head_counts, size = link_keys[:0], Counts(ranking, self.groups).counts, SAMPLE
        while True:
            if short.size <= LARGEST_HEAD:
                wider = short.keys()
                added = wider[~is_among(wider, head)]
                head_counts += count(added[self.non_links.allow(*net.space.pairs(added))])
                head = distinct(np.r_[head, added])
            sample = self._sample(size)
            counts = count(sample[~is_among(sample, head)])
            found = self._estimated(ranking, head_counts, counts, is_among(link_keys, head))
            short, size = replace(short, width=3 * short.width), 3 * size
            if not np.isnan([value for row, _ in found for value in row.values()]).any():
                return found
            if short.size + size > total / 2 and total <= 4 * LARGEST_HEAD:
                return self._exactly({model: ranking})[model]
            if short.size > LARGEST_HEAD:
                return found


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
