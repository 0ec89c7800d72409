"""Is a table a list of links, a matrix or an adjacency list? That is told before anything else."""

from typing import Any

import numpy as np
import pandas as pd

from lpr.data.readers.matrices import same_nodes
from lpr.data.readers.names import named_ends, role_of
from lpr.data.readers.options import ADJACENCY_LIST, LIST, MATRIX, NAMED_MATRIX
from lpr.data.readers.table import QUOTE_IT, Table
from lpr.data.readers.values import GAPS, TRUTHS, is_number, is_value

WIDEST_LIST = 6  # columns of bare numbers, past which a list is no likelier than a matrix
MEANINGS = {
    LIST: "each row is a link",
    MATRIX: "a matrix whose every column holds entries",
    NAMED_MATRIX: "a matrix whose first column names its rows",
    ADJACENCY_LIST: "each row is a node and its neighbours",
}


def tell_shape(table: Table) -> str:
    """The shape that the evidence allows, or a question if it allows several."""
    possible = _of_matrix(table) or [LIST]
    if _may_list_neighbours(table):
        possible = [ADJACENCY_LIST, *possible]
    if len(possible) > 1:
        readings = {f"shape={shape!r}": MEANINGS[shape] for shape in possible}
        raise table.question(_doubt(table), readings)
    return possible[0]


def _of_matrix(table: Table) -> list[str]:
    """The possible shapes, if a matrix is among them."""
    header, words = table.header or [], table.sample
    if table.width < 3 or len(table) < 2:
        return []
    is_entry = _each(words, lambda word: is_number(word) or word in GAPS or word in TRUTHS)
    if not is_entry[:, 1:].all():  # a matrix may have a stray word, or a column of remarks
        is_zero = _each(words[:, 1:], lambda word: word != "" and _is_empty(word))
        is_doubtful = is_zero.mean() > 0.25 and is_entry[:, 1].mean() > 0.5 and table.width > 3
        return [NAMED_MATRIX, LIST] if is_doubtful and not is_list_header(header) else []
    if header and table.width == len(table) + 1 and (len(table) > 2 or not is_entry[0, 0]):
        row_names, column_names = pd.Index(table.column(0)), pd.Index(header[-len(table) :])
        if same_nodes(row_names, column_names) is not None:
            return [NAMED_MATRIX]
    if header and is_list_header(header):
        return []
    if (words[:, 0] == "").all():
        return [NAMED_MATRIX, LIST]
    return _of_numbers(table) if is_entry[:, 0].all() else _of_names_and_numbers(table)


def _of_names_and_numbers(table: Table) -> list[str]:
    """The first column names a matrix's rows, or a list's sources."""
    if not _can_name_rows(table):
        return []
    entries, is_wide = table.sample[:, 1:], table.width > 3
    is_empty = _each(entries, _is_empty)
    if _has_corner(table):
        return [NAMED_MATRIX]
    if _is_sparse(is_empty, entries):
        return [NAMED_MATRIX] if is_wide or is_empty[:, 0].mean() > 0.2 else [NAMED_MATRIX, LIST]
    return [NAMED_MATRIX, LIST] if table.header and is_wide else []


def _of_numbers(table: Table) -> list[str]:
    """Every cell is a number, so even the first column may hold entries."""
    header, words, can_name = table.header, table.sample, _can_name_rows(table)
    is_empty = _each(words, _is_empty)
    if can_name and len(words) > 2 and _is_sparse(is_empty[:, 1:], words[:, 1:]):
        is_clear = _has_corner(table) or (header and (len(header) < table.width or len(table) > 10))
        return [NAMED_MATRIX] if is_clear else [NAMED_MATRIX, MATRIX, LIST]
    if _is_sparse(is_empty, words):
        if not header and len(table) > 3 and len(set(words[0, 1:])) == table.width - 1 > 3:
            return [NAMED_MATRIX, MATRIX]  # the first row may be the columns' numbers
        starts_with_ids = is_empty[:, :2].mean() < 0.2 and len(set(words[:, :2].flat)) > 3
        return [MATRIX, LIST] if starts_with_ids or max(len(words), table.width) < 4 else [MATRIX]
    is_square = len(table) == table.width > 3
    if is_square and len(words) == len(table) and np.array_equal(words, words.T):
        return [MATRIX]
    is_whole = _each(words[:, :2], lambda word: not word.partition(".")[2].strip("0")).all()
    if is_square or table.width > WIDEST_LIST or (table.width > 3 and not is_whole):
        return [MATRIX, NAMED_MATRIX, LIST] if can_name else [MATRIX, LIST]
    return []


def _can_name_rows(table: Table) -> bool:
    first = table.sample[:, 0]
    return len(set(first)) == len(first) and "" not in first


def _has_corner(table: Table) -> bool:
    header = table.header or []
    return bool(header) and role_of(header[0]) == "row"


def is_list_header(header: list[str]) -> bool:
    """A single letter may as well name a node, so one alone is no evidence."""
    names, is_narrow = header[:8], len(header) <= WIDEST_LIST
    roles = {role_of(name) for name in names if len(name) > 1}
    names_ends = any(len(names[a]) > 1 and not is_number(names[a]) for a, _ in named_ends(names))
    if names_ends and (is_narrow or roles - {None, "row"}):
        return True
    if {"u", "v"} <= set(map(role_of, names)):
        return True
    return is_narrow and bool(roles & {"weight", "amount", "time"})


def _may_list_neighbours(table: Table) -> bool:
    """Rows of unequal length, one for each node, whose further cells could be nodes too."""
    words, widths = table.sample, table.widths
    if table.header or widths.min() == widths.max() or (words[:, 0] == "").any():
        return False
    extras, labels = set(words[:, 2:].flat) - {""}, set(words[:, :2].flat) - {""}
    if any(is_value(word) and not word.isdecimal() for word in extras):
        return False
    if extras and all(map(is_value, extras)) and not any(map(is_value, labels)):
        return False
    return len(set(words[:, 0])) == len(words) and table.column(0).is_unique


def _doubt(table: Table) -> str:
    usual = np.bincount(table.widths).argmax()
    unusual = np.flatnonzero(table.widths != usual)
    if table.header is None and len(unusual):
        line, width = table.column(0).index[unusual[0]], table.widths[unusual[0]]
        return f"line {line} has {width} cells, where most have {usual}. {QUOTE_IT}"
    return "Cannot tell whether this is a matrix or a list of links."


def _is_sparse(is_empty: np.ndarray, words: np.ndarray) -> bool:
    """A list of links has few zeros, and hardly ever has them at both ends of a row."""
    is_binary = set(words[~is_empty]) <= {"1", "1.0", *TRUTHS}
    has_loops = is_empty[:, :2].all(axis=1).mean() >= 0.1
    is_ragged_list = (
        (words[:, 2:] == "").sum() == is_empty[:, 2:].sum()
        and not is_empty[:, :2].all(axis=1).any()
        and not (words[:, :2] == "").any()
    )
    return is_binary or bool(
        is_empty.mean() >= 0.3 and (has_loops or words.shape[1] > 3) and not is_ragged_list
    )


def _is_empty(word: str) -> bool:
    digits = word.lower().partition("e")[0].strip("-+0.,")
    return word in GAPS or TRUTHS.get(word) == 0 or not digits


def _each(words: np.ndarray, test: Any) -> np.ndarray:
    codes, distinct = pd.factorize(words.ravel())
    return np.array([test(word) for word in distinct], bool)[codes].reshape(words.shape)
