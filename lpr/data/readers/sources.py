"""Which reader a file or an object goes to."""

import io
import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lpr.data.catalog import catalog
from lpr.data.readers import formats
from lpr.data.readers.attributes import features
from lpr.data.readers.files import decode, is_netzschleuder, unpack
from lpr.data.readers.graph_files import read_gexf, read_gml, read_graphml, read_json
from lpr.data.readers.graphs import from_networkx, labels_of
from lpr.data.readers.listing import Listing
from lpr.data.readers.matrices import from_matrix, refuse_list
from lpr.data.readers.node_files import as_values
from lpr.data.readers.options import ADJACENCY_LIST, LIST, Options
from lpr.data.readers.pajek import read_pajek, with_labels
from lpr.data.readers.tables import read_frame, read_rows, read_sif, read_text
from lpr.errors import InputError, unknown


def read_object(source: Any, options: Options) -> Listing:
    if isinstance(source, pd.DataFrame):
        return read_frame(source, options)
    if hasattr(source, "is_directed"):
        return from_networkx(source, options)
    if sparse.issparse(source):
        return from_matrix(source)
    is_list = options.shape == LIST or options.columns is not None or options.temporal
    if isinstance(source, np.ndarray) and source.dtype.kind in "biuf" and not is_list:
        if options.shape is None and source.ndim == 2:
            refuse_list(np.asarray(source))
        return from_matrix(source)
    if isinstance(source, Iterable) and not isinstance(source, dict | bytes):
        rows = list(source)
        if all(isinstance(row, tuple | list | np.ndarray | dict) for row in rows):
            is_pairs = all(isinstance(row, tuple) for row in rows)
            return read_frame(
                pd.DataFrame(rows),
                replace(options, shape=options.shape or (LIST if is_pairs else None)),
            )
    raise InputError(
        f"Cannot read a {type(source).__name__}. Give a data set's name, a path, a DataFrame, "
        "a networkx graph, a matrix or a list of pairs."
    )


def existing_file(source: str | os.PathLike) -> Path:
    path = Path(source).expanduser()
    if not os.path.exists(path):
        beside = path.parent.iterdir() if os.path.isdir(path.parent) else ()
        known = [*catalog().index, *sorted(map(str, beside))]
        raise unknown("data set or file", str(path), known, "There is no such file.")
    return path


def read_file(path: Path, options: Options) -> Listing:
    if is_netzschleuder(path):
        return _read_netzschleuder(path, options)
    name, data = unpack(path)
    suffix = name.rpartition(".")[2]
    if not data:
        raise InputError("It is empty: there are no links.")
    if suffix in ("xls", "ods"):
        raise InputError(f"lpr does not read .{suffix} files. Save the links as CSV or .xlsx.")
    if suffix == "mat" and b"\0" in data[:200]:  # Pajek's .mat is text
        return formats.read_mat(data)
    if suffix == "npz":
        return formats.read_npz(data, options.attributes)
    if suffix in ("graphml", "gexf"):  # as bytes, since XML names its own encoding
        return (read_gexf if suffix == "gexf" else read_graphml)(data, options)
    if suffix == "parquet":
        return read_frame(formats.read_parquet(data), options)
    if suffix == "xlsx":
        return read_rows(formats.read_sheet(data), options)
    text = decode(data, options.encoding)
    del data  # a large file would be in memory twice
    return _read_text_file(suffix, text, options)


def _read_text_file(suffix: str, text: str, options: Options) -> Listing:
    if suffix == "gml":
        return read_gml(text, options)
    if suffix in ("json", "cyjs"):
        return read_json(text, options)
    if suffix == "sif":
        return read_sif(text)
    if suffix == "mtx" or re.match(r"\s*%+MatrixMarket", text):
        return formats.read_matrix_market(text)
    if suffix == "paj" or re.match(r"(?i)(\s*%.*\n)*\s*\*(vertices|network)\s", text[:100_000]):
        return read_pajek(text.split("\n"), options.attributes)
    if re.match(r"(?i)\s*(<\?xml|<!doctype|<html|dl[ ,\n]\s*n[a-z]?\s*=|nodedef>)", text):
        raise InputError("lpr does not read this format. Save the links as CSV or GraphML.")
    if suffix == "adjlist" and options.shape is None:
        options = replace(options, shape=ADJACENCY_LIST, header=bool(options.header))
    return read_text(text, options)


def _read_netzschleuder(path: Path, options: Options) -> Listing:
    """edges.csv gives each end as a row of nodes.csv. Both have their header in a comment."""
    edges, nodes = (
        decode(unpack(path, name)[1], options.encoding).removeprefix("# ")
        for name in ("edges.csv", "nodes.csv")
    )
    listing = read_text(edges, replace(options, header=True, separator=",", shape=LIST))
    with formats.reading("Netzschleuder's nodes.csv"):
        table = pd.read_csv(io.StringIO(nodes), skipinitialspace=True, dtype=str, na_filter=False)
        table = table.loc[:, ~table.columns.str.startswith("_")]  # _pos is a layout
        at = pd.Index(table.pop("index")).get_indexer(listing.nodes.astype(str))
    if (at < 0).any():
        raise InputError(f"A link ends at {listing.nodes[at < 0][0]}, which is not in nodes.csv.")
    labels = labels_of(enumerate(table.to_dict("records") or [{}] * len(table)))
    values = features(table.apply(as_values), table.index) if options.attributes else table[[]]
    listing = replace(listing, nodes=table.index, u=at[listing.u], v=at[listing.v], shape="graph")
    return with_labels(replace(listing, attributes=None if values.empty else values), labels)
