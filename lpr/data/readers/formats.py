"""The formats that SciPy and pandas read, and the limits that they do not check."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lpr.data.limits import check_size
from lpr.data.readers.attributes import sparse_table
from lpr.data.readers.cells import Rows, from_lists
from lpr.data.readers.listing import Listing
from lpr.data.readers.matrices import from_matrix
from lpr.errors import InputError

MAT_HEADER, MAT_COMPRESSED, MAT_SPARSE = 128, 15, 5  # bytes, a type of element, and a class


@contextmanager
def reading(kind: str) -> Iterator[None]:
    """These libraries raise all sorts of errors on a damaged file."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"It does not read as {kind}: {error}") from error


def read_mat(data: bytes) -> Listing:
    from scipy.io import loadmat, whosmat

    with reading("a MATLAB file"):
        shapes = {name: shape for name, shape, _ in whosmat(io.BytesIO(data))}
        tables = [name for name, shape in shapes.items() if len(shape) == 2 and min(shape) > 1]
        square = [name for name in tables if shapes[name][0] == shapes[name][1]]
        usual = [name for name in tables if name.lower() in ("net", "network", "a", "adjacency")]
        if len(found := usual or square or tables) != 1:
            raise InputError(f"It must hold one matrix, or one named net, and has {shapes}.")
        height, width = shapes[found[0]]
        check_size(max(height, width), "nodes")
        if not _is_sparse_variable(data, found[0]):
            check_size(height * width, "bytes unpacked")
        return from_matrix(
            loadmat(io.BytesIO(data), variable_names=found, spmatrix=False)[found[0]]
        )


def _is_sparse_variable(data: bytes, name: str) -> bool:
    """whosmat calls a logical matrix "logical" whether or not it is sparse, so read its class."""
    from scipy.io import whosmat
    from scipy.io.matlab import varmats_from_mat

    kind = next(kind for each, _, kind in whosmat(io.BytesIO(data)) if each == name)
    if kind != "logical":
        return kind == "sparse"
    element = dict(varmats_from_mat(io.BytesIO(data)))[name].getvalue()[MAT_HEADER:]
    if element[0] == MAT_COMPRESSED:
        element = zlib.decompressobj().decompress(element[8:], 32)
    return element[16] == MAT_SPARSE


def read_npz(data: bytes, with_attributes: bool) -> Listing:
    """SciPy's own file, or CSR parts under adj_matrix.* and attr_matrix.*. Nothing is unpickled."""
    with reading("a sparse matrix"):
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
    with reading("a file from scipy.sparse.save_npz"):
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
    with reading("Matrix Market"):
        rows, columns, entries, form, *_ = mminfo(io.BytesIO(data))
        check_size(max(rows, columns), "nodes")
        check_size(entries, "links")
        matrix = mmread(io.BytesIO(data), spmatrix=False)
    names = pd.Index(np.arange(1, rows + 1)), pd.Index(np.arange(1, columns + 1))
    return from_matrix(matrix, *names, keep_zeros=form == "coordinate")


def read_parquet(data: bytes) -> pd.DataFrame:
    from pyarrow.parquet import read_metadata

    with reading("Parquet"):
        about = read_metadata(io.BytesIO(data))
        check_size(about.num_rows, "links")
        groups = map(about.row_group, range(about.num_row_groups))
        check_size(sum(each.total_byte_size for each in groups), "bytes unpacked")
        return pd.read_parquet(io.BytesIO(data))


def read_sheet(data: bytes, usual: tuple[str, str] = ("edges", "links")) -> Rows:
    """An .xlsx file's one sheet, or that with a usual name."""
    with reading("an Excel workbook"):
        _check_unpacked(data)
        sheets = pd.read_excel(io.BytesIO(data), None, header=None, dtype=object, na_filter=False)
    tables = {name: sheet for name, sheet in sheets.items() if sheet.shape[1] > 1}
    tables = {name: tables[name] for name in tables if name.lower() in usual} or tables
    if len(tables) != 1:
        raise InputError(
            f"It has {len(tables)} sheets with a table {list(tables)}. Save the {usual[1]} in a "
            "file of their own, or give lpr pandas.read_excel(path, sheet_name=...)."
        )
    sheet = tables.popitem()[1]
    first = int((sheet != "").any().argmax())  # a table need not start in column A
    return from_lists(sheet.iloc[:, first:].map(str).to_numpy().tolist())
