"""A file of node attributes, as a table of words and then of values."""

import re
from collections import Counter
from contextlib import suppress

import numpy as np
import pandas as pd

from lpr.compute import Ints
from lpr.data.labels import TEXT
from lpr.data.readers.cells import Rows
from lpr.data.readers.header import without_repeats
from lpr.data.readers.values import GAPS, is_number, numbers, refuse_first
from lpr.errors import InputError


def read_words(rows: Rows) -> pd.DataFrame:
    """The cells as written, under the header's names and indexed by line."""
    top = int(np.argmax(rows.widths > 1)) if len(rows) else 0  # a title fills one cell
    if len(rows) < top + 2 or rows.widths[top] < 2:
        raise InputError("It needs a header and a row for each node, with two columns or more.")
    body, _ = without_repeats(rows.take(slice(top + 1, None)), rows.row(top))
    names = _names(rows.row(top), body.widths)
    why = "{!r} is one column too many. If text holds the separator, put it in double quotes."
    refuse_first(body.column(len(names)), body.widths > len(names), why)
    return pd.DataFrame({name: body.column(j).astype(object) for j, name in enumerate(names)})


def as_values(words: pd.Series) -> pd.Series:
    """Numbers if all of a column's words are, and otherwise text."""
    known = words[~words.isin(GAPS)]
    with suppress(ValueError):
        return known.astype(float).reindex(words.index)
    packed = known.map(lambda word: re.sub(r"[\s'’]", "", word))
    is_numeric = packed.map(is_number)
    if packed[is_numeric].nunique() <= packed.nunique() / 2:
        return words.where(words != "").astype(TEXT)
    # One slip must not turn a column of measurements into categories.
    why = "{!r} stands among numbers. Mend it, or give nodes= a DataFrame if these are categories."
    refuse_first(known, ~is_numeric, why)
    return pd.Series(numbers(packed, "attribute"), known.index).reindex(words.index)


def _names(header: list[str], widths: Ints) -> list[str]:
    if np.median(widths) == len(header) + 1:
        header = ["", *header]  # R leaves its row names unnamed
    names = [name or f"Unnamed: {j}" for j, name in enumerate(header)]
    for name, uses in Counter(names).items():
        if uses > 1:
            raise InputError(f"Two columns are named {name!r}. Give each its own name in a header.")
    return names
