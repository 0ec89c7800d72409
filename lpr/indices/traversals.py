"""The compiled traversals that gather counts and sums for the indices' formulas.

A tuple of arrays has its length compiled in, so the loops over `terms` below cost nothing extra.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from lpr.compute import Floats, Ints, in_threads, kernel
from lpr.data.network import Network

BLOCK = 60_000  # pairs at a time: enough to hide Python's overhead, few enough to stay in cache
SKIP = 2**32 - 1


def by_source(traversal: Callable, net: Network, u: Ints, v: Ints, *arguments: Any) -> None:
    """Run a traversal over given pairs, grouped by their better connected end, the source.

    The source's surroundings are then prepared once for all its pairs, and each pair costs only
    the degree of its other end. The choice also makes every score exactly symmetric.
    """

    def run(part: int, parts: int) -> None:
        groups = _group(net.indptr, u, v, part, parts)
        traversal(net.indptr, net.indices, *groups, *arguments)

    in_threads(run, worthwhile=len(u) > 3000)


@kernel
def _group(indptr: Ints, u: Ints, v: Ints, part: int, parts: int) -> tuple[Ints, Ints, Ints]:
    """A counting sort. Source x has `targets[starts[x]:starts[x + 1]]`, from these `rows`."""
    n = len(indptr) - 1
    degree = np.empty(n, np.uint32)
    mine = np.zeros(n, np.uint8)
    for x in range(n):
        degree[x] = indptr[x + 1] - indptr[x]
    for x in range(part, n, parts):
        mine[x] = 1
    # Keep this thread's pairs without a branch, which the processor could not predict.
    kept = np.empty((len(u) + 1, 2), np.uint32)
    size = np.uint32(0)
    for row in range(len(u)):
        a, b = np.uint32(u[row]), np.uint32(v[row])
        swap = (degree[b] > degree[a]) | ((degree[b] == degree[a]) & (b < a))
        source = b if swap else a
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


@kernel
def common_neighbour_sums(
    indptr: Ints,
    indices: Ints,
    starts: Ints,
    targets: Ints,
    rows: Ints,
    terms: tuple[Floats, ...],
    out: Floats,
) -> None:
    """out[j, row] = the sum of terms[j][z] over the pair's common neighbours z."""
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
                for j in range(len(terms)):
                    out[j, rows[i]] += terms[j][common[c]]
        for e in range(indptr[x], indptr[x + 1]):
            is_neighbour[indices[e]] = 0


def two_hop_blocks(
    net: Network, skip: Network, sources: Ints, once: bool, terms: tuple[Floats, ...]
) -> Iterator[tuple[Ints, Ints, Ints, Floats]]:
    """Yield (sources, where each one's row ends, targets, sums) for the pairs two hops apart.

    Links of `skip` are left out. With `once`, so is every target after its source. The arrays
    are reused for the next block.
    """
    room = BLOCK + net.n_nodes
    targets, sums = np.empty(room, np.int64), np.empty((len(terms), room))
    ends, slot, base = np.empty(len(sources), np.int64), np.zeros(net.n_nodes, np.uint32), 1
    graphs = net.indptr, net.indices, skip.indptr, skip.indices
    while len(sources):
        done = _two_hop_rows(*graphs, sources, once, terms, slot, base, ends, targets, sums)
        size = int(ends[done - 1])
        yield sources[:done], ends[:done], targets[:size], sums[:, :size]
        sources, base = sources[done:], base + size
        if base > SKIP // 2:
            slot[:], base = 0, 1


@kernel
def _two_hop_rows(
    indptr: Ints,
    indices: Ints,
    skip_indptr: Ints,
    skip_indices: Ints,
    sources: Ints,
    once: bool,
    terms: tuple[Floats, ...],
    slot: Ints,
    base: int,
    ends: Ints,
    targets: Ints,
    sums: Floats,
) -> int:
    """Fill a block with whole rows, and return how many.

    slot[y] - base is y's place in the block. Places only grow, so one from before the row began
    is known to be stale, and nothing needs clearing between rows.
    """
    size = 0
    for row, x in enumerate(sources):
        slot[x] = SKIP
        for e in range(skip_indptr[x], skip_indptr[x + 1]):
            slot[skip_indices[e]] = SKIP
        row_start, limit = base + size, x if once else len(slot)
        for e in range(indptr[x], indptr[x + 1]):
            z = indices[e]
            for f in range(indptr[z], indptr[z + 1]):
                y = indices[f]
                if y >= limit:
                    break
                if slot[y] < row_start:
                    slot[y], targets[np.uint32(size)] = base + size, y
                    for j in range(len(terms)):
                        sums[j, np.uint32(size)] = terms[j][z]
                    size += 1
                elif slot[y] != SKIP:
                    for j in range(len(terms)):
                        sums[j, np.uint32(slot[y] - base)] += terms[j][z]
        slot[x] = 0
        for e in range(skip_indptr[x], skip_indptr[x + 1]):
            slot[skip_indices[e]] = 0
        ends[row] = size
        if size + len(slot) > len(targets):  # the next row might not fit
            return row + 1
    return len(sources)
