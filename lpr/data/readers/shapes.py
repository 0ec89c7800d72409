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
    is_entry = _each(words, lambda word: is_number(word) or word in GAPS or word in TRUTHS)
    if table.width < 3 or len(table) < 2:
        return []
    if not is_entry[:, 1:].all():  # a matrix may have a stray word, or a column of remarks
        is_zero = _each(words[:, 1:], lambda word: word != "" and _is_empty(word))
        is_doubtful = is_zero.mean() > 0.25 and is_entry[:, 1].mean() > 0.5 and table.width > 3
        return [NAMED_MATRIX, LIST] if is_doubtful and not is_list_header(header) else []
    first, has_corner = table.column(0), bool(header) and role_of(header[0]) == "row"
    is_square = (
        bool(header) and table.width == len(table) + 1 and (len(table) > 2 or not is_entry[0, 0])
    )
    if is_square and same_nodes(pd.Index(first), pd.Index(header[-len(table) :])) is not None:
        return [NAMED_MATRIX]
    if header and is_list_header(header):
        return []
    if (words[:, 0] == "").all():
        return [NAMED_MATRIX, LIST]
    is_empty = _each(words, _is_empty)
    can_name = len(set(words[:, 0])) == len(words) and not (words[:, 0] == "").any()
    if not is_entry[:, 0].all():  # so the first column holds names, of rows or of sources
        if not can_name:
            return []
        if has_corner or _is_sparse(is_empty[:, 1:], words[:, 1:]):
            return (
                [NAMED_MATRIX]
                if table.width > 3 or has_corner or is_empty[:, 1].mean() > 0.2
                else [NAMED_MATRIX, LIST]
            )
        return [NAMED_MATRIX, LIST] if header and table.width > 3 else []
    if can_name and len(words) > 2 and _is_sparse(is_empty[:, 1:], words[:, 1:]):
        is_clear = has_corner or (header and (len(header) < table.width or len(table) > 10))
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


def is_list_header(header: list[str]) -> bool:
    roles = {role_of(name) for name in header[:8] if len(name) > 1}
    is_narrow, has_ends = len(header) <= WIDEST_LIST, named_ends(header[:8])
    if any(len(header[a]) > 1 and not is_number(header[a]) for a, _ in has_ends) and (
        is_narrow or roles - {None, "row"}
    ):
        return True
    return {"u", "v"} <= set(map(role_of, header[:8])) or (
        is_narrow and bool(roles & {"weight", "amount", "time"})
    )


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
    for i in np.flatnonzero(table.widths != usual)[: table.header is None]:
        line, width = table.column(0).index[i], table.widths[i]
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
    return (
        word in GAPS or TRUTHS.get(word) == 0 or not word.lower().partition("e")[0].strip("-+0.,")
    )


def _each(words: np.ndarray, test: Any) -> np.ndarray:
    codes, distinct = pd.factorize(words.ravel())
    return np.array([test(word) for word in distinct], bool)[codes].reshape(words.shape)
