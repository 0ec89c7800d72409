"""Edge lists, as text or as a DataFrame, and the matrices that come in the same forms."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from lpr.compute import Ints
from lpr.data.labels import as_index
from lpr.data.limits import check_size
from lpr.data.network import counted
from lpr.data.readers.columns import Columns, choose_columns
from lpr.data.readers.layout import SAMPLE, Layout, find_layout
from lpr.data.readers.listing import Listing
from lpr.data.readers.matrices import from_matrix_frame, read_text_matrix
from lpr.data.readers.rows import read_rows
from lpr.data.readers.values import is_number, numbers, refuse_first, times
from lpr.errors import InputError


@dataclass(frozen=True)
class Options:
    """What the user said about the reading. `temporal=None` takes times if the source has them."""

    temporal: bool | None = False
    columns: Any = None
    header: bool | None = None
    time_format: str | None = None
    encoding: str = "utf-8"
    attributes: bool = True  # whether to read those that the source carries

    def __post_init__(self) -> None:
        if not isinstance(self.header, bool | None):  # to pandas, header=0 means that there is one
            raise InputError(f"header must be True or False, not {self.header!r}.")


def read_edge_list(text: str, options: Options) -> Listing:
    declared = re.match(r"\s*%\s*(bip|sym|asym)\b", text)  # KONECT's first line
    check_size(text.count("\n") - 1, "links")
    if "{" in text[:10_000]:  # networkx writes each link's attributes as a dict
        text = re.sub(r"(?m) \{(?:'.{0,200}?)??(?:'weight': ([^,}\n]+)[^\n]*)?\}$", r" \1", text)
    given = options.columns if isinstance(options.columns, list | tuple) else ()
    layout = find_layout(text, options.header, [each for each in given if isinstance(each, str)])
    if not declared and options.columns is None and (matrix := read_text_matrix(text, layout)):
        return matrix
    _refuse_matrix(layout)
    konect = bool(declared)
    columns = choose_columns(
        layout.sample, layout.header, options.columns, options.temporal, konect
    )
    table, ends, words = read_rows(text, layout, columns, options.time_format is not None)
    listing = _listing(table, pd.Index(words, dtype="str"), ends, columns, options, layout.header)
    if layout.titles:
        listing = listing.noting(f"{counted(layout.titles, 'title line')} skipped")
    if declared and declared[1] == "bip":
        listing = replace(listing, two_mode_because="its first line says so")
    elif declared:
        listing = replace(listing, one_way=declared[1] == "asym")
    return replace(listing, from_text=True)


def read_frame(frame: pd.DataFrame, options: Options) -> Listing:
    if frame.empty:
        raise InputError("The DataFrame is empty: there are no links.")
    if options.columns is None and not options.temporal and (matrix := from_matrix_frame(frame)):
        return matrix
    header = None if frame.columns.dtype.kind == "i" else [str(name) for name in frame.columns]
    table = frame.set_axis(range(frame.shape[1]), axis=1).set_axis(frame.index.to_flat_index())
    table = table.rename_axis("row")
    sample = table.head(SAMPLE).astype(str).fillna("")
    columns = choose_columns(sample, header, options.columns, options.temporal, False)
    u, v = table[columns.u], table[columns.v]
    refuse_first(u, u.isna() | v.isna(), "a node is missing.")
    kind = None if u.dtype == v.dtype else object
    try:
        codes, labels = pd.factorize(np.column_stack([u.to_numpy(kind), v.to_numpy(kind)]).ravel())
    except TypeError as error:
        raise InputError(f"A node label must be hashable: {error}.") from None
    return _listing(table, as_index(labels), codes.reshape(-1, 2), columns, options, header)


def _listing(
    table: pd.DataFrame,
    nodes: pd.Index,
    ends: Ints,
    columns: Columns,
    options: Options,
    header: list[str] | None,
) -> Listing:
    names = (header[columns.u], header[columns.v]) if header else None
    listing = Listing("list", nodes, ends[:, 0], ends[:, 1], end_names=names)
    listing = listing.noting(*_notes(columns, header))
    if columns.time is not None:
        when = table[columns.time]
        if columns.clock is not None:
            when = when.astype(str) + " " + table[columns.clock].astype(str).fillna("")
        t, dated = times(when, options.time_format)
        return replace(listing, times=t, dated=dated)
    weights = None
    if columns.weight is not None:
        # A link without a weight weighs 1. R writes an empty cell as NA.
        listed = (table[columns.weight].notna() & (table[columns.weight] != "NA")).to_numpy(bool)
        weights = np.ones(len(table))
        weights[listed] = numbers(table[columns.weight][listed], "weight")
    return replace(listing, weights=weights)


def _notes(columns: Columns, header: list[str] | None) -> tuple[str, ...]:
    used = [
        f"{role} = {repr(header[j]) if header else j}"
        for role, j in vars(columns).items()
        if j is not None
    ]
    return ("columns: " + ", ".join(used),)


def _refuse_matrix(layout: Layout) -> None:
    rows = layout.sample
    bare = rows.shape[0] == rows.shape[1] > 3 and all(map(is_number, rows.to_numpy().flat))
    if bare and not np.diag(rows.map(lambda cell: bool(cell.strip("0.,")))).any():
        raise InputError(
            "This looks like an adjacency matrix, not a list of links. Give lpr.load "
            "pandas.read_csv(path, index_col=0), or numpy.loadtxt(path) if it has no labels."
        )
