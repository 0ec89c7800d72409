"""The quasi-local indices, which count short walks. A walk may step back."""

import numpy as np

from lpr.compute import Floats
from lpr.data.network import Network
from lpr.indices.local import cn, inverse_degree, ra
from lpr.indices.pairs import Pairs, Term, one


def lp(pairs: Pairs) -> Floats:
    """Local path: (A² + 0.05·A³)[x, y]. Zhou, Lü and Zhang 2009.

    >>> lp(leaders)
    array([4.7])
    """
    return cn(pairs) + 0.05 * three_steps(pairs, one)


def l3(pairs: Pairs) -> Floats:
    """Paths of length three: the sum over walks x-u-v-y of 1 / √(ku·kv). Kovács et al. 2019.

    >>> l3(leaders).round(3)
    array([2.335])
    """
    return three_steps(pairs, inverse_root_degree)


def lrw(pairs: Pairs) -> Floats:
    """Local random walk: qx·P³[x, y] + qy·P³[y, x], with q = k / (2·links). Liu and Lü 2010.

    >>> lrw(leaders).round(4)
    array([0.0053])
    """
    # q cancels the first step's 1/k, which leaves two equal halves.
    return three_steps(pairs, inverse_degree) / max(pairs.net.n_links, 1)


def srw(pairs: Pairs) -> Floats:
    """Superposed random walk: the sum of lrw for walks of 1, 2 and 3 steps. Liu and Lü 2010.

    >>> srw(leaders).round(4)
    array([0.0168])
    """
    return (pairs.linked + ra(pairs)) / max(pairs.net.n_links, 1) + lrw(pairs)


def inverse_root_degree(net: Network) -> Floats:
    return np.sqrt(inverse_degree(net))


def three_steps(pairs: Pairs, toll: Term) -> Floats:
    return pairs.walk_sums((toll,), range(3, 4))[0, 0]
