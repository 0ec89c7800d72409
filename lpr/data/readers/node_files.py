"""A file of node attributes, as a table of words and then of values."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress

import pandas as pd

from lpr.data.readers.values import is_number, numbers
from lpr.errors import InputError

MISSING = ["", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A"]


def read_words(text: str) -> pd.DataFrame:
    """The cells as written, under the header's names and indexed by line."""
    sample = re.sub(r'"[^"]*"', "", text[:100_000]).split("\n")[:50]
    separator = max("\t;,|", key=lambda mark: sum(mark in line for line in sample))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        rows = {reader.line_num: [cell.strip() for cell in row] for row in reader}
    except csv.Error as error:
        raise InputError(f"It does not read as a table: {error}.") from None
    rows = {line: row for line, row in rows.items() if any(row) and not _is_comment(row)}
    top = next((line for line, row in rows.items() if any(row[1:])), 0)  # a title fills one cell
    body = {line: row for line, row in rows.items() if top and line > top and row != rows[top]}
    if not body:
        raise InputError(
            "It needs a header and a row for each node, with commas, semicolons or tabs between "
            "the columns."
        )
    names = _names(rows[top], list(body.values()))
    for line, row in body.items():
        if any(row[len(names) :]):
            raise InputError(
                f"line {line} has more columns than the header. "
                f"Put text that holds {separator!r} in double quotes."
            )
    cells = [(row + [""] * len(names))[: len(names)] for row in body.values()]
    return pd.DataFrame(cells, pd.Index(body, name="line"), names, dtype=object)


def as_values(words: pd.Series) -> pd.Series:
    """Numbers if all of a column's words are, and otherwise text."""
    known = words[~words.isin(MISSING)]
    with suppress(ValueError):
        return known.astype(float).reindex(words.index)
    distinct = [re.sub(r"[\s'’]", "", word) for word in known.unique()]
    # One slip must not turn a column of measurements into categories.
    if sum(map(is_number, distinct)) >= 0.9 * len(distinct):
        return pd.Series(numbers(known, "attribute"), known.index).reindex(words.index)
    return words.where(words != "").astype("str")


def _is_comment(row: list[str]) -> bool:
    return row[0].startswith(("# ", "% ")) or (row[0].startswith(("#", "%")) and not any(row[1:]))


def _names(header: list[str], body: list[list[str]]) -> list[str]:
    if all(len(row) == len(header) + 1 for row in body) and any(row[-1] for row in body):
        header = ["", *header]  # R leaves its row names unnamed
    names = [name or f"Unnamed: {j}" for j, name in enumerate(header)]
    for name, uses in Counter(names).items():
        if uses > 1:
            raise InputError(f"Two columns are named {name!r}. Give each its own name in a header.")
    return names
