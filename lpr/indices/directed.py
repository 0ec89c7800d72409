"""The directed indices, which count short patterns of links between x and y.

The examples are in a network of five citations: 0 → 1 → 2 ← 4 → 3 ← 0.
"""

from collections.abc import Sequence

from scipy import sparse

from lpr.compute import Floats, cached_on_owner
from lpr.data.network import Network
from lpr.indices.kernels.products import Sparse, as_arrays
from lpr.indices.pairs import Pairs, Term, one

ALONG, AGAINST = "→", "←"


def path(pairs: Pairs) -> Floats:
    """Two-step paths x → z → y: (A·A)[x, y].

    >>> path(citing(0, 2))
    array([1.])
    """
    return pattern(pairs, "→→")


def cocitation(pairs: Pairs) -> Floats:
    """Nodes that point to both, x ← z → y: (Aᵀ·A)[x, y]. Small 1973.

    >>> cocitation(citing(1, 3))
    array([1.])
    """
    return pattern(pairs, "←→")


def coupling(pairs: Pairs) -> Floats:
    """Nodes that both point to, x → z ← y: (A·Aᵀ)[x, y]. Kessler 1963.

    >>> coupling(citing(0, 4))
    array([1.])
    """
    return pattern(pairs, "→←")


def bifan(pairs: Pairs) -> Floats:
    """Those who point where x does point to y, x → a ← b → y: (A·Aᵀ·A)[x, y]. Zhang et al. 2013.

    >>> bifan(citing(4, 1))
    array([1.])
    """
    return pattern(pairs, "→←→")


def reciprocal(pairs: Pairs) -> Floats:
    """1 if y points to x: Aᵀ[x, y].

    >>> reciprocal(citing(1, 0))
    array([1.])
    """
    return pairs.original.linked(pairs.v, pairs.u) * 1.0


def pattern(pairs: Pairs, arrows: Sequence[str], toll: Term = one) -> Floats:
    """The walks from x to y whose two or three links point so, each weighing its tolls."""
    net, (*outward, last) = pairs.original, arrows
    # The last step is taken back from y, so its arrow is read the other way.
    back = _step(net, ALONG if last == AGAINST else AGAINST, one)
    return pairs.product(*(_step(net, arrow, toll) for arrow in outward), back)


@cached_on_owner
def _step(net: Network, arrow: str, toll: Term) -> Sparse:
    links = net if arrow == ALONG else net.reverse
    return as_arrays(links.adjacency @ sparse.diags_array(toll(net.undirected)))
