"""Leading vectors by subspace iteration, which is quick and close enough for a feature."""

import numpy as np
from scipy import sparse

from lpr.compute import Floats
from lpr.parallel import one_blas_thread

ROUNDS = 4


def leading_eigenvectors(matrix: sparse.csr_array, rank: int) -> tuple[Floats, Floats]:
    """The eigenvalues of a symmetric matrix that are furthest from 0, and their vectors."""
    from scipy.linalg import eigh

    matrix = matrix.astype(np.float32)
    with one_blas_thread():
        basis = _subspace(matrix, rank)
        values, rotation = eigh(basis.T @ (matrix @ basis))
        leading = np.argsort(-np.abs(values))[:rank]
        return values[leading], basis @ rotation[:, leading]


def leading_singular_vectors(matrix: sparse.csr_array, rank: int) -> tuple[Floats, Floats, Floats]:
    """Left vectors, values and right vectors, largest first."""
    from scipy.linalg import svd

    matrix = matrix.astype(np.float32)
    with one_blas_thread():
        basis = _subspace(matrix, rank)
        right, values, rotation = svd(matrix.T @ basis, full_matrices=False, check_finite=False)
        return basis @ rotation[:rank].T, values[:rank], right[:, :rank]


def _subspace(matrix: sparse.csr_array, rank: int) -> Floats:
    from scipy.linalg import qr

    shape = matrix.shape[0], min(rank + max(rank // 4, 8), *matrix.shape)
    basis = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(ROUNDS):
        basis = qr(matrix @ (matrix.T @ basis), mode="economic", check_finite=False)[0]
    return basis
