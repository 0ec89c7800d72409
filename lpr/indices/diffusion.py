"""The global indices that add up walks of every length. They follow direction."""

import numpy as np
from scipy import sparse

from lpr.compute import Floats, cached_on_owner
from lpr.data.network import Network
from lpr.data.space import DIRECTED
from lpr.indices import laplacian
from lpr.indices.inverse import Inverse
from lpr.indices.pairs import Pairs
from lpr.indices.solving import eigenpairs

RESTART = 0.15


def katz(pairs: Pairs) -> Floats:
    """Katz: the sum over l ≥ 1 of βˡ·Aˡ[x, y], with β = 0.5 / the largest eigenvalue. Katz 1953.

    >>> katz(leaders).round(4)
    array([0.0412])
    """
    return _katz_inverse(pairs.original).entries(pairs)


def ppr(pairs: Pairs) -> Floats:
    """Personalised PageRank: πx(y) + πy(x), restarting at 0.15. Liben-Nowell and Kleinberg 2007.

    In a directed network it is πx(y) alone, and a walk that is stuck restarts.

    >>> ppr(leaders).round(4)
    array([0.0994])
    """
    if pairs.original.kind == DIRECTED:
        visits = _directed_visits(pairs.original)
        return visits.entries(pairs) / visits.row_sums()[pairs.u]
    odds = RESTART / (1 - RESTART)  # πx(y) is odds · (L + odds·D)⁻¹[x, y] · ky
    return odds * laplacian.inverse(pairs.net, (0.0, odds)).entries(pairs) * (pairs.ku + pairs.kv)


@cached_on_owner
def _katz_inverse(net: Network) -> Inverse:
    # An acyclic network has no eigenvalue but 0, so β comes from the undirected view.
    beta = 0.5 / _largest_eigenvalue(net.undirected)
    return Inverse(sparse.eye_array(net.n_nodes) - beta * net.adjacency, net.kind != DIRECTED)


@cached_on_owner
def _directed_visits(net: Network) -> Inverse:
    step = sparse.diags_array((1 - RESTART) / np.maximum(net.out_degree, 1)) @ net.adjacency
    return Inverse(sparse.eye_array(net.n_nodes) - step, symmetric=False)


def _largest_eigenvalue(net: Network) -> float:
    return float(eigenpairs(net.adjacency, 1, which="LA", tol=1e-9)[0][0]) if net.n_links else 1.0
