"""The measures from counts, so that no non-link's score needs to be kept."""

from collections.abc import Sequence
from copy import copy
from typing import Any

import numpy as np

from lpr.compute import Bools, Floats, Ints, kernel
from lpr.indices.kernels.selection import TIE
from lpr.indices.pairs import Rows

Group = Bools | None  # the nodes whose pairs count, or None for all


class Ranking:
    """The test links' scores cut the number line into bins, and non-links are counted into them.

    Odd bins each hold one score that a test link has. Even bins hold what lies between.
    """

    def __init__(self, link_scores: Floats) -> None:
        self.link_scores = link_scores
        values, repeats = np.unique(link_scores, return_counts=True)
        low, high = values - TIE * np.abs(values), values + TIE * np.abs(values)
        high = np.nextafter(high, np.inf)
        first = np.flatnonzero(np.r_[True, low[1:] >= high[:-1]])
        self.edges = np.column_stack([low[first], np.maximum.reduceat(high, first)]).ravel()
        self.guide = _guide(self.edges)
        self.links = self.no_counts()
        self.links[1::2] = np.add.reduceat(repeats, first)

    def no_counts(self) -> Ints:
        return np.zeros(len(self.edges) + 1, np.int64)

    def count(self, scores: Floats, counts: Ints) -> None:
        _count(np.ascontiguousarray(scores, float), *self.guide, counts)

    def count_zeros(self, zeros: int, counts: Ints) -> None:
        counts[np.searchsorted(self.edges, 0, "right")] += zeros

    def links_in_bins(self, chosen: Bools) -> Ints:
        counts = self.no_counts()
        self.count(self.link_scores[chosen], counts)
        return counts

    def only(self, chosen: Bools) -> "Ranking":
        """The same bins, with some of the links."""
        fewer = copy(self)
        fewer.link_scores, fewer.links = self.link_scores[chosen], self.links_in_bins(chosen)
        return fewer

    def comparisons(self, counts: Ints | Floats) -> dict[str, float]:
        """How often a link scores above a non-link, the same and below, and so the AUC."""
        links, others = self.links[::-1], counts[::-1]  # best bin first
        n_links, n_others = int(links.sum()), round(others.sum())
        exact: Any = links.astype(object) if n_links * n_others >= 2**63 else links
        n2, n3 = round(exact @ others), round(exact @ (others.cumsum() - others))
        n1 = n_links * n_others - n2 - n3
        auc = (2 * n1 + n2) / (2 * n_links * n_others)
        return {"negatives": n_others, "n1": n1, "n2": n2, "n3": n3, "auc": auc}

    def at_the_top(self, counts: Ints | Floats, k: int | None = None) -> dict[str, float]:
        """The measures that depend on how many non-links there are."""
        held = self.links[::-1] > 0  # best bin first, and only the bins that hold a link
        links, tied = self.links[::-1][held], counts[::-1][held]
        not_below, n_links = counts[::-1].cumsum()[held], links.sum()
        ranked, size = links.cumsum() + not_below, links + tied
        per_link: dict[str, np.ndarray] = {
            "ap": links.cumsum() / ranked,
            "precision": np.clip(n_links - (ranked - size), 0, size) / size,
        }
        if k is not None:
            per_link |= {"hits": not_below < k, "mrr": 1 / (1 + not_below - tied / 2)}
        return {name: float(np.sum(links * each) / n_links) for name, each in per_link.items()}


class Counts:
    """The reducer that counts non-links into a ranking's bins: a row for each group of nodes."""

    def __init__(self, ranking: Ranking, groups: Sequence[Group]) -> None:
        self.ranking, self.groups = ranking, groups
        self.counts = np.array([ranking.no_counts() for _ in groups])

    def add(self, rows: Rows, scores: Floats) -> None:
        for group, counts in zip(self.groups, self.counts, strict=True):
            self.ranking.count(
                scores if group is None else scores[group[rows.u] & group[rows.v]], counts
            )

    def merge(self, later: "Counts") -> None:
        self.counts += later.counts


def _guide(edges: Floats) -> tuple[Floats, Ints, int, int]:
    """A table from a score's leading bits to nearly its bin, as a search would take far longer.

    The bits of positive numbers sort as the numbers do. All others share the first cell.
    """
    bits = edges.view(np.int64)
    lowest = int(bits[edges > 1e-300].min(initial=max(bits[-1], 1))) - 1
    span = max(int(bits[-1]) - lowest, 0)
    shift = (span // min(8 * len(edges), 2**20)).bit_length()
    openings = lowest + (np.arange(1, (span >> shift) + 2) << shift)
    firsts = np.r_[0, np.searchsorted(edges, openings.view(float)), len(edges)]
    return np.r_[edges, np.full(3, np.nan)], firsts.astype(np.uint32), lowest, shift


@kernel
def _count(
    scores: Floats, edges: Floats, firsts: Ints, lowest: int, shift: int, counts: Ints
) -> None:
    bits, one = scores.view(np.int64), np.uint32(1)
    for i, score in enumerate(scores):
        cell = np.uint32(min((max(bits[i], lowest) - lowest) >> shift, len(firsts) - 2))
        low = np.uint32(firsts[cell])
        if edges[low + one + one] <= score:  # a crowded cell
            size = firsts[cell + one] - low
            while size > 2:
                half = size >> one
                low = np.uint32(low + half * (edges[low + half - one] <= score))
                size -= half
        counts[np.uint32(low + (edges[low] <= score) + (edges[low + one] <= score))] += 1
