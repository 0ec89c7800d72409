"""The reducers that keep the best pairs: each source's top k, and the top n of all.

Ties go to the earlier node, and a score that means "no evidence" is never kept.
"""

import numpy as np

from lpr.compute import Floats, Ints
from lpr.indices.kernels.selection import TIE, best_first, top_k
from lpr.indices.pairs import Rows


class TopK:
    def __init__(self, k: int, no_evidence: float | None) -> None:
        self.k, self.no_evidence = k, np.nan if no_evidence is None else float(no_evidence)
        self.blocks: list[tuple] = [(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))]

    def add(self, rows: Rows, scores: Floats) -> None:
        self.blocks.append(top_k(rows.ends, rows.v, scores, self.k, self.no_evidence))

    def merge(self, later: "TopK") -> None:
        self.blocks += later.blocks

    def lists(self) -> tuple[Ints, Ints, Floats]:
        """How many each source has, and then the candidates and their scores, best first."""
        counts, v, scores = (np.concatenate(part) for part in zip(*self.blocks, strict=True))
        return counts, v, scores


class TopN:
    def __init__(self, n: int, no_evidence: float | None) -> None:
        self.n, self.no_evidence = n, no_evidence
        self.keys: Ints = np.empty(0, np.int64)  # of the pairs, best first
        self.scores: Floats = np.empty(0)

    @property
    def last(self) -> float:
        """The score that a pair must reach to join the list."""
        return self.scores[-1] if len(self.scores) == self.n else -np.inf

    def add(self, rows: Rows, scores: Floats) -> None:
        at = np.flatnonzero(scores >= self.last - TIE * abs(self.last))
        at = at[scores[at] != self.no_evidence] if self.no_evidence is not None else at
        u = rows.sources[np.searchsorted(rows.ends, at, "right")]
        self.offer(rows.original.space.keys(u, rows.v[at]), scores[at])

    def merge(self, later: "TopN") -> None:
        self.offer(later.keys, later.scores)

    def offer(self, keys: Ints, scores: Floats) -> None:
        keys, scores = np.r_[self.keys, keys], np.r_[self.scores, scores]
        best = best_first(keys, scores, self.n)
        self.keys, self.scores = keys[best], scores[best]
