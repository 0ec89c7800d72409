"""Edge lists, as text or as a DataFrame, to a Network or to Events."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from lpr.compute import Ints
from lpr.data.events import Events, from_contacts
from lpr.data.labels import as_index, labels_from_text
from lpr.data.limits import check_size
from lpr.data.network import Network, counted
from lpr.data.readers.building import listed_network
from lpr.data.readers.columns import Columns, choose_columns
from lpr.data.readers.layout import SAMPLE, Layout, find_layout
from lpr.data.readers.objects import TWO_MODE, from_matrix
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

    def __post_init__(self) -> None:
        if not isinstance(self.header, bool | None):  # to pandas, header=0 means that there is one
            raise InputError(f"header must be True or False, not {self.header!r}.")


def read_edge_list(text: str, options: Options) -> Network | Events:
    declared = re.match(r"\s*%\s*(bip|sym|asym)\b", text)  # KONECT's first line
    if declared and declared[1] == "bip":
        raise InputError(TWO_MODE)
    check_size(text.count("\n") - 1, "links")
    if "{" in text[:10_000]:  # networkx writes each link's attributes as a dict
        text = re.sub(r"(?m) \{(?:'.{0,200}?)??(?:'weight': ([^,}\n]+)[^\n]*)?\}$", r" \1", text)
    given = options.columns if isinstance(options.columns, list | tuple) else ()
    layout = find_layout(text, options.header, [each for each in given if isinstance(each, str)])
    _refuse_matrix(layout)
    konect = bool(declared)
    columns = choose_columns(
        layout.sample, layout.header, options.columns, options.temporal, konect
    )
    table, ends, words = read_rows(text, layout, columns, options.time_format is not None)
    notes = _notes(columns, layout.header)
    if layout.titles:
        notes += (f"{counted(layout.titles, 'title line')} skipped",)
    return _build(table, labels_from_text(words), ends, columns, options, notes)


def read_frame(frame: pd.DataFrame, options: Options) -> Network | Events:
    if frame.empty:
        raise InputError("The DataFrame is empty: there are no links.")
    if (
        options.columns is None
        and not options.temporal
        and (square := _adjacency(frame)) is not None
    ):
        return from_matrix(square.to_numpy(float), as_index(square.index))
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
    notes = _notes(columns, header)
    return _build(table, as_index(labels), codes.reshape(-1, 2), columns, options, notes)


def _adjacency(frame: pd.DataFrame) -> pd.DataFrame | None:
    """The frame with its nodes as index, if it is an adjacency table and not a list of links."""
    if frame.shape[1] == len(frame) + 1 > 2:
        frame = frame.set_index(frame.columns[0])
    if frame.shape[1] != len(frame) or any(kind.kind not in "biuf" for kind in frame.dtypes):
        return None
    is_small_list = len(frame) <= 3 and frame.columns.equals(pd.RangeIndex(len(frame)))
    if list(map(str, frame.index)) == list(map(str, frame.columns)) and not is_small_list:
        return frame
    values = frame.to_numpy(float)
    is_symmetric = np.array_equal(values, values.T) and not values.diagonal().any()
    return frame.set_axis(frame.columns) if is_symmetric and len(frame) > 2 else None


def _build(
    table: pd.DataFrame,
    nodes: pd.Index,
    ends: Ints,
    columns: Columns,
    options: Options,
    notes: tuple[str, ...],
) -> Network | Events:
    if columns.time is not None:
        when = table[columns.time]
        if columns.clock is not None:
            when = when.astype(str) + " " + table[columns.clock].astype(str).fillna("")
        events = from_contacts(nodes, ends[:, 0], ends[:, 1], *times(when, options.time_format))
        return replace(events, notes=notes)
    weights = None
    if columns.weight is not None:
        # A link without a weight weighs 1. R writes an empty cell as NA.
        listed = (table[columns.weight].notna() & (table[columns.weight] != "NA")).to_numpy(bool)
        weights = np.ones(len(table))
        weights[listed] = numbers(table[columns.weight][listed], "weight")
    return listed_network(nodes, ends[:, 0], ends[:, 1], weights, None, notes)


def _notes(columns: Columns, header: list[str] | None) -> tuple[str, ...]:
    used = [
        f"{role} = {repr(header[j]) if header else j}"
        for role, j in vars(columns).items()
        if j is not None
    ]
    return ("columns: " + ", ".join(used),)


def _refuse_matrix(layout: Layout) -> None:
    rows, header = layout.sample, layout.header
    labelled = header is not None and len(header) > 2 and header[1:] == rows[0].tolist()
    bare = rows.shape[0] == rows.shape[1] > 3 and all(map(is_number, rows.to_numpy().flat))
    if labelled or (bare and not np.diag(rows.map(lambda cell: bool(cell.strip("0.,")))).any()):
        raise InputError(
            "This looks like an adjacency matrix, not a list of links. Give lpr.load "
            "pandas.read_csv(path, index_col=0), or numpy.loadtxt(path) if it has no labels."
        )
