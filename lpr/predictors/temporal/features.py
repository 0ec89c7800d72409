"""What the snapshots say about a pair: each index on each of them, and the baselines' features."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lpr.compute import Floats, Ints, cached_on_owner
from lpr.data.labels import as_index, pair_positions
from lpr.data.network import Network
from lpr.errors import InputError, check_choice
from lpr.indices import INDICES, SEVENTEEN
from lpr.indices.pairs import Pairs
from lpr.predictors.questions import Queries
from lpr.predictors.temporal.node2vec import embedding

# For each snapshot: which rows have both their nodes in it, and those rows as pairs there.
Views = list[tuple[Ints, Pairs]]


def snapshot_features(
    snapshots: Sequence[Network], pairs: Any, features: Any = SEVENTEEN
) -> pd.DataFrame:
    """The rows that a classifier sees: each feature on each snapshot, and 0 where a node is absent.

    >>> early = lpr.snapshots(lpr.load_events("collegemsg-minutes"), 5)[:2]
    >>> snapshot_features(early, [(9, 32)], ["cn", "sp"])
       cn_1  cn_2  sp_1  sp_2
    0  ...
    """
    names = feature_names(features)
    if not isinstance(snapshots, Sequence) or not all(isinstance(s, Network) for s in snapshots):
        raise InputError("snapshots must be a list of networks, as lpr.snapshots gives.")
    if not snapshots:
        raise InputError("There are no snapshots.")
    labels = [getattr(each, "everyone", each.nodes) for each in snapshots]
    everyone = as_index(labels[0].append(labels[1:]).unique())
    u, v = pair_positions(everyone, pairs)
    views = [
        _view(each, everyone.get_indexer(each.nodes), len(everyone), u, v) for each in snapshots
    ]
    blocks = {name: _block(views, name, len(u)) for name in names}
    columns = [f"{name}_{j + 1}" for name, block in blocks.items() for j in range(block.shape[1])]
    return pd.DataFrame(np.hstack(list(blocks.values())), columns=columns)


def feature_names(features: Any) -> tuple[str, ...]:
    names = (features,) if isinstance(features, str) else tuple(features)
    if not names:
        raise InputError("No feature was given.")
    for name in names:
        check_choice("feature", name, [*INDICES, *OTHER_FEATURES])
    return names


@cached_on_owner
def feature(queries: Queries, name: str) -> Floats:
    return _block(_views(queries), name, len(queries.u))


@cached_on_owner
def _views(queries: Queries) -> Views:
    n, u, v = queries.events.n_nodes, queries.u, queries.v
    return [_view(each, each.members, n, u, v) for each in queries.snapshots]


def _view(snapshot: Network, members: Ints, n: int, u: Ints, v: Ints) -> tuple[Ints, Pairs]:
    position = np.full(n, -1)
    position[members] = np.arange(len(members))
    rows = np.flatnonzero((position[u] >= 0) & (position[v] >= 0))
    return rows, Pairs(snapshot, position[u[rows]], position[v[rows]])


def _block(views: Views, name: str, size: int) -> Floats:
    if name in OTHER_FEATURES:
        return OTHER_FEATURES[name](views, size)
    return _per_snapshot(views, size, INDICES[name].formula)


def _per_snapshot(views: Views, size: int, formula: Callable[[Pairs], Any]) -> Floats:
    block = np.zeros((size, len(views)))
    for j, (rows, pairs) in enumerate(views):
        block[rows, j] = formula(pairs)
    return block


def weak_estimator(views: Views, size: int) -> Floats:
    """Chiu and Zhan's (2018) running estimate that the pair is *not* linked, with λ = 0.5."""
    p = np.full(size, 0.5)
    for linked in _per_snapshot(views, size, lambda pairs: pairs.linked).T:
        p = np.where(linked, 0.5 * p, 1 - 0.5 * (1 - p))
    return p[:, None]


def hadamard_products(views: Views, size: int) -> Floats:
    """The product of the two ends' node2vec vectors, in each snapshot's own embedding."""
    blocks = []
    for rows, pairs in views:
        vectors = embedding(pairs.net)
        blocks.append(np.zeros((size, vectors.shape[1]), np.float32))
        blocks[-1][rows] = vectors[pairs.u] * vectors[pairs.v]
    return np.hstack(blocks)


OTHER_FEATURES = {"weak-estimator": weak_estimator, "node2vec": hadamard_products}
