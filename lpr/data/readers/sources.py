"""Which reader a file or an object goes to."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lpr.data.catalog import catalog
from lpr.data.readers import formats
from lpr.data.readers.files import decode, unpack
from lpr.data.readers.listing import Listing
from lpr.data.readers.matrices import from_matrix
from lpr.data.readers.objects import from_networkx
from lpr.data.readers.pajek import read_pajek
from lpr.data.readers.tables import Options, read_edge_list, read_frame
from lpr.errors import InputError, unknown


def read_object(source: Any, options: Options) -> Listing:
    if isinstance(source, pd.DataFrame):
        return read_frame(source, options)
    if sparse.issparse(source) or isinstance(source, np.ndarray):
        return from_matrix(source)
    if hasattr(source, "is_directed"):
        return (
            _graph_events(source, options)
            if options.temporal
            else from_networkx(source, options.attributes)
        )
    raise InputError(
        f"Cannot read a {type(source).__name__}. Give a data set's name, a path, a DataFrame, "
        "a networkx graph or a matrix."
    )


def existing_file(source: str | os.PathLike) -> Path:
    path = Path(source).expanduser()
    if not os.path.exists(path):
        beside = path.parent.iterdir() if os.path.isdir(path.parent) else ()
        known = [*catalog().index, *sorted(map(str, beside))]
        raise unknown("data set or file", str(path), known, "There is no such file.")
    return path


def read_file(path: Path, options: Options) -> Listing:
    name, data = unpack(path)
    suffix = name.rpartition(".")[2]
    if not data:
        raise InputError("It is empty: there are no links.")
    if suffix in ("xls", "ods", "json", "parquet", "adjlist"):
        raise InputError(f"lpr does not read .{suffix} files. Save the links as CSV or .xlsx.")
    if suffix == "mat":
        return formats.read_mat(data)
    if suffix == "npz":
        return formats.read_npz(data, options.attributes)
    if suffix in ("graphml", "gexf"):
        return formats.read_graph_file(suffix, data, options.attributes)
    text = formats.workbook_as_text(data) if suffix == "xlsx" else decode(data, options.encoding)
    if suffix == "gml":
        return formats.read_graph_file(suffix, text, options.attributes)
    if suffix == "mtx" or re.match(r"\s*%+MatrixMarket", text):
        return formats.read_matrix_market(text)
    if suffix in ("net", "paj") or re.match(r"(?i)\s*\*(vertices|network)\s", text):
        return read_pajek(text.split("\n"), options.attributes)
    return read_edge_list(text, options)


def _graph_events(graph: Any, options: Options) -> Listing:
    links = [{"source": u, "target": v} | data for u, v, data in graph.edges(data=True)]
    timed = read_frame(pd.DataFrame(links), options)
    static = from_networkx(graph, with_attributes=False)
    at = static.nodes.get_indexer(timed.nodes)
    sides = None if static.sides is None else static.sides[at]
    declared: dict[str, Any] = {
        "one_way": static.one_way,
        "two_mode_because": static.two_mode_because,
    }
    return replace(timed, shape="graph", sides=sides, **declared)
