"""The compiled traversal of every pair that is within two hops, a source's row at a time.

`terms` and `width` are as in `traversals`.
"""

from collections.abc import Iterator

import numpy as np

from lpr.compute import Floats, Ints, kernel
from lpr.data.network import Network, entry

BLOCK = 100_000  # pairs at a time: enough to hide Python's overhead, few enough to stay in cache
SKIP = 2**32 - 1


def two_hop_blocks(
    net: Network, skip: Network, sources: Ints, terms: Floats, each_pair_once: bool, stop_after: int
) -> Iterator[tuple[Ints, Ints, Ints, Floats]]:
    """Yield (sources, where each one's row ends, targets, sums) for the pairs within two hops.

    Links of `skip` are left out. With `each_pair_once`, so is every target after its source. Of
    the targets that are reached through the source's biggest neighbour alone, `stop_after` keeps
    only that many: their sums are all the same. The arrays are reused for the next block.
    """
    room = BLOCK + net.n_nodes
    targets, sums = np.empty(room, np.int64), np.empty((len(terms), room))
    ends, slot, base = np.empty(len(sources), np.int64), np.zeros(net.n_nodes, np.uint32), 1
    graphs = net.indptr, net.indices, skip.indptr, skip.indices
    width, block = (0,) * len(terms), (ends, targets, sums)
    while len(sources):
        done = _two_hop_rows(
            *graphs, sources, each_pair_once, stop_after, terms, width, slot, base, *block
        )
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
    each_pair_once: bool,
    stop_after: int,
    terms: Floats,
    width: tuple,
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
        row_start, limit = np.uint32(base + size), np.uint32(x if each_pair_once else len(slot))
        hub = _biggest_neighbour(indptr, indices, x) if stop_after else -1
        for e in range(indptr[x], indptr[x + 1]):
            y = indices[e]
            if y < limit and slot[y] != SKIP:  # a link can score without a common neighbour
                slot[y], targets[np.uint64(size)] = base + size, y
                for j in range(len(width)):
                    sums[j, np.uint64(size)] = 0
                size += 1
        for e in range(indptr[x], indptr[x + 1]):
            z = indices[e]
            if z == hub:
                continue
            for f in range(indptr[z], indptr[z + 1]):
                y = indices[f]
                if y >= limit:
                    break
                place = slot[y]
                if place < row_start:
                    slot[y], targets[np.uint64(size)] = base + size, y
                    for j in range(len(width)):
                        sums[j, np.uint64(size)] = terms[j, z]
                    size += 1
                elif place != SKIP:
                    for j in range(len(width)):
                        sums[j, np.uint32(place - base)] += terms[j, z]
        if hub >= 0:
            block = slot, base, int(np.int64(row_start)) - base, size, targets, sums[0]
            size = _through_hub(indptr, indices, hub, stop_after, terms[0, hub], *block)
        slot[x] = 0
        for e in range(skip_indptr[x], skip_indptr[x + 1]):
            slot[skip_indices[e]] = 0
        ends[row] = size
        if size + len(slot) > len(targets):  # the next row might not fit
            return row + 1
    return len(sources)


@kernel
def _biggest_neighbour(indptr: Ints, indices: Ints, x: int) -> int:
    hub, most = -1, 0
    for e in range(indptr[x], indptr[x + 1]):
        z = indices[e]
        if indptr[z + 1] - indptr[z] > most:
            hub, most = int(z), int(np.int64(indptr[z + 1] - indptr[z]))
    return hub


@kernel
def _through_hub(
    indptr: Ints,
    indices: Ints,
    hub: int,
    stop_after: int,
    term: float,
    slot: Ints,
    base: int,
    first: int,
    size: int,
    targets: Ints,
    sums: Floats,
) -> int:
    """Add the hub's term to the row from `first` to `size`, and then a few new targets."""
    if indptr[hub + 1] - indptr[hub] > 20 * (size - first):
        for i in range(first, size):
            sums[i] += term * (entry(indptr, indices, hub, targets[i]) >= 0)
    else:
        for f in range(indptr[hub], indptr[hub + 1]):
            place = np.uint32(slot[indices[f]] - base - first)  # stale ones wrap round to huge
            if place < size - first:
                sums[np.uint32(first + place)] += term
    full = size + stop_after
    for f in range(indptr[hub], indptr[hub + 1]):
        if size == full:
            break
        if slot[indices[f]] < base + first:
            targets[size], sums[size] = indices[f], term
            size += 1
    return size
