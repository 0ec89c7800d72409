"""The stack's families of features, and the networks that each suits."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lpr.data.network import Network
from lpr.data.space import DIRECTED, TWO_MODE
from lpr.indices.pairs import Pairs
from lpr.predictors.stack import likeness, links, topology
from lpr.predictors.stack.columns import Columns

MOST_GRAM_NODES = 6000


class Family(NamedTuple):
    columns: Callable[[Pairs], Columns]
    suits: Callable[[Network], bool]


def _always(net: Network) -> bool:
    return True


def _is_moderate(net: Network) -> bool:
    return net.n_links <= 500_000


def affords_walks(net: Network) -> bool:
    """Three steps are the shortest way across the sides, so a two-mode network pays more."""
    work = int(np.sum(net.degree**2))
    return work <= 2 * 10**10 if net.kind == TWO_MODE else work <= 10**9 and _is_moderate(net)


def _affords_inverses(net: Network) -> bool:
    return net.n_nodes * net.n_links <= 150_000_000  # a long walk reaches every link from each node


def _affords_ease(net: Network) -> bool:
    return _affords_inverses(net) and len(net.right) <= MOST_GRAM_NODES


def _is_weighted(net: Network) -> bool:
    return bool(np.ptp(net.weights) > 0) and affords_walks(net)


FAMILIES = {
    "local": Family(topology.local, lambda net: net.kind != TWO_MODE),
    "ends": Family(topology.ends, _always),
    "component": Family(topology.component, _always),
    "spectrum": Family(topology.spectrum, _is_moderate),
    "distance": Family(topology.distance, _is_moderate),
    "short walks": Family(topology.short_walks, affords_walks),
    "long walks": Family(topology.long_walks, _affords_inverses),
    "diffusion": Family(topology.diffusion, _affords_inverses),
    "ease": Family(topology.ease, _affords_ease),
    "direction": Family(links.direction, lambda net: net.kind == DIRECTED),
    "directed walks": Family(
        links.directed_walks, lambda net: net.kind == DIRECTED and affords_walks(net)
    ),
    "sides": Family(links.sides, lambda net: net.kind == TWO_MODE),
    "sided walks": Family(
        links.sided_walks, lambda net: net.kind == TWO_MODE and affords_walks(net)
    ),
    "weights": Family(links.weights, _is_weighted),
    "attributes": Family(likeness.attributes, lambda net: net.node_data is not None),
}


def suitable(net: Network) -> tuple[str, ...]:
    return tuple(name for name, family in FAMILIES.items() if family.suits(net))
