"""From listed links without weights to a network's arrays."""

import numpy as np

from lpr.compute import Floats, Ints, kernel
from lpr.parallel import in_threads


def counted_arcs(u: Ints, v: Ints, n: int, both_ways: bool) -> tuple[Ints, Ints, Floats]:
    """CSR arrays whose weights count the repeats. Bare keys sort far quicker than SciPy's rows."""

    def sorted_keys(part: int, parts: int) -> Ints:
        keys = _arc_keys(u, v, both_ways, n * part // parts, n * (part + 1) // parts)
        keys.sort()
        return keys

    return _merged(tuple(in_threads(sorted_keys, len(u) > 100_000)), n)


@kernel
def _arc_keys(u: Ints, v: Ints, both_ways: bool, first: int, last: int) -> Ints:
    """Of the arcs that leave the nodes from `first` to before `last`."""
    keys, size = np.empty(2 * len(u) + 1, np.int64), np.uint64(0)
    for i in range(len(u)):
        x, y = np.int64(u[i]), np.int64(v[i])
        keys[size] = x << 32 | y
        size += np.uint64((x != y) & (first <= x) & (x < last))
        keys[size] = y << 32 | x
        size += np.uint64((x != y) & (first <= y) & (y < last) & both_ways)
    return keys[:size]


@kernel
def _merged(parts: tuple, n: int) -> tuple[Ints, Ints, Floats]:
    room = sum([len(keys) for keys in parts])
    indptr, indices, weights = np.zeros(n + 1, np.uint32), np.empty(room, np.uint32), np.empty(room)
    size, previous = 0, -1
    for keys in parts:
        for key in keys:
            if key == previous:
                weights[size - 1] += 1
                continue
            indices[size], weights[size], previous = key & 0xFFFFFFFF, 1.0, key
            size += 1
            indptr[(key >> 32) + 1] = size
    for x in range(n):
        indptr[x + 1] = max(indptr[x + 1], indptr[x])
    return indptr, indices[:size], weights[:size]
