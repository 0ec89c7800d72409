"""Given pairs grouped by source, and the sums over their common neighbours.

A traversal is a kernel whose first argument is the groups: `sources[s]` has the
`targets[starts[s]:starts[s + 1]]`, which are those `rows` of the batch.

`terms[j, z]` is what node z adds to sum j. `width` is a tuple with an item per sum: its length is
compiled in, so the loops over j cost nothing extra.
"""

import numpy as np

from lpr.compute import Floats, Ints, kernel
from lpr.data.network import Network
from lpr.parallel import in_threads

Groups = tuple[Ints, Ints, Ints, Ints]  # sources, starts, targets, rows


def grouped(net: Network, u: Ints, v: Ints, ordered: bool, part: int, parts: int) -> Groups:
    """One thread's share of the pairs, by u if `ordered`, or else by their better connected end.

    The source's surroundings are then prepared once for all its pairs, and each pair costs only
    the degree of its other end. The choice also makes every score exactly symmetric.
    """
    every = np.arange(len(u), dtype=np.uint32)
    starts, targets, rows = _group(net.indptr, u, v, every, ordered, part, parts)
    sources = np.flatnonzero(np.diff(starts))
    bounds = np.append(starts[sources], starts[-1]).astype(np.int64)
    return sources, bounds, targets.astype(np.int64), rows.copy()


@kernel
def _group(
    indptr: Ints, u: Ints, v: Ints, rows: Ints, ordered: bool, part: int, parts: int
) -> tuple[Ints, Ints, Ints]:
    """A counting sort. Source x has `targets[starts[x]:starts[x + 1]]`, from these `rows`."""
    n = len(indptr) - 1
    degree = np.empty(n, np.uint32)
    mine = np.zeros(n, np.uint8)
    for x in range(n):
        degree[x] = indptr[x + 1] - indptr[x]
    for x in range(part, n, parts):
        mine[x] = 1
    # Keep this thread's pairs without a branch, which the processor could not predict.
    kept = np.empty((len(rows) + 1, 2), np.uint32)
    size = np.uint32(0)
    for row in rows:
        a, b = np.uint32(u[row]), np.uint32(v[row])
        swap = (degree[b] > degree[a]) | ((degree[b] == degree[a]) & (b < a))
        source = b if swap & (not ordered) else a
        kept[size, 0], kept[size, 1] = source, row
        size = np.uint32(size + mine[source])
    starts = np.zeros(n + 1, np.uint32)
    for i in range(size):
        starts[kept[i, 0]] += 1
    for x in range(n):
        starts[x + 1] += starts[x]
    placed = np.empty((size, 2), np.uint32)
    for i in range(size):
        source, at = kept[i, 0], kept[i, 1]
        starts[source] -= 1
        placed[starts[source], 0], placed[starts[source], 1] = u[at] + v[at] - source, at
    return starts, placed[:, 0], placed[:, 1]


def common_neighbour_sums(net: Network, u: Ints, v: Ints, terms: Floats) -> Floats:
    """[j, pair]: the sum of terms[j, z] over the pair's common neighbours z."""
    out, width = np.zeros((len(terms), len(u))), (0,) * len(terms)
    # In a sparse network most pairs share nobody, and a few words per node can prove it.
    screen = len(u) > net.n_links / 4 and net.n_links < 25 * net.n_nodes and len(u) > 100_000
    words = (0,) * (8 if net.n_links < 6 * net.n_nodes else 16)
    signatures = _signatures(net.indptr, net.indices, len(words)) if screen else None

    def run(part: int, parts: int) -> None:
        rows: Ints = np.arange(
            len(u) * part // parts, len(u) * (part + 1) // parts, dtype=np.uint32
        )
        rows = _overlapping(signatures, words, u, v, rows) if signatures is not None else rows
        groups = _group(net.indptr, u, v, rows, False, 0, 1)
        _sums(net.indptr, net.indices, *groups, terms, width, out)

    in_threads(run, worthwhile=len(u) > 10_000)
    return out


@kernel
def _signatures(indptr: Ints, indices: Ints, words: int) -> Ints:
    """For each node, a Bloom filter of its neighbours with one bit apiece."""
    signatures = np.zeros((len(indptr) - 1, words), np.int64)
    for x in range(len(signatures)):
        for e in range(indptr[x], indptr[x + 1]):
            z = np.int64(indices[e])
            signatures[x, np.uint32((z >> 6) & (words - 1))] |= 1 << (z & 63)
    return signatures


@kernel
def _overlapping(signatures: Ints, words: tuple, u: Ints, v: Ints, rows: Ints) -> Ints:
    """Those rows whose two signatures share a bit, written over `rows`."""
    size = np.uint32(0)
    for row in rows:
        x, y, shared = np.uint32(u[row]), np.uint32(v[row]), 0
        for word in range(len(words)):
            shared |= signatures[x, word] & signatures[y, word]
        rows[size] = row
        size = np.uint32(size + (shared != 0))
    return rows[:size]


@kernel
def _sums(
    indptr: Ints,
    indices: Ints,
    starts: Ints,
    targets: Ints,
    rows: Ints,
    terms: Floats,
    width: tuple,
    out: Floats,
) -> None:
    n = len(indptr) - 1
    is_neighbour = np.zeros(n, np.uint8)
    common = np.empty(n + 1, np.uint32)
    for x in range(n):
        if starts[x] == starts[x + 1]:
            continue
        for e in range(indptr[x], indptr[x + 1]):
            is_neighbour[indices[e]] = 1
        for i in range(starts[x], starts[x + 1]):
            y, found = targets[i], np.uint32(0)
            for e in range(indptr[y], indptr[y + 1]):
                common[found] = indices[e]
                found = np.uint32(found + is_neighbour[indices[e]])
            for c in range(found):
                for j in range(len(width)):
                    out[j, rows[i]] += terms[j, common[c]]
        for e in range(indptr[x], indptr[x + 1]):
            is_neighbour[indices[e]] = 0
