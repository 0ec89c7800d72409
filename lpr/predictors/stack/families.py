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
    meaning: str  # as `explain` calls it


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


def _is_directed(net: Network) -> bool:
    return net.kind == DIRECTED


def _is_two_mode(net: Network) -> bool:
    return net.kind == TWO_MODE


FAMILIES = {
    "local": Family(topology.local, lambda net: not _is_two_mode(net), "shared neighbours"),
    "ends": Family(topology.ends, _always, "each end's degree and surroundings"),
    "component": Family(topology.component, _always, "components"),
    "spectrum": Family(topology.spectrum, _is_moderate, "communities in the spectrum"),
    "distance": Family(topology.distance, _is_moderate, "distance"),
    "short walks": Family(topology.short_walks, affords_walks, "walks of three steps"),
    "long walks": Family(topology.long_walks, _affords_inverses, "longer walks"),
    "diffusion": Family(topology.diffusion, _affords_inverses, "diffusion"),
    "ease": Family(topology.ease, _affords_ease, "regression on other links (ease)"),
    "direction": Family(links.direction, _is_directed, "direction"),
    "directed walks": Family(
        links.directed_walks, lambda net: _is_directed(net) and affords_walks(net), "directed walks"
    ),
    "sides": Family(links.sides, _is_two_mode, "communities across the sides"),
    "sided walks": Family(
        links.sided_walks,
        lambda net: _is_two_mode(net) and affords_walks(net),
        "walks across the sides",
    ),
    "weights": Family(links.weights, _is_weighted, "weights"),
    "attributes": Family(likeness.attributes, lambda net: net.node_data is not None, "attributes"),
}


def suitable(net: Network) -> tuple[str, ...]:
    return tuple(name for name, family in FAMILIES.items() if family.suits(net))
