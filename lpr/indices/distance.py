"""Components, and the number of hops between two nodes."""

import numpy as np

from lpr.compute import Bools, Floats, Ints, cached_on_owner, kernel
from lpr.data.network import Network
from lpr.indices.kernels.traversals import by_source
from lpr.indices.pairs import Pairs


@cached_on_owner
def components(net: Network) -> Ints:
    from scipy.sparse.csgraph import connected_components

    return connected_components(net.adjacency, connection="strong")[1]  # spares it a transpose


@cached_on_owner
def connected(pairs: Pairs) -> Bools:
    return components(pairs.net)[pairs.u] == components(pairs.net)[pairs.v]


@cached_on_owner
def sp(pairs: Pairs) -> Floats:
    """Shortest path: 1 / hops, and 0 across components. Liben-Nowell and Kleinberg 2007.

    >>> sp(leaders)
    array([0.5])
    """
    out, rows = np.zeros(len(pairs)), np.flatnonzero(connected(pairs))
    hops = np.zeros(len(rows))
    by_source(_hops, pairs.net, pairs.u[rows], pairs.v[rows], hops)
    out[rows] = 1 / hops
    return out


@kernel
def _hops(
    indptr: Ints, indices: Ints, starts: Ints, targets: Ints, rows: Ints, out: Floats
) -> None:
    """Grow a ball round each end until the two meet. The source's is kept for its next target."""
    n = len(indptr) - 1
    depth, queue = np.full((2, n), -1, np.int32), np.empty((2, n), np.uint32)
    # For each side: where its outer shell starts and ends in the queue, and the arcs that leave it.
    shell, size, arcs = np.zeros(2, np.int64), np.zeros(2, np.int64), np.zeros(2, np.int64)
    for x in range(n):
        for i in range(starts[x], starts[x + 1]):
            for side in range(0 if i == starts[x] else 1, 2):
                for q in range(size[side]):
                    depth[side, queue[side, q]] = -1
                centre = np.int64(targets[i] if side else x)
                queue[side, 0], depth[side, centre], shell[side], size[side] = centre, 0, 0, 1
                arcs[side] = indptr[centre + 1] - indptr[centre]
            hops = depth[0, targets[i]]
            while hops < 0:
                # The source's work is shared by all the targets that it has left.
                side = 1 if arcs[1] * np.int64(starts[x + 1] - i) < arcs[0] else 0
                first, last = shell[side], size[side]
                reached, leaving, level = last, np.int64(0), depth[side, queue[side, first]] + 1
                for q in range(first, last):
                    for e in range(indptr[queue[side, q]], indptr[queue[side, q] + 1]):
                        w = indices[e]
                        if depth[side, w] < 0:
                            depth[side, w], queue[side, reached] = level, w
                            reached += 1
                            leaving += np.int64(indptr[w + 1] - indptr[w])
                            if depth[1 - side, w] >= 0:
                                hops = level + depth[1 - side, w]
                    if side and hops >= 0:  # only the source's shells must be completed
                        break
                shell[side], size[side], arcs[side] = last, reached, leaving
            out[rows[i]] = hops
