"""The PROXM baseline, which we take to be Soares and Prudêncio's (2013) event-based score.

The chapter does not define it, so the formula and its constants are inferred.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from lpr.compute import Floats
from lpr.data.network import from_links
from lpr.indices.neighbourhood import arc_sums
from lpr.indices.pairs import Pairs
from lpr.predictors.questions import Queries

LINKED, GONE, NEIGHBOURS = 1.0, -0.25, 0.05


def proxm(queries: Queries) -> Floats:
    """Rewards for a pair's link appearing, staying or going, and for those to common neighbours."""
    queries.require_window("proxm")
    u, v, total = queries.u, queries.v, np.zeros(len(queries.u))
    for k, windows in enumerate(pairwise(queries.snapshots), 2):
        before, now = (each.members[np.array(each.links())] for each in windows)
        is_current = np.repeat([0.0, 1.0], [before.shape[1], now.shape[1]])
        first, second = np.hstack([before, now])
        either = from_links(queries.events.nodes, first, second, is_current)
        either = replace(either, weights=np.where(either.weights > 0, LINKED, GONE))
        around = arc_sums(Pairs(either, u, v), either.weights)
        total += np.log(k) * (either.weight(u, v) + NEIGHBOURS * around)
    return total
