"""The compiled spreading of walks from a source. `groups` and `width` are as in `traversals`."""

import numpy as np

from lpr.compute import Floats, Ints, kernel
from lpr.indices.kernels.traversals import Groups


@kernel
def walk_sums(
    groups: Groups,
    indptr: Ints,
    indices: Ints,
    tolls: Floats,
    width: tuple,
    shortest: int,
    out: Floats,
) -> None:
    """out[steps - shortest, j, pair]: the walks, each weighing the product of its tolls[node, j].

    The last step goes out from the front where the source has many targets, which gives its whole
    row at once. With few, it is cheaper to take that step back from each target.
    """
    sources, starts, targets, rows = groups
    n, longest = len(indptr) - 1, shortest + len(out) - 1
    mass, next_mass = np.zeros((n, len(width))), np.zeros((n, len(width)))
    front, next_front = np.empty(n + 1, np.uint32), np.empty(n + 1, np.uint32)
    seen = np.zeros(n, np.uint8)
    for s, x in enumerate(sources):
        mine, my_rows = targets[starts[s] : starts[s + 1]], rows[starts[s] : starts[s + 1]]
        front[0], size, mass[x] = x, 1, 1.0
        for step in range(1, longest + 1):
            if step == longest and not _goes_out(indptr, front[:size], mine):
                _step_back(indptr, indices, mass, width, mine, my_rows, out[-1])
                break
            reached = _step(indptr, indices, front[:size], mass, width, seen, next_front, next_mass)
            mass, next_mass, front, next_front, size = next_mass, mass, next_front, front, reached
            for i in range(len(mine) if step >= shortest else 0):
                for j in range(len(width)):
                    out[step - shortest, j, my_rows[i]] = mass[np.uint32(mine[i]), j]
            for z in front[: size if step < longest else 0]:
                for j in range(len(width)):
                    mass[z, j] *= tolls[z, j]
        for z in front[:size]:
            for j in range(len(width)):
                mass[z, j] = 0


@kernel
def _step(
    indptr: Ints,
    indices: Ints,
    front: Ints,
    mass: Floats,
    width: tuple,
    seen: Ints,
    next_front: Ints,
    next_mass: Floats,
) -> int:
    """Move the front's mass to its neighbours, and return how many those are."""
    reached = np.uint32(0)
    for z in front:
        for e in range(indptr[z], indptr[z + 1]):
            w = indices[e]
            next_front[reached] = w
            reached = np.uint32(reached + 1 - seen[w])
            seen[w] = 1
            for j in range(len(width)):
                next_mass[w, j] += mass[z, j]
        for j in range(len(width)):
            mass[z, j] = 0
    for w in next_front[:reached]:
        seen[w] = 0
    return int(np.int64(reached))


@kernel
def _step_back(
    indptr: Ints, indices: Ints, mass: Floats, width: tuple, targets: Ints, rows: Ints, out: Floats
) -> None:
    for i, y in enumerate(targets):
        for j in range(len(width)):
            total = 0.0
            for e in range(indptr[y], indptr[y + 1]):
                total += mass[indices[e], j]
            out[j, rows[i]] = total


@kernel
def _goes_out(indptr: Ints, front: Ints, targets: Ints) -> bool:
    """Do fewer arcs leave the front than the targets? Writing counts double."""
    spare = np.int64(0)
    for y in targets:
        spare += 4 + np.int64(indptr[y + 1] - indptr[y])
    for z in front:
        spare -= 4 + 2 * np.int64(indptr[z + 1] - indptr[z])
        if spare < 0:
            return False
    return True
