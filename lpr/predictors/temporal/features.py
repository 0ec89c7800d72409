"""What the snapshots say about a pair: each index on each of them, and the baselines' features."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lpr.compute import Bools, Floats, Ints, cached_on_owner
from lpr.data.events import Events, Snapshot
from lpr.data.labels import as_index, two_sides
from lpr.data.network import Network
from lpr.data.space import TWO_MODE
from lpr.errors import InputError, check_choice
from lpr.indices import INDICES, SEVENTEEN
from lpr.indices.pairs import Pairs
from lpr.predictors.node2vec import embedding
from lpr.predictors.questions import Queries

# For each snapshot: which rows have both their nodes in it, and those rows as pairs there.
Views = list[tuple[Bools, Pairs]]


def snapshot_features(
    snapshots: Sequence[Network], pairs: Any, features: Any = SEVENTEEN
) -> pd.DataFrame:
    """The rows that a classifier sees: each feature on each snapshot, and 0 where a node is absent.

    Parameters
    ----------
    snapshots : a list of networks, as `lpr.snapshots` gives
    pairs : pairs of labels
    features : names of indices; by default Kumar et al.'s 17

    Returns
    -------
    DataFrame
        A row for each pair, and the columns `cn_1`, `cn_2` and so on.

    Examples
    --------
    >>> early = lpr.snapshots(lpr.load_events("collegemsg-minutes"), 5)[:2]
    >>> lpr.snapshot_features(early, [(9, 32)], ["cn", "sp"])
       cn_1  cn_2  sp_1  sp_2
    0  32.0  14.0   1.0   1.0
    """
    names = feature_names(features)
    if not isinstance(snapshots, Sequence) or not all(isinstance(s, Network) for s in snapshots):
        raise InputError("snapshots must be a list of networks, as lpr.snapshots gives.")
    if not snapshots:
        raise InputError("There are no snapshots.")
    everyone = _everyone(snapshots)
    queries = Queries(everyone, *everyone.pair_positions(pairs))
    views = [queries.on(each, _members(each, everyone)) for each in snapshots]
    blocks = {name: _block(views, name, len(queries.u)) for name in names}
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
    return [queries.on(each, each.members) for each in queries.snapshots]


def _everyone(snapshots: Sequence[Network]) -> Events:
    """No events, on the nodes of all the snapshots and of the events that they were cut from."""
    kind, wholes = (
        snapshots[0].kind,
        [s.everyone if isinstance(s, Snapshot) else s for s in snapshots],
    )
    if any(each.kind != kind for each in snapshots):
        raise InputError("The snapshots must all be of one kind.")
    left, right = (
        as_index(side[0].append(side[1:]).unique())
        for side in ([each.left for each in wholes], [each.right for each in wholes])
    )
    nodes, n_left = (two_sides(left, right), len(left)) if kind == TWO_MODE else (left, 0)
    return Events(nodes, np.empty(0, int), np.empty(0, int), np.empty(0), kind=kind, n_left=n_left)


def _members(snapshot: Network, everyone: Events) -> Ints:
    left = everyone.left.get_indexer(snapshot.left)
    if snapshot.kind != TWO_MODE:
        return left
    return np.r_[left, everyone.n_left + everyone.right.get_indexer(snapshot.right)]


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
    for linked in _per_snapshot(
        views, size, lambda pairs: pairs.original.linked(pairs.u, pairs.v)
    ).T:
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
