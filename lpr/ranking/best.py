"""The reducers that keep the best pairs: each source's top k, and the top n of all.

Ties go to the earlier node, and a score that means "no evidence" is never kept.
"""

import numpy as np

from lpr.compute import Floats, Ints, kernel
from lpr.indices.pairs import Rows
from lpr.ranking.counts import TIE

LONG = 200  # past this k, sorting a row is quicker than inserting into its list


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


def best_first(keys: Ints, scores: Floats, n: int) -> Ints:
    """Where the n highest scores are, best first, with ties in order of their keys."""
    last = np.partition(scores, -n)[-n] if len(scores) > n else -np.inf
    order = np.flatnonzero(scores >= last - TIE * abs(last))
    order = order[np.argsort(-scores[order])]
    level = np.cumsum(-np.diff(scores[order], prepend=np.inf) > TIE * np.abs(scores[order]))
    return order[np.lexsort((keys[order], level))[:n]]


def top_k(
    ends: Ints, candidates: Ints, scores: Floats, k: int, no_evidence: float
) -> tuple[Ints, Ints, Floats]:
    """Each row's best k: (how many, candidates, scores)."""
    if k <= LONG:
        return _by_insertion(ends, candidates, scores, k, no_evidence)
    rows = [row[scores[row] != no_evidence] for row in np.split(np.arange(len(scores)), ends[:-1])]
    rows = [row[best_first(candidates[row], scores[row], k)] for row in rows]
    best = np.concatenate(rows)
    return np.array([len(row) for row in rows]), candidates[best], scores[best]


@kernel
def _by_insertion(
    ends: Ints, candidates: Ints, scores: Floats, k: int, no_evidence: float
) -> tuple[Ints, Ints, Floats]:
    room = min(len(scores), k * len(ends)) + 1
    counts, best, values = np.empty(len(ends), np.int64), np.empty(room, np.int64), np.empty(room)
    first = start = 0
    for row in range(len(ends)):
        held, low, high, last = 0, -np.inf, -np.inf, 0  # the last three describe the kth best
        for i in range(np.uint32(start), np.uint32(ends[row])):
            value, node = scores[i], candidates[i]
            if value < low or (value <= high and node > last) or value == no_evidence:
                continue
            at, margin = first + held, TIE * abs(value)
            while at > first and (
                values[at - 1] < value - margin
                or (values[at - 1] <= value + margin and best[at - 1] > node)
            ):
                values[at], best[at] = values[at - 1], best[at - 1]
                at -= 1
            values[at], best[at] = value, node
            held = min(held + 1, k)
            if held == k:
                value, last = values[first + k - 1], best[first + k - 1]
                low, high = value - TIE * abs(value), value + TIE * abs(value)
        counts[row], first, start = held, first + held, ends[row]
    return counts, best[:first], values[:first]
