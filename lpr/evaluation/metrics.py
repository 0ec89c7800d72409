"""AUC, AP and precision from counts, so that no non-link's score needs to be kept."""

import numpy as np

from lpr.compute import Floats, Ints, kernel

TIE = 1e-12  # scores this close, relative to their size, differ only by rounding


class Ranking:
    """The test links' scores cut the number line into bins, and non-links are counted into them.

    Odd bins each hold one score that a test link has. Even bins hold what lies between.
    """

    def __init__(self, link_scores: Floats) -> None:
        values, repeats = np.unique(link_scores, return_counts=True)
        low, high = values - TIE * np.abs(values), values + TIE * np.abs(values)
        high = np.nextafter(high, np.inf)
        first = np.flatnonzero(np.r_[True, low[1:] >= high[:-1]])
        self.edges = np.column_stack([low[first], np.maximum.reduceat(high, first)]).ravel()
        self.links = self.no_counts()
        self.links[1::2] = np.add.reduceat(repeats, first)

    def no_counts(self) -> Ints:
        return np.zeros(len(self.edges) + 1, np.int64)

    def count(self, scores: Floats, counts: Ints) -> None:
        _count(np.ascontiguousarray(scores, float), self.edges, counts)

    def count_zeros(self, zeros: int, counts: Ints) -> None:
        counts[np.searchsorted(self.edges, 0, "right")] += zeros

    def metrics(self, counts: Ints, weight: float = 1.0) -> dict[str, float]:
        """The measures against these non-links, each of which stands for `weight` of them."""
        links, others = self.links[::-1], counts[::-1]  # best bin first
        n_links, n_others = int(links.sum()), int(others.sum())
        exact = links.astype(object) if n_links * n_others >= 2**63 else links
        n2, n3 = int(exact @ others), int(exact @ (others.cumsum() - others))
        n1 = n_links * n_others - n2 - n3
        size = links + weight * others
        ranked, held = size.cumsum(), links > 0
        within_top = np.clip(n_links - (ranked - size), 0, size)[held] / size[held]
        return {
            "n1": n1,
            "n2": n2,
            "n3": n3,
            "auc": (2 * n1 + n2) / (2 * n_links * n_others),
            "ap": float(np.sum(links[held] * links.cumsum()[held] / ranked[held])) / n_links,
            "precision": float(np.sum(links[held] * within_top)) / n_links,
        }


def rank_metrics(link_scores: Floats, non_link_scores: Floats) -> dict[str, float]:
    """n1, n2, n3, AUC, AP and precision for two arrays of scores.

    >>> rank_metrics(np.array([3.0, 1.0]), np.array([2.0, 1.0, 0.0]))
    {'n1': 4, 'n2': 1, 'n3': 1, 'auc': 0.75, 'ap': 0.75, 'precision': 0.5}
    """
    ranking = Ranking(np.asarray(link_scores, float))
    counts = ranking.no_counts()
    ranking.count(non_link_scores, counts)
    return ranking.metrics(counts)


@kernel
def _count(scores: Floats, edges: Floats, counts: Ints) -> None:
    # Local indices take the same few values again and again, so remember their bins.
    seen, bins = np.full(4096, np.nan), np.zeros(4096, np.uint32)
    bits = scores.view(np.uint64)
    i = np.uint64(0)
    while i < len(scores):
        first, score = i, scores[i]
        i += np.uint64(1)
        while i < len(scores) and scores[i] == score:  # a hub's neighbours come in long runs
            i += np.uint64(1)
        key = (bits[first] * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(52)
        if seen[key] != score:
            low, size = 0, len(edges)
            while size > 1:
                half = size // 2
                low += half * (edges[low + half - 1] <= score)
                size -= half
            seen[key], bins[key] = score, low + (edges[low] <= score)
        counts[bins[key]] += np.int64(i - first)
