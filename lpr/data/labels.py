"""From the user's node labels to positions 0..n-1."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from lpr.compute import Ints
from lpr.errors import InputError, unknown

PLAIN_INTEGER = r"0|-?[1-9][0-9]*"


def as_index(labels: Iterable[Any]) -> pd.Index:
    """Labels as an index. 0..n-1 becomes a range, which makes look-up free."""
    index = pd.Index(labels, tupleize_cols=False)
    if index.dtype.kind == "f" and not hasattr(labels, "dtype"):
        index = pd.Index(labels, dtype=object)  # or 1 beside 2.5 would come back as 1.0
    if index.dtype.kind in "iu" and np.array_equal(index, np.arange(len(index))):
        return pd.RangeIndex(len(index))
    return index


def labels_from_text(words: Sequence[str] | pd.Index) -> pd.Index:
    """A file's labels: integers if every one is a plain integer (so not 007), else the text."""
    text = pd.Index(words, dtype="str")
    if len(text) and text.str.fullmatch(PLAIN_INTEGER).all() and text.str.len().max() < 100:
        return as_index([int(word) for word in text.tolist()])
    return text


def positions(nodes: pd.Index, labels: np.ndarray) -> Ints:
    """Where each label is among `nodes`."""
    if len(labels) == 0:
        return np.empty(0, np.int64)
    is_position = isinstance(nodes, pd.RangeIndex) and labels.dtype == np.int64
    if is_position and labels.view(np.uint64).max() < len(nodes):  # negatives wrap round to huge
        return labels
    try:
        found = nodes.get_indexer(pd.Index(labels, dtype=labels.dtype, tupleize_cols=False))
    except TypeError as error:
        raise InputError(f"A node label must be hashable: {error}.") from None
    if found.min() < 0:
        raise unknown("node", labels[found < 0][:1].tolist()[0], nodes)
    return found


def node_positions(nodes: pd.Index, chosen: Any) -> Ints:
    """The positions of one label or of several, without repeats. None chooses every node."""
    if chosen is None:
        return np.arange(len(nodes))
    is_one = isinstance(chosen, str) or not isinstance(chosen, Iterable)
    if is_one or (isinstance(chosen, tuple) and chosen in nodes):
        chosen = [chosen]
    return pd.unique(positions(nodes, np.fromiter(chosen, object)))


def pair_positions(nodes: pd.Index, pairs: Any) -> tuple[Ints, Ints]:
    """The positions of both ends of any iterable of pairs, as new arrays."""
    u, v = (positions(nodes, end) for end in _ends(pairs))
    if (same := u == v).any():
        label = nodes[u[same][:1]].tolist()[0]
        raise InputError(f"The pair ({label!r}, {label!r}) joins a node to itself.")
    return u, v


def labels_at(nodes: pd.Index, at: Ints) -> Any:
    """The labels at some positions, ready to be a column of a table."""
    return at if isinstance(nodes, pd.RangeIndex) else nodes.array.take(at)


def _ends(pairs: Any) -> list[np.ndarray]:
    if isinstance(pairs, pd.DataFrame) and {"u", "v"} <= set(pairs):
        pairs = pairs[["u", "v"]]
    if isinstance(pairs, pd.DataFrame) and pairs.shape[1] == 2:
        return [pairs.iloc[:, end].to_numpy(copy=True) for end in (0, 1)]
    if isinstance(pairs, np.ndarray) and pairs.shape[1:] == (2,):
        return list(np.array(pairs.T, object if pairs.dtype.kind in "US" else None, order="C"))
    listed = list(pairs) if isinstance(pairs, Iterable) else [pairs]
    for pair in listed:
        if isinstance(pair, str) or not hasattr(pair, "__len__") or len(pair) != 2:
            raise InputError(f"Give pairs of nodes, such as [('a', 'b')]. {pair!r} is not a pair.")
    return [
        np.fromiter((first for first, _ in listed), object, len(listed)),
        np.fromiter((second for _, second in listed), object, len(listed)),
    ]
