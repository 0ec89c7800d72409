"""The indices that read the weights w of the links to the common neighbours Z.

A node's strength s is the sum of its links' weights.
"""

import numpy as np

from lpr.compute import Floats, cached_on_owner
from lpr.data.network import Network
from lpr.errors import InputError
from lpr.indices.local import cn
from lpr.indices.neighbourhood import arc_sums
from lpr.indices.pairs import Pairs


def wcn(pairs: Pairs) -> Floats:
    """Weighted common neighbours: the sum over Z of wxz + wzy. Lü and Zhou 2010.

    >>> wcn(leaders)
    array([21.])
    """
    return arc_sums(pairs, pairs.net.weights)


def waa(pairs: Pairs) -> Floats:
    """Weighted Adamic-Adar: the sum over Z of (wxz + wzy) / ln(1 + sz). Lü and Zhou 2010.

    >>> waa(leaders).round(3)
    array([7.767])
    """
    _check_not_negative(pairs.net, "waa")
    return arc_sums(pairs, _over_strength(pairs.net, np.log1p))


def wra(pairs: Pairs) -> Floats:
    """Weighted resource allocation: the sum over Z of (wxz + wzy) / sz. Lü and Zhou 2010.

    >>> wra(leaders).round(3)
    array([1.592])
    """
    _check_not_negative(pairs.net, "wra")
    return arc_sums(pairs, _over_strength(pairs.net, np.abs))


def pwaf(pairs: Pairs) -> Floats:
    """Path weight aggregation: 1 if linked, else min(1, SOP / (10·√(2·CN))). Kumar et al. 2022.

    SOP sums the weights of the links x-z and z-y over Z. This is the chapter's Algorithm 2.

    >>> pwaf(leaders).round(3)
    array([0.742])
    """
    _check_not_negative(pairs.net, "pwaf")
    per_path = wcn(pairs) / (10 * np.sqrt(2 * np.maximum(cn(pairs), 1)))
    return np.where(pairs.linked, 1.0, np.minimum(per_path, 1))


@cached_on_owner
def _over_strength(net: Network, measure: np.ufunc) -> Floats:
    """Each arc's weight, over a measure of the strength of the node that it leads to."""
    size = measure(np.bincount(net.indices, net.weights, net.n_nodes))[net.indices]
    return np.divide(net.weights, size, out=np.zeros(len(size)), where=size > 0)


def _check_not_negative(net: Network, name: str) -> None:
    if (lightest := _lightest(net)) < 0:
        raise InputError(f"{name} needs weights of 0 or more, and {net.name} has {lightest:g}.")


@cached_on_owner
def _lightest(net: Network) -> float:
    return float(net.weights.min(initial=0))
