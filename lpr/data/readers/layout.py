"""How an edge list is laid out: its separator, and the comments, titles and header above it."""

import csv
import re
from collections import Counter
from dataclasses import dataclass

import pandas as pd

from lpr.data.readers.columns import role_of
from lpr.data.readers.evidence import names_two_kinds
from lpr.data.readers.values import DATE, is_number
from lpr.errors import InputError

SAMPLE = 2000  # lines
# "# text" is a comment in any file. "#text" may be a label, unless spaces separate the columns.
COMMENT = r"[ \t]*[#%]+(?: .*|[^,;\t|\n]*|[,;\t|]*)$"
SPACED_COMMENT = r"[ \t]*[#%].*$"


@dataclass(frozen=True)
class Layout:
    separator: str  # " " is any run of spaces and tabs
    header: list[str] | None
    skipped: int  # lines before the first link
    titles: int  # how many of those were neither comment, blank nor header
    sample: pd.DataFrame  # the first rows, as text


def find_layout(text: str, header: bool | None, names: list[str]) -> Layout:
    """`names` are the columns that the user asked for by name, which mark the header."""
    lines = text[:1_000_000].split("\n")
    lines = (lines[:-1] if len(text) > 1_000_000 else lines)[:SAMPLE]
    separator = _separator([line for line in lines if line.strip() and not re.match(COMMENT, line)])
    comment = re.compile(SPACED_COMMENT if separator == " " else COMMENT)
    rows = {i: _split(line, separator) for i, line in enumerate(lines) if not comment.match(line)}
    rows = {i: row for i, row in rows.items() if row}
    if not rows:
        raise InputError("It is empty: there are no links.")
    usual = Counter(len(row) for row in reversed(rows.values())).most_common(1)[0][0]
    top = list(rows)[:20]
    named = [i for i in top if _is_named(rows[i], names)] if header is not False else []
    first = next(iter(named or [i for i in top if not _is_title(rows[i], usual, separator)] or top))
    if any(is_number(rows[i][0]) for i in top if i < first and len(rows[i]) > 1):
        first, named = top[0], []  # those are links, so what looked like a header is one too
    below = [row for i, row in rows.items() if i > first]
    if header is None and _is_size_line(rows[first], usual, text, first):
        first, below = top[top.index(first) + 1], below[1:]
    if header is None:
        header = bool(named) or _is_header(rows[first], below, text, first + 1)
    body = below if header else [rows[first], *below]
    if not body:
        raise InputError("It is empty: there is a header, but no links.")
    if header and all(len(row) == len(rows[first]) + 1 and row[0].isdecimal() for row in body):
        rows[first] = ["", *rows[first]]  # R leaves its column of row numbers unnamed
    width = len(rows[first]) if header and separator != " " else max(map(len, [rows[first], *body]))
    sample = pd.DataFrame([(row + [""] * width)[:width] for row in body])
    columns = (rows[first] + [""] * width)[:width] if header else None
    return Layout(separator, columns, first + header, top.index(first), sample)


def _separator(lines: list[str]) -> str:
    unquoted = [re.sub(r'"[^"]*"', "x", line) for line in lines]

    def mostly(pattern: str) -> bool:
        return sum(bool(re.search(pattern, line)) for line in unquoted) >= len(lines) / 2

    # KONECT mixes spaces and tabs between numbers, and "a b 0,5" has a decimal comma.
    if mostly(r"^[\d.]+ +[\d.]+\t[-\d.\s]*$") or mostly(
        r"^[^\s,;|]+ +[^\s,;|]+ +-?\d+,\d+( +\d+)?\s*$"
    ):
        return " "
    return next((mark for mark in "\t;,|" if mostly(re.escape(mark))), " ")


def _split(line: str, separator: str) -> list[str]:
    line = line.replace("\t", " ").strip() if separator == " " else line
    try:
        row = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error as error:
        raise InputError(f"It does not read as a table: {error}.") from None
    row = [cell.strip() for cell in row]
    while row and not row[-1]:
        row.pop()
    return row


def _is_title(row: list[str], usual: int, separator: str) -> bool:
    """Words that do not fill the columns, or that run over them."""
    if is_number(row[0]) and len(row) > 1:
        return False
    return len(row) == 1 or (
        separator == " " and len(row) > usual and not all(map(_is_value, row[usual:]))
    )


def _is_size_line(row: list[str], usual: int, text: str, index: int) -> bool:
    """Is this "nodes links", where the last number counts the lines that follow?"""
    if len(row) < 2 or not all(re.fullmatch("[0-9]{1,9}", cell) for cell in row):
        return False
    following = text.count("\n", 0, len(text.rstrip())) - index
    if following < 10 or int(row[-1]) != following or not (len(row) == 2 or row[0] == row[1]):
        return False
    if len(row) == usual:
        raise InputError(
            f"line {index + 1} may be a link, or may count the nodes and links. "
            "Skip it with header=True, or keep it with header=False."
        )
    return True


def _is_named(row: list[str], names: list[str]) -> bool:
    if names:
        return {name.casefold() for name in names} <= {cell.casefold() for cell in row}
    # A lone u and v could as well be nodes.
    return {"u", "v"} <= {role_of(cell) for cell in row if len(cell) > 1}


def _is_value(cell: str) -> bool:
    return is_number(cell) or bool(DATE.match(cell))


def _is_header(row: list[str], below: list[list[str]], text: str, line: int) -> bool:
    """Is a first row without the usual names a header? Refuses where that cannot be told."""
    if not below or len(row) < 2:
        return False
    if names_two_kinds(row[0], row[1]):
        return True
    if not row[0] and len(row) > 2 and all(each[0] for each in below):
        return True  # pandas leaves its index unnamed
    if row == list(map(str, range(len(row)))) and not any(is_number(each[0]) for each in below):
        return True  # and numbers the columns that have no names
    if any(map(_is_value, row)):
        return False
    columns = [[each[j] for each in below if len(each) > j] for j in range(len(row))]
    if any(words and all(map(_is_value, words)) for words in columns):
        return True
    uses = Counter(cell for each in below if each != row for cell in each[:2])
    if uses[row[0]] or uses[row[1]]:
        return False
    stems = {re.sub(r"[ _.]?[12abij]$", "", cell.casefold()) for cell in row[:2]}
    if {"u", "v"} <= set(map(role_of, row)) or any(role_of(cell) for cell in row[2:] if cell):
        return True
    if len(stems) == 1 and (stem := stems.pop()) and not below[0][0].casefold().startswith(stem):
        return True  # as in gene1, gene2
    alone = sum(all(uses[cell] == 1 for cell in each[:2]) for each in below)
    recurs = len(below) >= SAMPLE / 2 and max(text.count(row[0]), text.count(row[1])) > 1
    if alone > len(below) / 5 or recurs or len(below) < 3:
        return False
    raise InputError(
        f"line {line}: {row[0]!r} and {row[1]!r} appear nowhere else, so this may be a header or "
        "a link. Say which, with header=True or header=False."
    )
