"""The global indices that invert the Laplacian L. Each network is factorised once per matrix."""

import numpy as np
from scipy import sparse

from lpr.compute import Floats, cached_on_owner
from lpr.data.network import Network
from lpr.indices.distance import components, connected
from lpr.indices.inverse import Inverse
from lpr.indices.pairs import Pairs, degree


def cosp(pairs: Pairs) -> Floats:
    """Cosine in L⁺: L⁺xy / √(L⁺xx·L⁺yy), and −1 across components. Fouss et al. 2007.

    >>> cosp(leaders).round(3)
    array([-0.368])
    """
    xy, xx, yy = entries(pairs, GROUNDED)
    # L⁺ is the grounded inverse, less its row and column means within each component.
    mean, overall = _means(pairs.net)
    x, y, both = mean[pairs.u], mean[pairs.v], overall[pairs.u]
    lengths = np.sqrt(np.abs((xx - 2 * x + both) * (yy - 2 * y + both)))
    out = np.full(len(pairs), -1.0)
    return np.divide(xy - (x + y) + both, lengths, out=out, where=connected(pairs))


def act(pairs: Pairs) -> Floats:
    """Commute time: 1 / (L⁺xx + L⁺yy − 2·L⁺xy), and 0 across components. Fouss et al. 2007.

    >>> act(leaders).round(3)
    array([3.94])
    """
    xy, xx, yy = entries(pairs, GROUNDED)
    return np.divide(1, xx + yy - 2 * xy, out=np.zeros(len(pairs)), where=connected(pairs))


def mfi(pairs: Pairs) -> Floats:
    """Matrix forest: (I + L)⁻¹[x, y]. Chebotarev and Shamis 1997.

    >>> mfi(leaders).round(4)
    array([0.0169])
    """
    return inverse(pairs.net, FOREST).entries(pairs)


# (a, b) stands for the matrix L + a·I + b·D, where D holds the degrees.
GROUNDED, FOREST = (0.0, 0.0), (1.0, 0.0)


@cached_on_owner
def inverse(net: Network, shift: tuple[float, float]) -> Inverse:
    diagonal = shift[0] + (1 + shift[1]) * degree(net)
    if shift[0] == 0:
        diagonal[net.degree == 0] = 1
    if shift == GROUNDED:
        # L is singular until one node of each component, here its hub, is tied to the ground.
        by_degree = np.argsort(-net.degree, kind="stable")
        diagonal[by_degree[np.unique(components(net)[by_degree], return_index=True)[1]]] += 1
    return Inverse(sparse.diags_array(diagonal) - net.adjacency)


@cached_on_owner
def entries(pairs: Pairs, shift: tuple[float, float]) -> tuple[Floats, Floats, Floats]:
    """The inverse at (x, y), (x, x) and (y, y)."""
    matrix = inverse(pairs.net, shift)
    xx, yy = matrix.diagonal(pairs)
    return matrix.entries(pairs), xx, yy


@cached_on_owner
def _means(net: Network) -> tuple[Floats, Floats]:
    """For each node, the mean of its row of the grounded inverse, and of its component's block."""
    part = components(net)
    size = np.bincount(part)
    mean = inverse(net, GROUNDED).row_sums() / size[part]
    return mean, (np.bincount(part, mean) / size)[part]
