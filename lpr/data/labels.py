"""From the user's node labels to positions 0..n-1, and back."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lpr.compute import Ints
from lpr.data.space import TWO_MODE, Space
from lpr.errors import InputError, check_choice, unknown
from lpr.parallel import each_in_threads

PLAIN_INTEGER = r"(?:0|-?[1-9][0-9]*)"  # grouped, or pandas 2's fullmatch would take 007

# Arrow strings with NaN in the gaps, which is what "str" means from pandas 3 on.
try:
    TEXT = pd.StringDtype("pyarrow", na_value=np.nan)
except TypeError:  # pandas 2.2
    TEXT = pd.StringDtype("pyarrow_numpy")


class Labelled:
    """What networks and events share: nodes that are labels to the user and positions to the code.

    In a two-mode network the left nodes come first, and `nodes` can hold a label twice.
    """

    nodes: pd.Index
    kind: str
    n_left: int

    @property
    def n_nodes(self) -> int:
        return len(self.nodes)

    @property
    def space(self) -> Space:
        return Space(self.kind, self.n_nodes, self.n_left)

    @cached_property
    def left(self) -> pd.Index:
        """The labels that can come first in a pair: those of the left side, or else all."""
        return _own_type(self.nodes[: self.n_left]) if self.kind == TWO_MODE else self.nodes

    @cached_property
    def right(self) -> pd.Index:
        return _own_type(self.nodes[self.n_left :]) if self.kind == TWO_MODE else self.nodes

    def labels(self, at: Ints) -> Any:
        """The labels at some positions of one side, ready to be a column of a table."""
        if self.kind == TWO_MODE and len(at) and at.min() >= self.n_left:
            nodes, at = self.right, at - self.n_left
        else:
            is_left = self.kind == TWO_MODE and at.max(initial=0) < self.n_left
            nodes = self.left if is_left else self.nodes
        return at if isinstance(nodes, pd.RangeIndex) else nodes.array.take(at)

    def labelled(self, u: Ints, v: Ints) -> np.ndarray:
        """Pairs of positions as an array of pairs of labels, with the left one first."""
        ends = self.space.spelled(u, v) if self.kind == TWO_MODE else (u, v)
        first, second = (np.asarray(self.labels(np.asarray(end))) for end in ends)
        return np.column_stack(
            [first if first.dtype == second.dtype else first.astype(object), second]
        )

    def node_positions(self, chosen: Any, side: str = "left") -> Ints:
        """The positions of one label or of several, without repeats. None chooses all of a side."""
        check_choice("side", side, ("left", "right"))
        if side == "right" and self.kind != TWO_MODE:
            raise InputError(f"side='right' needs a two-mode network, and this is {self.kind}.")
        nodes, first = (self.left, 0) if side == "left" else (self.right, self.n_left)
        if chosen is None:
            return first + np.arange(len(nodes))
        is_one = isinstance(chosen, str) or not isinstance(chosen, Iterable)
        if is_one or (isinstance(chosen, tuple) and chosen in nodes):
            chosen = [chosen]
        what = f"{side} node" if self.kind == TWO_MODE else "node"
        return first + pd.unique(_positions(nodes, np.fromiter(chosen, object), what))

    def pair_positions(self, pairs: Any) -> tuple[Ints, Ints]:
        """The positions of both ends of any iterable of pairs, as new arrays."""
        first, second = _ends(pairs)
        if self.kind == TWO_MODE and not self.nodes.is_unique:
            u, v = (
                _positions(self.left, first, "left node"),
                _positions(self.right, second, "right node"),
            )
            return u, self.n_left + v
        is_long = self.nodes.dtype == TEXT and len(first) > 50_000
        u, v = each_in_threads(partial(_positions, self.nodes), (first, second), is_long)
        if not (holds := self.space.holds(u, v)).all():
            pair = tuple(self.nodes[np.r_[u[~holds][0], v[~holds][0]]].tolist())
            what = "two nodes of one side" if self.kind == TWO_MODE else "a node to itself"
            raise InputError(f"The pair {pair} joins {what}.")
        return self.space.spelled(u, v) if self.kind == TWO_MODE else (u, v)


def as_index(labels: Iterable[Any]) -> pd.Index:
    """Labels as an index. 0..n-1 becomes a range, which makes look-up free."""
    index = pd.Index(labels, tupleize_cols=False)
    if index.dtype.kind == "f" and not hasattr(labels, "dtype"):
        index = pd.Index(labels, dtype=object)  # or 1 beside 2.5 would come back as 1.0
    if index.dtype.kind in "iu" and np.array_equal(index, np.arange(len(index))):
        return pd.RangeIndex(len(index))
    return pd.Index(index.to_numpy()) if isinstance(index, pd.RangeIndex) else index


def two_sides(left: pd.Index, right: pd.Index) -> pd.Index:
    """The nodes of a two-mode network. The same label on both sides is two nodes."""
    if left.dtype != right.dtype:
        left, right = left.astype(object), right.astype(object)
    return as_index(pd.Index(np.r_[left, right], dtype=left.dtype, tupleize_cols=False))


def labels_from_text(words: Sequence[str] | pd.Index) -> pd.Index:
    """A file's labels: integers if every one is a plain integer (so not 007), else the text."""
    text = pd.Index(words, dtype=TEXT)
    if len(text) and text.str.fullmatch(PLAIN_INTEGER).all() and text.str.len().max() < 100:
        fits = text.str.len().max() < 19
        return as_index(text.astype(np.int64) if fits else [int(word) for word in text.tolist()])
    return text


def _positions(nodes: pd.Index, labels: Any, what: str = "node") -> Ints:
    """Where each label is among `nodes`."""
    if len(labels) == 0:
        return np.empty(0, np.int64)
    is_position = isinstance(nodes, pd.RangeIndex) and labels.dtype == np.int64
    if is_position and labels.view(np.uint64).max() < len(nodes):  # negatives wrap round to huge
        return labels
    if nodes.dtype == TEXT and labels.dtype.kind == "O" and len(labels) > len(nodes):
        # Arrow looks words up several times as fast as pandas
        with suppress(pa.ArrowException, UnicodeError):  # some label is no text
            words = pa.array(labels, pa.large_string())
            if (found := pc.index_in(words, pa.array(nodes))).null_count == 0:
                return np.array(found, np.int64)
    try:
        found = nodes.get_indexer(pd.Index(labels, dtype=labels.dtype, tupleize_cols=False))
    except TypeError as error:
        raise InputError(f"A node label must be hashable: {error}.") from None
    if found.min() < 0:
        raise unknown(what, labels[found < 0][:1].tolist()[0], nodes)
    return found


def _own_type(side: pd.Index) -> pd.Index:
    """One side's labels, as integers or text again if only the other side made them objects."""
    return as_index(side.tolist() if side.dtype == object else side)


def _ends(pairs: Any) -> list[Any]:
    if isinstance(pairs, pd.DataFrame) and {"u", "v"} <= set(pairs):
        pairs = pairs[["u", "v"]]
    if isinstance(pairs, pd.DataFrame) and pairs.shape[1] == 2:
        ends = pairs.iloc[:, 0], pairs.iloc[:, 1]
        return [end.array if end.dtype == TEXT else end.to_numpy(copy=True) for end in ends]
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
