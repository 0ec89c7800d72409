"""The quasi-local indices, which count short walks. A walk may step back."""

import numpy as np

from lpr.compute import Floats
from lpr.data.network import Network
from lpr.indices.local import cn, inverse_degree, ra
from lpr.indices.pairs import Pairs
from lpr.indices.patterns import EITHER, Pattern, walk_sum


def inverse_root_degree(net: Network) -> Floats:
    return np.sqrt(inverse_degree(net))


PLAIN = Pattern(3 * EITHER)
L3, RANDOM = Pattern(3 * EITHER, inverse_root_degree), Pattern(3 * EITHER, inverse_degree)


def lp(pairs: Pairs) -> Floats:
    """Local path: (A² + 0.05·A³)[x, y]. Zhou, Lü and Zhang 2009.

    >>> lp(leaders)
    array([4.7])
    """
    return cn(pairs) + 0.05 * walk_sum(pairs, PLAIN)


def l3(pairs: Pairs) -> Floats:
    """Paths of length three: the sum over walks x-u-v-y of 1 / √(ku·kv). Kovács et al. 2019.

    >>> l3(leaders).round(3)
    array([2.335])
    """
    return walk_sum(pairs, L3)


def lrw(pairs: Pairs) -> Floats:
    """Local random walk: qx·P³[x, y] + qy·P³[y, x], with q = k / (2·links). Liu and Lü 2010.

    >>> lrw(leaders).round(4)
    array([0.0053])
    """
    # q cancels the first step's 1/k, which leaves two equal halves.
    return walk_sum(pairs, RANDOM) / max(pairs.net.n_links, 1)


def srw(pairs: Pairs) -> Floats:
    """Superposed random walk: the sum of lrw for walks of 1, 2 and 3 steps. Liu and Lü 2010.

    >>> srw(leaders).round(4)
    array([0.0168])
    """
    return (pairs.linked + ra(pairs)) / max(pairs.net.n_links, 1) + lrw(pairs)
