"""The directed indices, which count short patterns of links between x and y.

The examples are in a network of five citations: 0 → 1 → 2 ← 4 → 3 ← 0.
"""

from lpr.compute import Floats
from lpr.indices.pairs import Pairs
from lpr.indices.patterns import Pattern, walk_sum

PATH, COCITATION, COUPLING, BIFAN = map(Pattern, ("→→", "←→", "→←", "→←→"))


def path(pairs: Pairs) -> Floats:
    """Two-step paths x → z → y: (A·A)[x, y].

    >>> path(citing(0, 2))
    array([1.])
    """
    return walk_sum(pairs, PATH)


def cocitation(pairs: Pairs) -> Floats:
    """Nodes that point to both, x ← z → y: (Aᵀ·A)[x, y]. Small 1973.

    >>> cocitation(citing(1, 3))
    array([1.])
    """
    return walk_sum(pairs, COCITATION)


def coupling(pairs: Pairs) -> Floats:
    """Nodes that both point to, x → z ← y: (A·Aᵀ)[x, y]. Kessler 1963.

    >>> coupling(citing(0, 4))
    array([1.])
    """
    return walk_sum(pairs, COUPLING)


def bifan(pairs: Pairs) -> Floats:
    """Those who point where x does point to y, x → a ← b → y: (A·Aᵀ·A)[x, y]. Zhang et al. 2013.

    >>> bifan(citing(4, 1))
    array([1.])
    """
    return walk_sum(pairs, BIFAN)


def reciprocal(pairs: Pairs) -> Floats:
    """1 if y points to x: Aᵀ[x, y].

    >>> reciprocal(citing(1, 0))
    array([1.])
    """
    return pairs.original.linked(pairs.v, pairs.u) * 1.0
