"""The formats that SciPy, pandas and networkx read, and the limits that they do not check."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lpr.data.limits import check_size
from lpr.data.readers.attributes import sparse_table
from lpr.data.readers.listing import Listing
from lpr.data.readers.matrices import from_matrix
from lpr.data.readers.objects import from_networkx
from lpr.data.readers.pajek import with_labels
from lpr.errors import InputError


@contextmanager
def _reading(kind: str) -> Iterator[None]:
    """These libraries raise all sorts of errors on a damaged file."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"It does not read as {kind}: {error}") from error


def read_mat(data: bytes) -> Listing:
    from scipy.io import loadmat, whosmat

    with _reading("a MATLAB file"):
        shapes = {name: shape for name, shape, _ in whosmat(io.BytesIO(data))}
        tables = [name for name, shape in shapes.items() if len(shape) == 2 and min(shape) > 1]
        square = [name for name in tables if shapes[name][0] == shapes[name][1]]
        usual = [name for name in tables if name.lower() in ("net", "network", "a", "adjacency")]
        if len(found := usual or square or tables) != 1:
            raise InputError(f"It must hold one matrix, or one named net, and has {shapes}.")
        height, width = shapes[found[0]]
        check_size(max(height, width), "nodes")
        if (found[0], shapes[found[0]], "sparse") not in whosmat(io.BytesIO(data)):
            check_size(height * width, "bytes unpacked")
        return from_matrix(
            loadmat(io.BytesIO(data), variable_names=found, spmatrix=False)[found[0]]
        )


def read_npz(data: bytes, with_attributes: bool) -> Listing:
    """SciPy's own file, or CSR parts under adj_matrix.* and attr_matrix.*. Nothing is unpickled."""
    with _reading("a sparse matrix"):
        _check_unpacked(data)
        parts = np.load(io.BytesIO(data), allow_pickle=False)
        if "adj_matrix.data" not in parts:
            return from_matrix(npz_matrix(data))
        listing = from_matrix(_csr(parts, "adj_matrix"))
        if not with_attributes or "attr_matrix.data" not in parts:
            return listing
        table = sparse_table(_csr(parts, "attr_matrix")).add_prefix("attr ")
    if len(table) != len(listing.nodes):
        raise InputError(
            f"It has {len(listing.nodes):,} nodes and {len(table):,} rows of attributes. "
            "Leave those out with nodes=False."
        )
    return replace(listing, attributes=table)


def npz_matrix(data: bytes) -> Any:
    """What scipy.sparse.save_npz wrote."""
    with _reading("a file from scipy.sparse.save_npz"):
        _check_unpacked(data)
        return _checked(sparse.load_npz(io.BytesIO(data)))


def _csr(parts: Any, name: str) -> Any:
    arrays = tuple(parts[f"{name}.{part}"] for part in ("data", "indices", "indptr"))
    return _checked(sparse.csr_array(arrays, shape=tuple(parts[f"{name}.shape"])))


def _checked(matrix: Any) -> Any:
    check_size(max(matrix.shape), "nodes")
    if hasattr(matrix, "check_format"):
        matrix.check_format()  # SciPy's kernels trust the indices
    return matrix


def _check_unpacked(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(sum(each.file_size for each in archive.infolist()), "bytes unpacked")


def read_matrix_market(text: str) -> Listing:
    from scipy.io import mminfo, mmread

    # Network Repository's banner has one % where the standard has two.
    data = ("%%" + text.lstrip().lstrip("%") + "\n").encode()
    with _reading("Matrix Market"):
        rows, columns, entries, form, *_ = mminfo(io.BytesIO(data))
        check_size(max(rows, columns), "nodes")
        check_size(entries, "links")
        matrix = mmread(io.BytesIO(data), spmatrix=False)
    names = pd.Index(np.arange(1, rows + 1)), pd.Index(np.arange(1, columns + 1))
    return from_matrix(matrix, *names, keep_zeros=form == "coordinate")


def read_graph_file(suffix: str, content: bytes | str, with_attributes: bool) -> Listing:
    """GML as text, or GraphML or GEXF as bytes, since XML names its own encoding."""
    import networkx as nx

    with _reading(suffix.upper()):
        if isinstance(content, str):
            # networkx refuses a repeated link unless the file declares that there may be some.
            content = re.sub(r"\bmultigraph\s+\d", "", content, count=1)
            content = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", content, count=1)
            graph = nx.parse_gml(content, label=None)
        else:
            graph = (nx.read_gexf if suffix == "gexf" else nx.read_graphml)(io.BytesIO(content))
    # A GraphML id is the label, unless it is the n0, n1, ... that tools make up.
    keeps_ids = suffix == "graphml" and not all(re.fullmatch(r"n\d+", node) for node in graph)
    labels = {}
    for i, (node, data) in enumerate(graph.nodes(data=True)):
        label = data.get("label", data.get("name"))
        labels[i] = str(node if keeps_ids or label is None else label)
    return with_labels(from_networkx(graph, with_attributes), labels)


def workbook_as_text(data: bytes, usual: tuple[str, str] = ("edges", "links")) -> str:
    """An .xlsx file's one sheet, or that with a usual name, as text with a line per row."""
    with _reading("an Excel workbook"):
        _check_unpacked(data)
        sheets = pd.read_excel(io.BytesIO(data), None, header=None, dtype=object, na_filter=False)
    tables = {name: sheet for name, sheet in sheets.items() if sheet.shape[1] > 1}
    tables = {name: tables[name] for name in tables if name.lower() in usual} or tables
    if len(tables) != 1:
        raise InputError(
            f"It has {len(tables)} sheets with a table {list(tables)}. Save the {usual[1]} in a "
            "file of their own, or give lpr pandas.read_excel(path, sheet_name=...)."
        )
    return tables.popitem()[1].to_csv(sep="\t", header=False, index=False, lineterminator="\n")
