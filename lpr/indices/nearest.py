"""Item-based collaborative filtering: a source is offered what resembles its own targets."""

import numpy as np
from scipy import sparse

from lpr.compute import Floats, Ints
from lpr.data.network import Network
from lpr.data.space import TWO_MODE
from lpr.indices.kernels.products import as_arrays
from lpr.indices.kernels.reach import product_blocks
from lpr.indices.kernels.selection import top_k
from lpr.indices.pairs import Pairs
from lpr.indices.patterns import walk_sum
from lpr.parallel import each_in_threads

NEAREST = 30
CHUNK = 500  # targets that a thread takes at a time


def knn(pairs: Pairs) -> Floats:
    """Nearest neighbours: the sum of S[z, y] over x's targets z. After Deshpande and Karypis 2004.

    S holds the cosine of the sources of z and y, if y is among z's 30 most alike, over the
    geometric mean of the sums of its row and its column.

    >>> knn(citing(4, 1)).round(3)
    array([0.765])
    """
    return walk_sum(pairs, through_likes)


def through_likes(net: Network) -> list[sparse.csr_array]:
    """A step along a link, and then one to a like."""
    likes = _likes(net)
    if net.kind != TWO_MODE:
        return [net.adjacency, likes]
    # From the right side the walk runs backwards, through a second copy of the nodes.
    n, n_left, links, back = net.n_nodes, net.n_left, net.adjacency, likes.T.tocsr()[net.n_left :]
    second_copy = sparse.csr_array((back.data, back.indices + n, back.indptr), (n - n_left, 2 * n))
    forth = links[:n_left]
    forth.resize(n_left, 2 * n)
    return [sparse.vstack([forth, second_copy]), sparse.vstack([likes, links])]


def _likes(net: Network) -> sparse.csr_array:
    """Each target's row holds its nearest. One that is near to very many counts for less."""
    scale = np.maximum(net.in_degree, 1) ** -0.5
    steps = [as_arrays(each.adjacency, values=False) for each in (net.reverse, net)]
    targets, no_links = np.arange(net.n_left, net.n_nodes), net.without_links()
    chunks = np.split(targets, range(CHUNK, len(targets), CHUNK))

    def nearest(chunk: Ints) -> list[tuple]:
        blocks = product_blocks(
            steps, no_links, chunk, 0 * chunk + net.n_left, 0 * chunk + net.n_nodes
        )
        return [top_k(ends, v, shared * scale[v], NEAREST, 0.0) for _, ends, v, shared in blocks]

    found = [block for blocks in each_in_threads(nearest, chunks) for block in blocks]
    counts, v, values = map(np.concatenate, zip(*found, strict=True))
    indptr = np.r_[np.zeros(net.n_left + 1, int), counts.cumsum()].astype(np.int32)
    z = np.repeat(targets, counts)
    cosines = values * scale[z]
    cosines /= np.sqrt(np.bincount(z, cosines)[z] * np.bincount(v, cosines)[v])
    return sparse.csr_array((cosines, v.astype(np.int32), indptr), shape=net.adjacency.shape)
