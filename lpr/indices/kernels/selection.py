"""The best few of many scores. Ties go to the earlier node."""

import numpy as np

from lpr.compute import Floats, Ints, kernel

TIE = 1e-12  # scores this close, relative to their size, differ only by rounding
LONG = 200  # past this k, sorting a row is quicker than inserting into its list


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
