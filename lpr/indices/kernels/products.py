"""Compiled entries of matrix products. `groups` is as in `traversals`."""

from typing import Any

import numba
import numpy as np
from scipy import sparse

from lpr.compute import KERNEL_OPTIONS, Floats, Ints, kernel
from lpr.indices.kernels.traversals import Groups

Sparse = tuple[Ints, Ints, Floats]  # a CSR matrix's indptr, indices and data


def as_arrays(matrix: sparse.sparray, values: bool = True) -> Sparse:
    matrix = matrix.tocsr()
    return (
        matrix.indptr.astype(np.uint32),
        matrix.indices.astype(np.uint32),
        matrix.data.astype(float) if values else np.empty(0),
    )


@kernel
def add_sparse_product(
    groups: Groups, left: Sparse, middle: Any, right: Sparse, n_columns: int, out: Floats
) -> None:
    """Add (left · middle · rightᵀ)[source, target]. `middle` is sparse too, or None."""
    sources, starts, targets, rows = groups
    row = np.zeros(n_columns)
    for s, x in enumerate(sources):
        _write_row(left, middle, x, row, False)
        for i in range(starts[s], starts[s + 1]):
            out[rows[i]] += _dot(right, targets[i], row)
        _write_row(left, middle, x, row, True)


@kernel
def _write_row(left: Sparse, middle: Any, x: int, row: Floats, erase: bool) -> None:
    indptr, at, values = left
    for e in range(indptr[x], indptr[x + 1]):
        if middle is None:
            row[at[e]] = 0.0 if erase else values[e]
        else:
            for f in range(middle[0][at[e]], middle[0][at[e] + 1]):
                column = middle[1][f]
                row[column] = 0.0 if erase else row[column] + values[e] * middle[2][f]


@kernel
def add_dense_product(
    groups: Groups, left: Sparse, dense: Floats, right: Sparse, out: Floats
) -> None:
    """Add (left · dense · rightᵀ)[source, target]."""
    (sources, starts, targets, rows), (indptr, at, values) = groups, left
    row = np.empty(len(dense))
    for s, x in enumerate(sources):
        if 30 * (starts[s + 1] - starts[s]) < len(dense):  # too few targets to pay for a whole row
            for i in range(starts[s], starts[s + 1]):
                for e in range(indptr[x], indptr[x + 1]):
                    out[rows[i]] += values[e] * _dot(right, targets[i], dense[at[e]])
            continue
        row[:] = 0
        for e in range(indptr[x], indptr[x + 1]):
            share, through = values[e], dense[at[e]]
            for c in range(len(row)):
                row[c] += share * through[c]
        for i in range(starts[s], starts[s + 1]):
            out[rows[i]] += _dot(right, targets[i], row)


@kernel
def _dot(matrix: Sparse, y: int, vector: Floats) -> float:
    (indptr, at, values), total = matrix, 0.0
    for e in range(indptr[y], indptr[y + 1]):
        total += values[e] * vector[at[e]]
    return total


# Free to reorder a sum, which lets it use vector instructions. The order is the same for each pair.
@numba.njit(**KERNEL_OPTIONS, fastmath={"reassoc"})
def partial_dots(left: Floats, right: Floats, u: Ints, v: Ints, cuts: Ints, out: Floats) -> None:
    """out[j, pair]: the dot product of left[u] and right[v], over their first cuts[j] columns."""
    for i in range(len(u)):
        total, start = np.float64(0), 0
        for j, cut in enumerate(cuts):
            a, b, part = left[u[i], start:cut], right[v[i], start:cut], left.dtype.type(0)
            for c in range(len(a)):
                part += a[c] * b[c]
            total, start = total + part, cut
            out[j, i] = total
