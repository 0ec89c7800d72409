"""The local indices. Z is a pair's common neighbours, CN their number and k a degree.

The examples score the two leaders of the karate club, who have 16 and 17 friends and share 4.
"""

import numpy as np

from lpr.compute import Floats, cached_on_owner
from lpr.data.network import Network
from lpr.data.space import DIRECTED
from lpr.indices.pairs import Pairs, degree, one


def inverse_degree(net: Network) -> Floats:
    return 1 / np.maximum(degree(net), 1)


def inverse_log_degree(net: Network) -> Floats:
    return 1 / np.log(np.maximum(degree(net), 2))  # a common neighbour has two links or more


def cn(pairs: Pairs) -> Floats:
    """Common neighbours: CN. Lorrain and White 1971.

    >>> cn(leaders)
    array([4.])
    """
    return pairs.common_sum(one)


def _cn_over(pairs: Pairs, size: Floats) -> Floats:
    """CN / size, written over `size`. A size below 1 means that CN is 0, and 0/0 is 0."""
    return np.divide(cn(pairs), np.maximum(size, 1, out=size), out=size)


@cached_on_owner
def salton(pairs: Pairs) -> Floats:
    """Cosine similarity: CN / √(kx·ky). Salton and McGill 1983.

    >>> salton(leaders).round(3)
    array([0.243])
    """
    return _cn_over(pairs, np.sqrt(pairs.ku * pairs.kv))


@cached_on_owner
def jaccard(pairs: Pairs) -> Floats:
    """Shared part of all their neighbours: CN / (kx + ky − CN). Jaccard 1901.

    >>> jaccard(leaders) * 29
    array([4.])
    """
    return _cn_over(pairs, pairs.ku + pairs.kv - cn(pairs))


@cached_on_owner
def sorensen(pairs: Pairs) -> Floats:
    """Overlap against the mean degree: 2·CN / (kx + ky). Sørensen 1948.

    >>> sorensen(leaders) * 33
    array([8.])
    """
    return _cn_over(pairs, (pairs.ku + pairs.kv) * 0.5)


@cached_on_owner
def hpi(pairs: Pairs) -> Floats:
    """Hub promoted: CN / min(kx, ky). Ravasz et al. 2002.

    >>> hpi(leaders)
    array([0.25])
    """
    return _cn_over(pairs, np.minimum(pairs.ku, pairs.kv))


@cached_on_owner
def hdi(pairs: Pairs) -> Floats:
    """Hub depressed: CN / max(kx, ky). Zhou, Lü and Zhang 2009.

    >>> hdi(leaders) * 17
    array([4.])
    """
    return _cn_over(pairs, np.maximum(pairs.ku, pairs.kv))


@cached_on_owner
def lhn(pairs: Pairs) -> Floats:
    """Overlap against chance: CN / (kx·ky). Leicht, Holme and Newman 2006.

    >>> lhn(leaders) * 272
    array([4.])
    """
    return _cn_over(pairs, pairs.ku * pairs.kv)


def aa(pairs: Pairs) -> Floats:
    """Adamic-Adar: the sum over Z of 1 / ln kz. Adamic and Adar 2003.

    >>> aa(leaders).round(3)
    array([2.711])
    """
    return pairs.common_sum(inverse_log_degree)


def ra(pairs: Pairs) -> Floats:
    """Resource allocation: the sum over Z of 1 / kz. Zhou, Lü and Zhang 2009.

    >>> ra(leaders)
    array([0.9])
    """
    return pairs.common_sum(inverse_degree)


def pa(pairs: Pairs) -> Floats:
    """Preferential attachment: kx·ky. Barabási and Albert 1999.

    In a directed network, it is x's links out times y's links in.

    >>> pa(leaders)
    array([272.])
    """
    if pairs.original.kind == DIRECTED:
        return pairs.original.out_degree[pairs.u] * pairs.original.in_degree[pairs.v] * 1.0
    return pairs.ku * pairs.kv
