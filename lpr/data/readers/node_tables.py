"""What `nodes=` gives for one set of nodes, as a table indexed by label."""

import os
import re
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lpr.data.catalog import ATTRIBUTES, catalog, fetch
from lpr.data.labels import TEXT
from lpr.data.readers import formats
from lpr.data.readers.attributes import is_id, is_sparse, sparse_table
from lpr.data.readers.cells import split_text
from lpr.data.readers.files import decode, naming, unpack
from lpr.data.readers.node_files import as_values, read_words
from lpr.data.readers.sources import existing_file
from lpr.data.readers.values import as_seen
from lpr.errors import InputError

WHOLE_NUMBER = re.compile(r"0*(\d+)(\.0*)?")
COLUMNS_TRIED = 20  # besides those with a name like id, as a table may have thousands


def node_table(given: Any, labels: pd.Index, encoding: str) -> pd.DataFrame:
    """`labels` are the network's, which help to find the column that holds them."""
    if isinstance(given, str) and given in catalog().index:
        if catalog().kind[given] != ATTRIBUTES:
            raise InputError(f"{given} is a network, and nodes= takes a table of attributes.")
        given = fetch(given)
    if isinstance(given, str | os.PathLike):
        with naming(path := existing_file(given)):
            return _from_file(*unpack(path), labels, encoding)
    if isinstance(given, pd.Series | pd.DataFrame):
        return _from_frame(pd.DataFrame(given), labels)
    if sparse.issparse(given) or isinstance(given, np.ndarray):
        return _from_matrix(given, labels)
    raise InputError(
        f"nodes= takes a DataFrame, a path or a matrix, not a {type(given).__name__}. "
        "Only a two-mode network takes a pair of them."
    )


def spelled(label: Any) -> str:
    """One spelling for 7, "7", 7.0 and "007", as tools turn each into the others."""
    word = as_seen(str(label))
    return number[1] if (number := WHOLE_NUMBER.fullmatch(word)) else word


def _from_matrix(matrix: Any, labels: pd.Index) -> pd.DataFrame:
    matrix = matrix.reshape(-1, 1) if matrix.ndim == 1 else matrix
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise InputError("A matrix for nodes= has rows of numbers. Give others as a DataFrame.")
    height = matrix.shape[0]
    in_order = labels.dtype.kind not in "iu" or labels.is_monotonic_increasing
    if _are_row_numbers(labels, height):
        labels = pd.RangeIndex(height)
    elif height != len(labels) or not in_order:
        raise InputError(
            f"Cannot tell which of the {len(labels):,} nodes each of the matrix's {height:,} rows "
            "is. Give nodes= a DataFrame indexed by label, as in pandas.DataFrame(matrix, "
            "index=labels) or pandas.DataFrame.sparse.from_spmatrix(matrix, index=labels)."
        )
    table = sparse_table(matrix) if sparse.issparse(matrix) else pd.DataFrame(np.asarray(matrix))
    return table.set_axis(labels)


def _are_row_numbers(labels: pd.Index, height: int) -> bool:
    """Without a node 0, the rows might as well count from 1."""
    return labels.dtype.kind in "iu" and labels.min() == 0 and labels.max() < height


def _from_frame(table: pd.DataFrame, labels: pd.Index) -> pd.DataFrame:
    if table.index.name is not None or not table.index.equals(pd.RangeIndex(len(table))):
        return table.set_axis(table.index.to_flat_index())
    if not table.columns.is_unique:
        raise InputError("Two columns of nodes= have the same name. Rename one.")
    name = _label_column(table, labels, _are_row_numbers(labels, len(table)))
    return table if name is None else table.set_index([name])


def _from_file(name: str, data: bytes, labels: pd.Index, encoding: str) -> pd.DataFrame:
    if name.endswith(".npz"):
        return _from_matrix(formats.npz_matrix(data), labels)
    if name.endswith(".xlsx"):
        words = read_words(formats.read_sheet(data, ("vertices", "nodes")))
    else:
        words = read_words(split_text(decode(data, encoding)))
    listed = words.pop(column := _label_column(words, labels, False))
    if spelled(column) in set(map(spelled, labels)) - set(map(spelled, listed)):
        raise InputError(f"Its first row is the node {column!r}. Add a header above it.")
    for line in listed.index[listed == ""][:1]:
        raise InputError(f"line {line}: the label is missing.")
    values = {name: as_values(each) for name, each in words.items()}
    return pd.DataFrame(values, words.index).set_axis(pd.Index(listed, dtype=TEXT))


def _label_column(table: pd.DataFrame, labels: pd.Index, may_be_index: bool) -> Any:
    """The name of the column that evidently holds the labels, or None for the row numbers."""
    known, dense = set(map(spelled, labels)), table.loc[:, ~is_sparse(table)]
    tried: dict[Any, pd.Series] = {None: table.index.to_series()} if may_be_index else {}
    for j, (name, column) in enumerate(dense.items()):
        tried |= {name: column} if j < COLUMNS_TRIED or is_id(column) else {}
    words = {name: [spelled(cell) for cell in column.array] for name, column in tried.items()}
    claims = {name: _claim(tried[name], words[name], known) for name in tried}
    best = [name for name, claim in claims.items() if claim and claim == max(claims.values())]
    if best and all(words[name] == words[best[0]] for name in best):
        return best[-1]
    names = [name for name in best if name is not None] or [*table.columns, "name"]
    cause = "Several columns may hold" if best else "No column evidently holds"
    raise InputError(
        f"{cause} the nodes' labels, such as {labels[:3].tolist()}. Give nodes= a DataFrame "
        f"indexed by label, as in table.set_index({names[0]!r})"
        + (
            ", or table.rename_axis('node') if its row numbers are the labels."
            if None in best
            else "."
        )
    )


def _claim(column: pd.Series, words: list[str], known: set[str]) -> tuple:
    """How strongly a column suggests that it holds the labels. It is () if it does not."""
    hits, is_unique = known.intersection(words), len(set(words)) == len(words)
    is_named = (
        column.name is not None and is_id(column) and "unnamed" not in str(column.name).lower()
    )
    # Any column of small numbers has some that are labels too.
    is_telling = not all(map(str.isdecimal, hits)) or (is_unique and len(hits) > len(known) / 2)
    return (is_named, is_unique, len(hits)) if hits and (is_named or is_telling) else ()
