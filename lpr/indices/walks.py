"""The quasi-local indices, which count short walks. A walk may step back."""

import numpy as np

from lpr.compute import Floats, Ints, cached_on_owner, kernel
from lpr.indices.kernels.traversals import by_source
from lpr.indices.local import cn, inverse_degree, ra
from lpr.indices.pairs import Pairs, one


def lp(pairs: Pairs) -> Floats:
    """Local path: (A² + 0.05·A³)[x, y]. Zhou, Lü and Zhang 2009.

    >>> lp(leaders)
    array([4.7])
    """
    return cn(pairs) + 0.05 * walk_sums(pairs, 3)[0, 0]


def l3(pairs: Pairs) -> Floats:
    """Paths of length three: the sum over walks x-u-v-y of 1 / √(ku·kv). Kovács et al. 2019.

    >>> l3(leaders).round(3)
    array([2.335])
    """
    return walk_sums(pairs, 3)[0, 1]


def lrw(pairs: Pairs) -> Floats:
    """Local random walk: qx·P³[x, y] + qy·P³[y, x], with q = k / (2·links). Liu and Lü 2010.

    >>> lrw(leaders).round(4)
    array([0.0053])
    """
    # q cancels the first step's 1/k, which leaves two equal halves.
    return walk_sums(pairs, 3)[0, 2] / max(pairs.net.n_links, 1)


def srw(pairs: Pairs) -> Floats:
    """Superposed random walk: the sum of lrw for walks of 1, 2 and 3 steps. Liu and Lü 2010.

    >>> srw(leaders).round(4)
    array([0.0168])
    """
    return (pairs.linked + ra(pairs)) / max(pairs.net.n_links, 1) + lrw(pairs)


@cached_on_owner
def walk_sums(pairs: Pairs, longest: int) -> Floats:
    """[steps - 3, j, pair]: walks of 3 to `longest` steps, under three weightings j.

    A walk weighs the product of 1, 1/√k or 1/k over the nodes that it passes through.
    """
    net = pairs.net
    tolls = np.column_stack([one(net), np.sqrt(inverse_degree(net)), inverse_degree(net)])
    out = np.zeros((longest - 2, 3, len(pairs)))
    by_source(_walk_sums, net, pairs.u, pairs.v, tolls, out)
    return out


@kernel
def _walk_sums(
    indptr: Ints, indices: Ints, starts: Ints, targets: Ints, rows: Ints, tolls: Floats, out: Floats
) -> None:
    """Spread all but the last step from the source, and take the last from each target."""
    n = len(indptr) - 1
    mass, next_mass = np.zeros((n, 3)), np.zeros((n, 3))
    front, next_front = np.empty(n + 1, np.uint32), np.empty(n + 1, np.uint32)
    for x in range(n):
        if starts[x] == starts[x + 1]:
            continue
        front[0], size = x, 1
        for j in range(3):
            mass[x, j] = 1 / tolls[x, j]  # a walk pays no toll where it starts
        for step in range(1, len(out) + 2):
            reached = 0
            for f in range(size):
                z = front[f]
                a, b, c = mass[z, 0], mass[z, 1] * tolls[z, 1], mass[z, 2] * tolls[z, 2]
                mass[z, 0] = mass[z, 1] = mass[z, 2] = 0
                for e in range(indptr[z], indptr[z + 1]):
                    w = indices[e]
                    next_front[np.uint32(reached)] = w
                    reached += next_mass[w, 0] == 0
                    next_mass[w, 0] += a
                    next_mass[w, 1] += b
                    next_mass[w, 2] += c
            mass, next_mass, front, next_front, size = next_mass, mass, next_front, front, reached
            if step == 1:
                continue
            for i in range(starts[x], starts[x + 1]):
                a = b = c = 0.0
                for e in range(indptr[targets[i]], indptr[targets[i] + 1]):
                    w = indices[e]
                    a += mass[w, 0]
                    b += mass[w, 1] * tolls[w, 1]
                    c += mass[w, 2] * tolls[w, 2]
                at = step - 2
                out[at, 0, rows[i]], out[at, 1, rows[i]], out[at, 2, rows[i]] = a, b, c
        for f in range(size):
            mass[front[f], 0] = mass[front[f], 1] = mass[front[f], 2] = 0
