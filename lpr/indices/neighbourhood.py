"""The indices that look at the links around the common neighbours Z.

C(z) is z's clustering coefficient, and CN(x, z) counts the common neighbours of x and z.
"""

import numpy as np

from lpr.compute import Floats, Ints, cached_on_owner, kernel, read_only
from lpr.data.network import Network
from lpr.indices.kernels.traversals import Groups
from lpr.indices.local import cn
from lpr.indices.pairs import Pairs


@cached_on_owner
def triangles(net: Network) -> Floats:
    """CN(x, z) for each arc x → z."""
    return cn(Pairs(net, *net.arcs()))


@cached_on_owner
def clustering(net: Network) -> Floats:
    """Each node's clustering coefficient, by position. Direction is ignored.

    Parameters
    ----------
    net : Network

    Returns
    -------
    array of float
        The share of a node's pairs of neighbours that are linked.

    Examples
    --------
    >>> lpr.clustering(lpr.load("karate"))[:3].round(2)
    array([0.15, 0.33, 0.24])
    """
    net = net.undirected
    closed = np.bincount(net.indices, triangles(net), net.n_nodes)
    return read_only(closed / np.maximum(net.degree * (net.degree - 1), 1))


@cached_on_owner
def _clustering_around(net: Network) -> Floats:
    return cclp(Pairs(net, *net.arcs()))


@cached_on_owner
def _link_clustering(net: Network) -> Floats:
    return triangles(net) * (clustering(net) / np.maximum(net.degree - 1, 1))[net.indices]


def cclp(pairs: Pairs) -> Floats:
    """Clustering of the common neighbours: the sum over Z of C(z). Wu et al. 2016.

    >>> cclp(leaders).round(3)
    array([1.633])
    """
    return pairs.common_sum(clustering)


def cclp2(pairs: Pairs) -> Floats:
    """Level-2 clustering: the sum over Z of cclp(x, z) + cclp(y, z). After Kumar et al. 2019.

    >>> cclp2(leaders).round(1)
    array([3.])
    """
    return arc_sums(pairs, _clustering_around(pairs.net))


def nlc(pairs: Pairs) -> Floats:
    """Node and link clustering: the sum over Z of C(z)·(CN(x, z) + CN(y, z)) / (kz − 1).

    Wu et al. 2016.

    >>> nlc(leaders).round(3)
    array([1.072])
    """
    return arc_sums(pairs, _link_clustering(pairs.net))


def arc_sums(pairs: Pairs, values: Floats) -> Floats:
    """For each pair, the sum over Z of the values on the arcs x → z and y → z."""
    out = np.zeros(len(pairs))
    pairs.traverse(_arc_sums, pairs.net.indptr, pairs.net.indices, read_only(values), out)
    return out


@kernel
def _arc_sums(groups: Groups, indptr: Ints, indices: Ints, values: Floats, out: Floats) -> None:
    sources, starts, targets, rows = groups
    arc_to = np.zeros(len(indptr) - 1, np.uint32)  # plus one, so that 0 is no arc
    for s, x in enumerate(sources):
        for e in range(indptr[x], indptr[x + 1]):
            arc_to[indices[e]] = e + 1
        for i in range(starts[s], starts[s + 1]):
            for e in range(indptr[targets[i]], indptr[targets[i] + 1]):
                if arc_to[indices[e]]:
                    out[rows[i]] += values[arc_to[indices[e]] - 1] + values[e]
        for e in range(indptr[x], indptr[x + 1]):
            arc_to[indices[e]] = 0
