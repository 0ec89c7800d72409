"""From whatever the user has to a Network or to Events."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd
from scipy import sparse

from lpr.data.catalog import catalog, fetch
from lpr.data.events import Events
from lpr.data.network import Network
from lpr.data.readers import formats
from lpr.data.readers.files import decode, unpack
from lpr.data.readers.objects import from_matrix, from_networkx
from lpr.data.readers.pajek import read_pajek
from lpr.data.readers.tables import Options, read_edge_list, read_frame
from lpr.errors import InputError, unknown

FROM_NETWORKX = {"karate": "karate_club_graph", "les-miserables": "les_miserables_graph"}


def load(
    source: Any, columns: Any = None, *, header: bool | None = None, encoding: str = "utf-8"
) -> Network:
    """A network from a catalogue name, a file, a DataFrame, a networkx graph or a matrix.

    `columns` is (u, v) or (u, v, weight), by name or position. It and `header` are needed only
    where the reading is ambiguous, and the error then says so.

    >>> load("karate")
    karate: 34 nodes, 78 links
      0 directed links made undirected, 0 repeats merged, 0 self-loops dropped
    """
    found = _read(source, Options(False, columns, header, None, encoding))
    return found.network() if isinstance(found, Events) else found


def load_events(
    source: Any,
    columns: Any = None,
    *,
    header: bool | None = None,
    time_format: str | None = None,
    encoding: str = "utf-8",
) -> Events:
    """Timed events from a catalogue name, an edge list, a DataFrame or a networkx graph.

    `columns` is (u, v, time), by name or position. `time_format` is as for `strptime`.

    >>> load_events("collegemsg-minutes").n_events
    59835
    """
    return cast(Events, _read(source, Options(True, columns, header, time_format, encoding)))


def load_any(source: Any, temporal: bool | None = None, **options: Any) -> Network | Events:
    """Events if the source evidently has times, and otherwise a network."""
    return _read(source, Options(temporal, **options))


def _read(source: Any, options: Options) -> Network | Events:
    found: Network | Events
    if isinstance(source, Network | Events):
        found = source
    elif isinstance(source, str) and source in catalog().index:
        found = replace(_named(source), name=source)
    elif isinstance(source, str | os.PathLike):
        found = _file(Path(source).expanduser(), options)
    elif isinstance(source, pd.DataFrame):
        found = read_frame(source, options)
    elif sparse.issparse(source) or isinstance(source, np.ndarray):
        found = from_matrix(source)
    elif hasattr(source, "is_directed"):
        found = _graph_events(source, options) if options.temporal else from_networkx(source)
    else:
        raise InputError(
            f"Cannot read a {type(source).__name__}. Give a data set's name, a path, a DataFrame, "
            "a networkx graph or a matrix."
        )
    if options.temporal and isinstance(found, Network):
        raise InputError(f"{found.name} has no times. Read it with lpr.load.")
    return found


def _named(name: str) -> Network | Events:
    if name in FROM_NETWORKX:
        import networkx as nx

        return from_networkx(getattr(nx, FROM_NETWORKX[name])())
    expected, path = catalog().events[name], fetch(name)
    found = _file(path, Options(temporal=bool(expected)))
    if isinstance(found, Events) and found.n_events != int(expected):
        raise InputError(f"{path} has {found.n_events:,} events, and {name} has {int(expected):,}.")
    if isinstance(found, Network) and name == "b97":  # He et al. dropped its one isolated node
        return found.subnetwork(np.flatnonzero(found.degree))
    return found


def _file(path: Path, options: Options) -> Network | Events:
    if not os.path.exists(path):
        beside = path.parent.iterdir() if os.path.isdir(path.parent) else ()
        known = [*catalog().index, *sorted(map(str, beside))]
        raise unknown("data set or file", str(path), known, "There is no such file.")
    try:
        return replace(_parse(*unpack(path), options), name=path.name)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _parse(name: str, data: bytes, options: Options) -> Network | Events:
    suffix = name.rpartition(".")[2]
    if not data:
        raise InputError("It is empty: there are no links.")
    if suffix in ("xls", "ods", "json", "parquet", "adjlist"):
        raise InputError(f"lpr does not read .{suffix} files. Save the links as CSV or .xlsx.")
    if suffix == "mat":
        return formats.read_mat(data)
    if suffix in ("graphml", "gexf"):
        return formats.read_graph_file(suffix, data)
    text = formats.workbook_as_text(data) if suffix == "xlsx" else decode(data, options.encoding)
    if suffix == "gml":
        return formats.read_graph_file(suffix, text)
    if suffix == "mtx" or re.match(r"\s*%+MatrixMarket", text):
        return formats.read_matrix_market(text)
    if suffix in ("net", "paj") or re.match(r"(?i)\s*\*(vertices|network)\s", text):
        return read_pajek(text.split("\n"))
    return read_edge_list(text, options)


def _graph_events(graph: Any, options: Options) -> Network | Events:
    links = [{"source": u, "target": v} | data for u, v, data in graph.edges(data=True)]
    return read_frame(pd.DataFrame(links), options)
