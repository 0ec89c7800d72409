"""The PROXM baseline, which we take to be Soares and Prudêncio's (2013) event-based score.

The chapter does not define it, so the formula and its constants are inferred.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from lpr.compute import Floats, cached_on_owner
from lpr.data.events import Snapshot
from lpr.data.network import Network, from_links
from lpr.indices.neighbourhood import arc_sums
from lpr.indices.pairs import Pairs
from lpr.predictors.questions import Queries

LINKED, GONE, NEIGHBOURS = 1.0, -0.25, 0.05


def proxm(queries: Queries) -> Floats:
    """Rewards for a pair's link appearing, staying or going, and for those to common neighbours."""
    queries.require_window("proxm")
    u, v, total = queries.u, queries.v, np.zeros(len(queries.u))
    for k, (before, now) in enumerate(pairwise(queries.snapshots), 2):
        rewards = _rewards(now, before)
        around = arc_sums(Pairs(rewards, u, v), rewards.undirected.weights)
        total += np.log(k) * (rewards.weight(u, v) + NEIGHBOURS * around)
    return total


@cached_on_owner
def _rewards(now: Snapshot, before: Snapshot) -> Network:
    """The links of either window, each weighing its reward."""
    gone, current = (each.members[np.array(each.links())] for each in (before, now))
    is_current = np.repeat([0.0, 1.0], [gone.shape[1], current.shape[1]])
    u, v = np.hstack([gone, current])
    either = from_links(now.everyone.nodes, u, v, is_current, now.kind, now.everyone.n_left)
    return replace(either, weights=np.where(either.weights > 0, LINKED, GONE))
