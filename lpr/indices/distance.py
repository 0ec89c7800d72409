"""Components, and the number of hops between two nodes."""

import numpy as np

from lpr.compute import Bools, Floats, Ints, cached_on_owner, kernel, read_only
from lpr.data.network import Network
from lpr.indices.kernels.traversals import Groups
from lpr.indices.pairs import Pairs


@cached_on_owner
def components(net: Network) -> Ints:
    """The number of each node's connected component, by position.

    Parameters
    ----------
    net : Network

    Returns
    -------
    array of int

    Examples
    --------
    >>> lpr.components(lpr.load([("a", "b"), ("c", "d"), ("d", "e")])).tolist()
    [0, 0, 1, 1, 1]
    """
    from scipy.sparse.csgraph import connected_components

    # "strong" spares it a transpose.
    return read_only(connected_components(net.undirected.adjacency, connection="strong")[1])


@cached_on_owner
def connected(pairs: Pairs) -> Bools:
    return components(pairs.net)[pairs.u] == components(pairs.net)[pairs.v]


@cached_on_owner
def sp(pairs: Pairs) -> Floats:
    """Shortest path: 1 / hops, and 0 across components. Liben-Nowell and Kleinberg 2007.

    >>> sp(leaders)
    array([0.5])
    """
    out, within = np.zeros(len(pairs)), pairs.take(connected(pairs))
    hops = np.zeros(len(within))
    within.traverse(_hops, pairs.net.indptr, pairs.net.indices, hops)
    out[connected(pairs)] = 1 / hops
    return out


@kernel
def _hops(groups: Groups, indptr: Ints, indices: Ints, out: Floats) -> None:
    """Grow a ball round each end until the two meet. The source's is kept for its next target."""
    n = len(indptr) - 1
    depth, queue = np.full((2, n), -1, np.int32), np.empty((2, n), np.uint32)
    # For each side: where its outer shell starts and ends in the queue, and the arcs that leave it.
    shell, size, arcs = np.zeros(2, np.int64), np.zeros(2, np.int64), np.zeros(2, np.int64)
    sources, starts, targets, rows = groups
    for s, x in enumerate(sources):
        for i in range(starts[s], starts[s + 1]):
            hops = depth[0, targets[i]] if i > starts[s] else -1
            for side in range(0 if i == starts[s] else 1, 2 if hops < 0 else 0):
                for q in range(size[side]):
                    depth[side, queue[side, q]] = -1
                centre = np.int64(targets[i] if side else x)
                queue[side, 0], depth[side, centre], shell[side], size[side] = centre, 0, 0, 1
                arcs[side] = indptr[centre + 1] - indptr[centre]
            while hops < 0:
                # The source's work is shared by all the targets that it has left.
                side = 1 if arcs[1] * (starts[s + 1] - i) < arcs[0] else 0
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
