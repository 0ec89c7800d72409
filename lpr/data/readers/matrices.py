"""Adjacency and incidence matrices."""

import re
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lpr.data.labels import two_sides
from lpr.data.limits import check_size
from lpr.data.readers.listing import LEFT, RIGHT, Listing
from lpr.errors import InputError


def from_matrix(
    matrix: Any,
    rows: pd.Index | None = None,
    columns: pd.Index | None = None,
    keep_zeros: bool = False,
) -> Listing:
    """A nonzero entry is a link from its row to its column. Unnamed sides count from 0."""
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise InputError(
            f"A matrix has rows and columns of real numbers, and this is {matrix.shape} of "
            f"{matrix.dtype}. Give a list of links as a DataFrame."
        )
    height, width = matrix.shape
    check_size(height if height == width else height + width, "nodes")
    matrix = sparse.csr_array(matrix).astype(float)
    matrix.sum_duplicates()
    matrix.data[np.isnan(matrix.data)] = 0  # a gap
    if not keep_zeros:
        matrix.eliminate_zeros()
    rows = pd.RangeIndex(height) if rows is None else rows
    columns = pd.RangeIndex(width) if columns is None else columns
    for names in rows, columns:
        for label in names[names.duplicated()][:1].tolist():
            raise InputError(f"Two rows or two columns of the matrix are named {label!r}.")
    if (order := same_nodes(rows, columns)) is not None:
        entries = matrix[:, order].tocoo()
        mirrored = (entries != entries.T).nnz == 0
        links = rows, entries.row, entries.col, entries.data
        return Listing("matrix", *links, one_way=not mirrored, mirrored=mirrored)
    entries, sides = matrix.tocoo(), np.repeat([LEFT, RIGHT], matrix.shape)
    why = (
        "its rows and columns have different names"
        if height == width
        else "the matrix is not square"
    )
    links = two_sides(rows, columns), entries.row, height + entries.col, entries.data
    return Listing("matrix", *links, one_way=True, sides=sides, two_mode_because=why)


def same_nodes(rows: pd.Index, columns: pd.Index) -> np.ndarray | None:
    """The column of each row's node, if both name the same nodes."""
    if len(rows) != len(columns):
        return None
    if rows.equals(columns):
        return np.arange(len(rows))
    # R turns the column names "Bo Li" and "7" into "Bo.Li" and "X7".
    for spell in str, lambda name: re.sub(r"\W", ".", re.sub(r"^X(?=\d)", "", str(name))):
        first, second = rows.map(spell), columns.map(spell)
        if first.is_unique and set(first) == set(second):
            return second.get_indexer(first)
    return None


def refuse_list(array: np.ndarray) -> None:
    """An array of pairs is rectangular too, and must not pass for a two-mode matrix."""
    pairs = array.T if len(array) == 2 else array
    if array.shape[0] != array.shape[1] and len(pairs) > 2 and pairs.shape[1] in (2, 3):
        ends = pairs[:, :2].astype(float)
        is_ids = (ends == np.abs(ends.round())).all() and ends.max() > 1
        if is_ids and np.mean((pairs == 0).sum(axis=1) > 1) < 0.2:
            raise InputError(
                f"This {array.shape} array may be a list of links or a two-mode matrix. Give "
                "shape='list' if each row is a link, or shape='matrix'."
            )
