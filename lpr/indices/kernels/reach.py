"""The compiled rows of a product of sparse matrices with positive entries."""

from collections.abc import Iterator, Sequence

import numpy as np

from lpr.compute import Floats, Ints, kernel
from lpr.data.network import Network
from lpr.indices.kernels.products import Sparse
from lpr.indices.kernels.two_hop import BLOCK


def product_blocks(
    steps: Sequence[Sparse], skip: Network, sources: Ints, first: Ints, last: Ints
) -> Iterator[tuple[Ints, Ints, Ints, Floats]]:
    """Yield (sources, where each one's row ends, targets, values) for the entries that are not 0.

    A row runs from `first` to before `last`, less its source and the links of `skip`. A matrix
    with no values holds ones. The arrays are reused for the next block.
    """
    width = max(len(indptr) for indptr, _, _ in steps)
    scratch = np.zeros((2, width)), np.empty((2, width + 1), np.uint32)
    room = BLOCK + skip.n_nodes + 1
    block = ends, targets, values = np.empty_like(sources), np.empty(room, np.int64), np.empty(room)
    three = steps[0], steps[-2], steps[-1]  # so that one kernel serves for two steps as well
    while len(sources):
        rows = sources, first, last
        done = _rows(three, len(steps), skip.indptr, skip.indices, *rows, *scratch, *block)
        yield sources[:done], ends[:done], targets[: ends[done - 1]], values[: ends[done - 1]]
        sources, first, last = sources[done:], first[done:], last[done:]


@kernel
def _rows(
    steps: tuple,
    n_steps: int,
    skip_indptr: Ints,
    skip_indices: Ints,
    sources: Ints,
    first: Ints,
    last: Ints,
    masses: Floats,
    fronts: Ints,
    ends: Ints,
    targets: Ints,
    values: Floats,
) -> int:
    """Fill a block with whole rows, and return how many. `masses` is all 0 between rows."""
    size, everywhere = np.uint64(0), np.uint32(masses.shape[1])
    for row, x in enumerate(sources):
        fronts[0, 0], masses[0, x], reached, at = x, 1.0, 1, 0
        for step in range(n_steps - 1):
            front, onward = fronts[at, :reached], fronts[1 - at]
            reached = push(steps[step], front, masses[at], everywhere, masses[1 - at], onward)
            at = 1 - at
        front, total, stop = fronts[at, :reached], masses[1 - at], np.uint32(last[row])
        # Where the last step reaches much of the row, reading it all beats noting what is reached.
        is_dense = 3 * _arcs(steps[2][0], front) > last[row] - first[row]
        if is_dense:
            push(steps[2], front, masses[at], stop, total, None)
        else:
            reached = push(steps[2], front, masses[at], stop, total, fronts[1 - at])
        total[x] = 0
        for e in range(skip_indptr[x], skip_indptr[x + 1]):
            total[skip_indices[e]] = 0
        if is_dense:
            for y in range(np.uint32(first[row]), stop):
                targets[size], values[size] = y, total[y]
                size += np.uint64(total[y] != 0)
            total[first[row] : last[row]] = 0
        else:
            for y in fronts[1 - at, :reached]:
                targets[size], values[size] = y, total[y]
                size += np.uint64(total[y] != 0)
                total[y] = 0
        ends[row] = size
        if size + len(skip_indptr) > len(targets):  # the next row might not fit
            return row + 1
    return len(sources)


@kernel
def push(
    matrix: Sparse, front: Ints, mass: Floats, stop: int, total: Floats, onward: Ints | None
) -> int:
    """Move the front's mass one step on, to nodes before `stop`, and list them in `onward`."""
    (indptr, indices, weights), reached = matrix, np.uint32(0)
    for z in front:
        share, mass[z] = mass[z], 0.0
        for e in range(indptr[z], indptr[z + 1]):
            y = indices[e]
            if y >= stop:
                break
            if onward is not None:
                onward[reached] = y
                reached = np.uint32(reached + (total[y] == 0))
            total[y] += share * weights[e] if len(weights) else share
    return int(np.int64(reached))


@kernel
def _arcs(indptr: Ints, front: Ints) -> int:
    arcs = np.int64(0)
    for z in front:
        arcs += np.int64(indptr[z + 1] - indptr[z])
    return int(arcs)


@kernel
def row_totals(indptr: Ints, indices: Ints, values: Ints) -> Ints:
    """For each row, the sum of `values` over its columns."""
    totals = np.zeros(len(indptr) - 1, np.int64)
    for x in range(len(totals)):
        for e in range(indptr[x], indptr[x + 1]):
            totals[x] += values[indices[e]]
    return totals
