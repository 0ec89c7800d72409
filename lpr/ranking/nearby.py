"""The compiled walks that find a source's closest candidates for a shortlist."""

import numpy as np

from lpr.compute import Floats, Ints, kernel
from lpr.indices.kernels.products import Sparse
from lpr.indices.kernels.reach import push

STEPS = 5
FRONT = 3  # times the width: the likeliest nodes, from which alone a walk goes on


@kernel
def nearby(
    links: tuple,
    step: tuple[Sparse, Sparse],
    per_link: Floats,
    skip: tuple,
    sources: Ints,
    first: Ints,
    last: Ints,
    widths: tuple[int, int],
) -> Ints:
    """Where a walk is likeliest after each step, and where that is most against chance.

    The keys are row × nodes + target. `links` and `skip` are each an indptr and its indices.
    `step` and `widths` have one item for a walk's second step, and one for those after it.
    """
    (indptr, indices), (skip_indptr, skip_indices), n = links, skip, len(per_link)
    room = 2 * (min(widths[0], n) + STEPS * widths[1]) * len(sources)
    for x in sources:
        room += len(indices[indptr[x] : indptr[x + 1]])
    keys, size = np.empty(room, np.int64), 0
    mass, total, is_open = np.zeros(n), np.zeros(n), np.ones(n, np.uint8)
    reached, values = np.empty(n + 1, np.uint32), np.empty(n)
    for row, x in enumerate(sources):
        barred, front = (
            skip_indices[skip_indptr[x] : skip_indptr[x + 1]],
            indices[indptr[x] : indptr[x + 1]].copy(),
        )
        is_open[x], is_open[barred], mass[front] = 0, 0, 1.0
        low, high = first[row], last[row]
        for y in front:  # a past partner, or a link of another guide, is always worth a look
            keys[size] = row * n + y
            size += is_open[y] and low <= y < high
        for steps in range(2, STEPS + 1):
            onward, width = step[min(steps - 2, 1)], widths[min(steps - 2, 1)]
            nodes = reached[: push(onward, front, mass, np.uint32(n), total, reached)]
            here = values[: len(nodes)]
            for i, y in enumerate(nodes):
                here[i], total[y] = total[y], 0.0
            if steps < STEPS:
                likeliest = _largest(here, FRONT * widths[1])
                front = nodes[likeliest]
                mass[front] = here[likeliest]
            for against_chance in (False, True):
                for i, y in enumerate(nodes):
                    here[i] *= (
                        per_link[y] if against_chance else is_open[y] * ((low <= y) & (y < high))
                    )
                for i in _largest(here, width):
                    keys[size] = row * n + nodes[i]
                    size += 1
        is_open[x], is_open[barred] = 1, 1
    return keys[:size]


@kernel
def _largest(values: Floats, k: int) -> Ints:
    """Where the k largest positive values are, in order of position. Ties go to the first."""
    kept, size, floor = np.empty(3 * k + 1, np.int64), 0, 0.0
    for i, value in enumerate(values):
        kept[np.uint64(size)] = i
        size += value > floor
        if size == 3 * k or (size > k and i == len(values) - 1):
            held = values[kept[:size]]
            floor = np.partition(held, size - k)[size - k]
            ties, size = k - np.sum(held > floor), 0
            for j, each in enumerate(held):
                kept[size], ties = kept[j], ties - (each == floor)
                size += (each > floor) | ((each == floor) & (ties >= 0))
    return kept[:size]
