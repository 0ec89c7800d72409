"""Which of a file's first rows are titles, which is the header, and where the links begin."""

import re
from collections import Counter

import numpy as np

from lpr.data.readers.cells import SPACES, Rows
from lpr.data.readers.names import named_ends, role_of
from lpr.data.readers.options import ADJACENCY_LIST, Options
from lpr.data.readers.table import Table, question, shown
from lpr.data.readers.values import GAPS, is_number, is_value
from lpr.errors import InputError

CORNERS = ("id", "name", "node", "label", "index")
TOP, SOME = 20, 200  # rows in which a header is looked for, and that it is compared with


def under_header(rows: Rows, options: Options) -> Table:
    if len(rows) == 0:
        raise InputError("It is empty: there are no links.")
    top = tuple(shown(f"line {rows.lines[i]}", rows.row(i)) for i in range(min(len(rows), 5)))
    n_titles, is_header = _find_header(rows, options, top)
    header = rows.row(n_titles) if is_header else None
    body = rows.take(slice(n_titles + is_header, None))
    counts = {"header": int(is_header), "title line": n_titles, "comment": len(rows.comments)}
    if header is None and options.header is None and (header := _commented_header(body)):
        counts |= {"header": 1, "comment": len(rows.comments) - 1}
    elif header is not None and _counts_links(rows, n_titles):
        header = None
    elif header is not None:
        body, repeats = without_repeats(body, header)
        counts["header"] += repeats
        if len(body) and _has_row_numbers_of_r(body, header):
            header = ["", *header]
    if len(body) == 0:
        raise InputError("It is empty: there is a header, but no links.")
    return Table(body, header, counts | {"blank line": rows.n_blank}, top)


def _find_header(rows: Rows, options: Options, top: tuple[str, ...]) -> tuple[int, bool]:
    """How many rows are titles, and whether the next is a header."""
    if options.shape == ADJACENCY_LIST:
        is_stray = rows.widths[0] == 1 and not _recurs(rows, 0, rows.row(0)[0])
        if options.header is None and is_stray and not rows.row(0)[0].isdecimal():
            readings = {"header=True": "it is a title", "header=False": "it is a node"}
            doubt = f"line {rows.lines[0]} may be a title, or a node with no link."
            raise question(doubt, top, readings)
        return 0, bool(options.header)
    first = int(np.argmax(rows.widths[:TOP] > 1))  # one cell cannot be a link
    if options.header is not False:
        for i in range(first + 1, min(TOP, len(rows) - 1)):
            if _is_named_header(rows, i, options) and not _is_named_header(rows, first, options):
                return _below_titles(rows, first, i, options, top)
    if options.header is not None or _is_named_header(rows, first, options):
        return first, options.header is not False
    return first, _is_header(rows.take(slice(first, None)), top)


def _is_named_header(rows: Rows, i: int, options: Options) -> bool:
    """Does it hold the names that the user gave, or names of two ends that are no labels too?"""
    row = rows.row(i)
    given = options.columns if isinstance(options.columns, list | tuple) else ()
    if names := {name.strip().casefold() for name in given if isinstance(name, str)}:
        return names <= {cell.casefold() for cell in row}
    if any(map(is_number, row)):
        return False
    ends = [
        pair for pair in named_ends(row) if role_of(row[pair[0]]) or not _is_like_others(rows, i)
    ]
    return bool(ends) and not any(_recurs(rows, i, row[j]) for j in ends[0])


def _below_titles(
    rows: Rows, first: int, i: int, options: Options, top: tuple[str, ...]
) -> tuple[int, bool]:
    """Row i has a header's names. The rows above it are titles only if they cannot be links."""
    above, row, is_given = range(first, i), rows.row(i), options.columns is not None
    names = [(j, cell) for j in above for cell in rows.row(j)[:2] if not is_number(cell)]
    if any(_recurs(rows, j, name) for j, name in names):
        return first, bool(options.header)
    below, as_wide = rows.take(slice(i + 1, None)), [j for j in above if rows.widths[j] == len(row)]
    fits = [j for j in as_wide if not _is_like_header(rows.row(j), below)]
    if fits and not (is_given and set(options.columns) & set(row)):
        u, v = (row[j] for j in (named_ends(row) or [(0, 1)])[0])
        readings = {
            f"columns={(u, v)}": "it is the header, under a title",
            "header=False": "all are links",
        }
        doubt = f"line {rows.lines[i]} may be a header, or a link like line {rows.lines[fits[0]]}."
        raise question(doubt, top, readings)
    return i, True


