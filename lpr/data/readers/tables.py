"""The rule for every table: tell its shape, take its columns on evidence, and otherwise ask."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from lpr.data.labels import TEXT, as_index
from lpr.data.readers.cells import SPACES, Rows, split_text
from lpr.data.readers.columns import Columns, choose_columns
from lpr.data.readers.header import under_header
from lpr.data.readers.listing import Listing
from lpr.data.readers.lists import lines_in_words, read_links, read_neighbours
from lpr.data.readers.matrices import from_matrix, same_nodes
from lpr.data.readers.options import ADJACENCY_LIST, LIST, MATRIX, NAMED_MATRIX, Options
from lpr.data.readers.shapes import is_list_header, tell_shape
from lpr.data.readers.table import Table, from_frame
from lpr.data.readers.values import refuse_first
from lpr.errors import InputError

KONECT = re.compile(r"\s*%\s*(bip|sym|asym)\b[ \t]*(\w*)")
NETWORKX_DATA = r"(?m) \{(?:'.{0,200}?)??(?:'weight': ([^,}\n]+)[^\n]*)?\}$"
TOTALS = ("total", "totals", "sum", "grand total")


def read_text(text: str, options: Options) -> Listing:
    if declared := KONECT.match(text):
        return _read_konect(split_text(text, SPACES), declared[1], declared[2], options)
    if " {" in text[:10_000]:  # networkx writes each link's attributes as a dict
        text = re.sub(NETWORKX_DATA, r" \1", text)
    return read_rows(split_text(text, options.separator), options)


def read_rows(rows: Rows, options: Options) -> Listing:
    return read_table(under_header(rows, options), options)


def read_frame(frame: pd.DataFrame, options: Options) -> Listing:
    if (
        options.columns is None
        and options.shape in (None, MATRIX)
        and _has_row_names(frame, options)
    ):
        entries = from_frame(frame).entries(0)
        rows, columns = (as_index(each.to_flat_index()) for each in (frame.index, frame.columns))
        return _matrix(entries, rows, columns)
    return read_table(from_frame(frame), options)


def read_table(table: Table, options: Options) -> Listing:
    shape = options.shape or (
        LIST if options.columns is not None or options.temporal else tell_shape(table)
    )
    if shape == LIST:
        return read_links(table, choose_columns(table, options), options)
    if shape == ADJACENCY_LIST:
        return read_neighbours(table).noting("read as an adjacency list")
    return _read_matrix(table, has_names=shape == NAMED_MATRIX)


def read_sif(text: str) -> Listing:
    """A node, a type of link, and its targets. Spaces separate them only if there is no tab."""
    options = Options(shape=ADJACENCY_LIST, header=False)
    table = under_header(split_text(text, "\t" if "\t" in text else SPACES), options)
    refuse_first(table.column(1), table.widths == 2, "the type {!r} needs a target after it.")
    return read_neighbours(table, skip=1)


def _read_konect(rows: Rows, kind: str, weighting: str, options: Options) -> Listing:
    """The format fixes the columns: both nodes, and then perhaps a weight and a time."""
    table = under_header(rows, replace(options, header=False))
    weight, time = 2 if table.width > 2 else None, (3,) if table.width > 3 else ()
    if options.columns is not None:
        listing = read_table(table, options)
    elif weighting == "dynamic" and weight:
        listing = _with_deletions(table, time, kind == "sym", options)
    else:
        time = () if options.temporal is False else time
        listing = read_links(table, Columns(0, 1, None if time else weight, time), options)
    if kind == "bip":
        return replace(listing, two_mode_because="its first line says so")
    return replace(listing, one_way=kind == "asym")


def _with_deletions(table: Table, time: tuple[int, ...], is_sym: bool, options: Options) -> Listing:
    """A weight of −1 removes a link. The events are the additions, and the network what is left."""
    listing = read_links(table, Columns(0, 1, None, time), options)
    is_added = table.column(2).str.match(r"[^-]").to_numpy(bool)
    note = f"{np.sum(~is_added):,} of the rows remove a link"
    if listing.times is not None and options.temporal is not False:
        return listing.take(is_added).noting(note)
    order = (
        np.arange(len(table)) if listing.times is None else np.argsort(listing.times, kind="stable")
    )
    ends = np.column_stack([listing.u, listing.v])[order]
    is_last = ~pd.DataFrame(np.sort(ends) if is_sym else ends).duplicated(keep="last").to_numpy()
    left = np.sort(order[is_last & is_added[order]])
    return (
        replace(listing, times=None).take(left).noting(f"{note}, and {len(left):,} links are left")
    )


def _has_row_names(frame: pd.DataFrame, options: Options) -> bool:
    """Is a DataFrame a matrix whose index names its rows?"""
    if frame.empty or (
        options.shape is None and any(dtype.kind not in "biuf" for dtype in frame.dtypes)
    ):
        return False
    rows, columns = frame.index.to_flat_index(), frame.columns.to_flat_index()
    are_named, is_square = bool(rows.name and columns.name), same_nodes(rows, columns) is not None
    if rows.equals(pd.RangeIndex(len(rows))) and not are_named:  # so it may be no more than a count
        return is_square and not columns.equals(rows)
    if options.shape or is_square:
        return True
    has_names = rows.inferred_type == "string" or are_named
    return has_names and frame.index.is_unique and not is_list_header(list(map(str, frame.columns)))


def _read_matrix(table: Table, has_names: bool) -> Listing:
    entries = table.entries(int(has_names))
    rows = columns = None
    if has_names:
        names = table.column(0)
        refuse_first(names, names.isna() | (names == ""), "a row has no name.")
        rows = pd.Index(names.array)
    if isinstance(table.body, pd.DataFrame):
        columns = as_index(table.body.columns[int(has_names) :].to_flat_index())
    elif table.header:
        if len(table.header) < entries.shape[1]:
            raise InputError(
                f"The header names {len(table.header)} columns, and the rows have more."
            )
        columns = pd.Index(table.header[-entries.shape[1] :], dtype=TEXT)
    if len(table) == entries.shape[1] and (rows is None or columns is None):
        is_numbered = table.header is None or columns is None
        rows = columns = (
            rows if rows is not None and is_numbered else columns if rows is None else rows
        )
    if isinstance(table.body, Rows):
        rows, columns = (
            pd.RangeIndex(size).astype(TEXT) if each is None else each
            for each, size in zip((rows, columns), entries.shape, strict=True)
        )
    listing = _matrix(entries, pd.RangeIndex(len(table)) if rows is None else rows, columns)
    return replace(listing, from_text=isinstance(table.body, Rows)).noting(
        *lines_in_words(table, {"row": len(table)})
    )


def _matrix(entries: np.ndarray, rows: pd.Index, columns: pd.Index | None) -> Listing:
    for names in rows, columns:
        if names is not None and str(names[-1]).casefold() in TOTALS:
            raise InputError(
                f"The matrix ends with {names[-1]!r}, which is no node. Remove the totals."
            )
    gaps = int(np.isnan(entries).sum())
    note = f"read as a {len(entries):,} × {entries.shape[1]:,} matrix" + (
        f", with {gaps:,} gaps" if gaps else ""
    )
    return from_matrix(entries, rows, columns).noting(note)
