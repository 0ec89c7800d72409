"""Adjacency and incidence matrices: arrays, DataFrames, and text with row and column names."""

import io
import re
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lpr.data.labels import as_index, two_sides
from lpr.data.limits import check_size
from lpr.data.readers.columns import role_of
from lpr.data.readers.evidence import names_two_kinds
from lpr.data.readers.layout import Layout
from lpr.data.readers.listing import LEFT, RIGHT, Listing
from lpr.data.readers.values import is_number, numbers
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
    if rows is None and not sparse.issparse(matrix):
        _refuse_list(np.asarray(matrix))
    matrix = sparse.csr_array(matrix.astype(float))
    matrix.sum_duplicates()
    if not keep_zeros:
        matrix.eliminate_zeros()
    rows = pd.RangeIndex(height) if rows is None else rows
    columns = pd.RangeIndex(width) if columns is None else columns
    for names in rows, columns:
        for label in names[names.duplicated()][:1].tolist():
            raise InputError(f"Two rows or two columns of the matrix are named {label!r}.")
    if (order := _same_nodes(rows, columns)) is not None:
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


def from_matrix_frame(frame: pd.DataFrame) -> Listing | None:
    """None, unless the table is evidently a matrix and not a list of links."""
    if frame.shape[1] > 2 and frame.index.equals(pd.RangeIndex(len(frame))):
        first = frame.iloc[:, 0]  # the row names, if pandas read them as a column
        is_square = list(map(str, first)) == list(map(str, frame.columns[1:]))
        if is_square or (first.dtype.kind == "O" and first.is_unique):
            if not is_square and _names_ends(frame.columns):
                return None
            return _frame(frame.iloc[:, 1:].set_axis(first), named_rows=False)
    has_names = frame.index.inferred_type == "string" and frame.index.is_unique
    return _frame(frame, has_names or bool(frame.columns.name and frame.index.name))


def read_text_matrix(text: str, layout: Layout) -> Listing | None:
    """None, unless the text is evidently a matrix with row and column names."""
    header, names, cells = layout.header, layout.sample[0], layout.sample.iloc[:, 1:]
    if header is None or len(header) < 3 or not names.is_unique:
        return None
    if not all(is_number(cell) for cell in pd.unique(cells.to_numpy().ravel()) if cell):
        return None
    if header[1 : len(names) + 1] != names.tolist():
        is_zero = cells.map(lambda cell: not cell.strip("0.,")).to_numpy(bool)
        has_corner = not header[0] and not any(map(is_number, names))
        is_sparse = _has_many_zeros(is_zero) and (len(header) > 4 or not is_number(names[0]))
        if _names_ends(header) or not (has_corner or is_sparse):
            return None
    separator = r"\s+" if layout.separator == " " else layout.separator
    try:
        table = pd.read_csv(
            io.StringIO(text),
            sep=separator,
            header=None,
            skiprows=layout.skipped,
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            names=range(len(header) + 1),
            index_col=False,
        )
    except ValueError as error:
        raise InputError(f"It does not read as a matrix: {str(error).strip()}") from None
    table.index = pd.RangeIndex(layout.skipped + 1, layout.skipped + 1 + len(table), name="line")
    table = table[(table != "").any(axis=1)]
    for line in table.index[(table[0] == "") | (table.pop(len(header)) != "")][:1]:
        raise InputError(f"line {line}: a row needs a name and at most {len(header) - 1} numbers.")
    rows, entries = pd.Index(table.pop(0).str.strip()), table.stack().droplevel(1)
    values = numbers(entries.mask(entries.isin(["", "NA"]), "0"), "entry").reshape(table.shape)
    return replace(from_matrix(values, rows, pd.Index(header[1:])), from_text=True)


def _frame(frame: pd.DataFrame, named_rows: bool) -> Listing | None:
    if any(dtype.kind not in "biuf" for dtype in frame.dtypes):
        return None
    rows, columns = as_index(frame.index.to_flat_index()), as_index(frame.columns.to_flat_index())
    is_square, is_bare = len(rows) == len(columns), isinstance(columns, pd.RangeIndex)
    is_adjacency = _same_nodes(rows, columns) is not None and not (is_bare and len(rows) <= 3)
    if not is_adjacency and _names_ends(columns):
        return None
    if not (is_adjacency or named_rows or len(columns) > 2):
        return None
    values = np.nan_to_num(frame.to_numpy(float, na_value=0.0), posinf=np.inf, neginf=-np.inf)
    is_symmetric = np.array_equal(values, values.T) and not values.diagonal().any()
    is_binary = len(rows) > 3 and np.isin(values, (0, 1)).all()
    if not (
        is_adjacency or named_rows or is_symmetric or is_binary or _has_many_zeros(values == 0)
    ):
        return None
    if is_square and not is_adjacency and not frame.index.name and isinstance(rows, pd.RangeIndex):
        rows = columns  # only the columns are named
    return from_matrix(values, rows, columns)


def _names_ends(header: Any) -> bool:
    """Does a header belong to a list of links?"""
    names = [str(name) for name in header]
    roles = {role_of(name) for name in names if len(name) > 1}
    is_pair = any(names_two_kinds(a, b) for a, b in pairwise(names[:4]))
    return is_pair or bool(roles & {"u", "v", "weight", "time"}) or names[:2] == ["u", "v"]


def _has_many_zeros(is_zero: np.ndarray) -> bool:
    """A list of links has few zeros, and hardly ever one at both ends."""
    if is_zero.shape[1] < 3 or len(is_zero) < 3:
        return False
    return bool(is_zero.mean() >= 0.4 and is_zero[:, :2].all(axis=1).mean() >= 0.1)


def _same_nodes(rows: pd.Index, columns: pd.Index) -> np.ndarray | None:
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


def _refuse_list(array: np.ndarray) -> None:
    """An array of pairs is rectangular too, and must not pass for a two-mode matrix."""
    pairs = array.T if len(array) == 2 else array
    if len(pairs) > 3 and pairs.shape[1] in (2, 3):
        ends = pairs[:, :2].astype(float)
        is_ids = (ends == np.abs(ends.round())).all() and ends.max() > 1
        if is_ids and np.mean((pairs == 0).sum(axis=1) > 1) < 0.2:
            raise InputError(
                f"This {array.shape} array may be a list of links or a two-mode matrix. Give a "
                "list as pandas.DataFrame(array), with a row for each link, and a matrix as "
                "scipy.sparse.csr_array(array)."
            )