def _is_header(rows: Rows, top: tuple[str, ...]) -> bool:
    """Is a first row a header, though it does not name two ends?"""
    row, below = rows.row(0), rows.take(slice(1, None))
    if len(below) == 0 or len(row) < 2:
        return bool(named_ends(row)) and role_of(row[0]) is not None
    if _counts_links(rows, 0):
        is_clear, is_header = len(row) != np.median(below.widths), True
    elif _is_like_header(row, below):
        return True
    elif any(map(is_value, row)) or any(_recurs(rows, 0, cell) for cell in row[:2]):
        is_clear, is_header = not {"u", "v"} <= {role_of(cell) for cell in row if cell[1:]}, False
    elif row[0].startswith("#") or any(role_of(cell) for cell in row if len(cell) > 1):
        is_clear, is_header = not _is_like_others(rows, 0), True
    else:
        is_clear, is_header = _is_like_others(rows, 0) or len(row) != np.median(below.widths), False
    if not is_clear:
        doubt = "may count the nodes and links" if is_number(row[0]) else "may be a header"
        readings = {"header=True": "it is no link", "header=False": "it is a link"}
        raise question(f"line {rows.lines[0]} {doubt}, or be a link.", top, readings)
    return is_header


def _is_like_header(row: list[str], below: Rows) -> bool:
    """Does a word stand over a column of numbers or dates, or a gap over a column of names?"""
    some = [below.row(i) for i in range(min(len(below), max(5, 10 * SOME // len(row)), SOME))]
    if not row[0]:
        return len(row) > 2 and all(each[0] for each in some)
    if row == list(map(str, range(len(row)))) and not any(is_number(each[0]) for each in some):
        return True  # pandas numbers the columns that have no names
    is_short = len(row) > 2 and all(len(each) == len(row) + 1 for each in some)
    if is_short and not any(is_value(each[0]) for each in some):
        return True  # R leaves out the corner of a matrix
    has_corner = is_short or row[0].casefold() in CORNERS or len(row) > 8
    zeros = np.mean([cell in ("0", "0.0", "") for each in some for cell in each])
    if has_corner and len(set(row[1:])) == len(row) - 1 > 2 and zeros > 0.3:
        return True  # a matrix's columns are numbered
    for j, cell in enumerate(row):
        words = [each[j] for each in some if len(each) > j and each[j] not in GAPS]
        if words and cell not in GAPS and not is_value(cell) and all(map(is_value, words)):
            return len(words) > 1 or j > 1 or not any(map(is_value, row))
    return False


def _recurs(rows: Rows, i: int, word: str) -> bool:
    """Is a word of row i also in another row, other than a copy of that row?"""
    row = rows.row(i)
    return any(rows.row(holder) != row for holder in rows.holding(word)[:1000])


def _is_like_others(rows: Rows, i: int) -> bool:
    """Are the row's first two words built as most others are, such as ENSG00000123 or n17?"""

    def form(row: list[str]) -> tuple[str, ...]:
        return tuple(re.sub(r"\d+", "0", word) if len(word) > 1 else "a" for word in row[:2])

    forms = Counter(form(rows.row(j)) for j in range(i + 1, min(len(rows), i + SOME)))
    return forms[form(rows.row(i))] > forms.total() / 2


def _counts_links(rows: Rows, i: int) -> bool:
    """Is this "nodes links" or "nodes nodes links", where the last counts the rows that follow?"""
    row, following = rows.row(i), len(rows) - i - 1
    is_size = len(row) == 2 or (len(row) == 3 and row[0] == row[1])
    return is_size and following >= 10 and row[0].isdecimal() and row[-1] == str(following)


def _commented_header(body: Rows) -> list[str] | None:
    """SNAP and others put the columns' names in the comment just above the links."""
    comment = body.comments.get(body.lines[0] - 1, "").lstrip("#% ")
    names = [
        name.strip() for name in comment.split(None if body.separator == SPACES else body.separator)
    ]
    return names if len(names) == body.widths[0] and named_ends(names) else None


def without_repeats(body: Rows, header: list[str]) -> tuple[Rows, int]:
    """Files that were joined repeat their header."""
    if all(map(is_number, header[:2])) or (header[0] and len(body.holding(header[0])) == 0):
        return body, 0
    is_repeat = body.widths == len(header)
    for j, name in enumerate(header[:3]):
        is_repeat[is_repeat] = body.take(is_repeat).column(j) == name
    return body.take(~is_repeat), int(is_repeat.sum())


def _has_row_numbers_of_r(body: Rows, header: list[str]) -> bool:
    """R quotes them, and leaves their column out of the header."""
    if (body.widths != len(header) + 1).any() or body.row(0)[0] not in body.quoted:
        return False
    first = body.column(0)
    return bool(first.str.isdecimal().all() and first.is_unique)
