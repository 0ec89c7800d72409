"""The formats that SciPy, pandas and networkx read, and the limits that they do not check."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pandas as pd

from lpr.data.limits import check_size
from lpr.data.network import Network
from lpr.data.readers.objects import TWO_MODE, from_matrix, from_networkx
from lpr.data.readers.pajek import numbered_labels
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


def read_mat(data: bytes) -> Network:
    from scipy.io import loadmat, whosmat

    with _reading("a MATLAB file"):
        shapes = {name: shape for name, shape, _ in whosmat(io.BytesIO(data))}
        square = [name for name, shape in shapes.items() if shape == (shape[0],) * 2 != (1, 1)]
        usual = [name for name in square if name.lower() in ("net", "network", "a", "adjacency")]
        if len(found := usual or square) != 1:
            raise InputError(f"It must hold one square adjacency matrix, and has {shapes}.")
        check_size(shapes[found[0]][0], "nodes")
        if (found[0], shapes[found[0]], "sparse") not in whosmat(io.BytesIO(data)):
            check_size(shapes[found[0]][0] ** 2, "bytes unpacked")
        return from_matrix(
            loadmat(io.BytesIO(data), variable_names=found, spmatrix=False)[found[0]]
        )


def read_matrix_market(text: str) -> Network:
    from scipy.io import mminfo, mmread

    # Network Repository's banner has one % where the standard has two.
    data = ("%%" + text.lstrip().lstrip("%") + "\n").encode()
    with _reading("Matrix Market"):
        rows, columns, entries, form, *_ = mminfo(io.BytesIO(data))
        if rows != columns:
            raise InputError(f"The matrix is {rows} by {columns}. {TWO_MODE}")
        check_size(rows, "nodes")
        check_size(entries, "links")
        matrix = mmread(io.BytesIO(data), spmatrix=False)
    return from_matrix(matrix, pd.Index(np.arange(1, rows + 1)), keep_zeros=form == "coordinate")


def read_graph_file(suffix: str, content: bytes | str) -> Network:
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
    if len(set(map(str, nx.get_node_attributes(graph, "bipartite").values()))) > 1:
        raise InputError(TWO_MODE)
    # A GraphML id is the label, unless it is the n0, n1, ... that tools make up.
    keeps_ids = suffix == "graphml" and not all(re.fullmatch(r"n\d+", node) for node in graph)
    labels = {}
    for i, (node, data) in enumerate(graph.nodes(data=True)):
        label = data.get("label", data.get("name"))
        labels[i] = str(node if keeps_ids or label is None else label)
    net = from_networkx(graph)
    nodes, notes = numbered_labels(labels, len(graph))
    return replace(net, nodes=nodes, notes=net.notes + notes)


def workbook_as_text(data: bytes) -> str:
    """An .xlsx file's one sheet, or that named edges or links, as text with a line per row."""
    with _reading("an Excel workbook"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_size(sum(each.file_size for each in archive.infolist()), "bytes unpacked")
        sheets = pd.read_excel(io.BytesIO(data), None, header=None, dtype=object, na_filter=False)
    tables = {name: sheet for name, sheet in sheets.items() if sheet.shape[1] > 1}
    tables = {name: tables[name] for name in tables if name.lower() in ("edges", "links")} or tables
    if len(tables) != 1:
        raise InputError(
            f"It has {len(tables)} sheets with a table {list(tables)}. Save the links in a file of "
            "their own, or give lpr pandas.read_excel(path, sheet_name=...)."
        )
    return tables.popitem()[1].to_csv(sep="\t", header=False, index=False, lineterminator="\n")
