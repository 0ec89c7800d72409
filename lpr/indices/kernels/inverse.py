"""Chosen entries of the inverse of a sparse positive definite matrix, without forming it.

Most nodes of a real network have few links. Eliminating them, round by round, is a sparse Cholesky
factorisation that stops at the well connected core:

    M⁻¹ = outer · outerᵀ + onto_core · core⁻¹ · onto_coreᵀ

The core is inverted densely or, if it is large and few entries are wanted, solved by iteration.
"""

from functools import cached_property

import numpy as np
from scipy import sparse

from lpr.compute import Bools, Floats, Ints, in_threads, kernel, one_blas_thread
from lpr.data.limits import check_memory

SMALL_CORE = 300  # below this, dense algebra is quicker than another round
LARGE_CORE = 4000  # above this, iteration is considered
MOST_LINKS = 32  # eliminating a node links all its neighbours, so busy nodes stay in the core


class Inverse:
    def __init__(self, matrix: sparse.csr_array) -> None:
        core, onto_core = matrix.tocsr(), sparse.eye_array(matrix.shape[0], format="csr")
        outer = [onto_core[:, :0]]
        while core.shape[0] > SMALL_CORE:
            links = np.diff(core.indptr) - 1
            most = min(max(np.quantile(links, 0.4), 3), MOST_LINKS)
            order = np.argsort(links, kind="stable")[: np.sum(links <= most)]
            leaves = _unlinked_set(core.indptr, core.indices, order)
            if leaves.sum() < 0.03 * len(leaves):
                break
            pivot, across = core.diagonal()[leaves], core[leaves][:, ~leaves]
            step = sparse.diags_array(-1 / pivot) @ across
            outer.append(onto_core[:, leaves] @ sparse.diags_array(pivot**-0.5))
            onto_core = onto_core[:, ~leaves] + onto_core[:, leaves] @ step
            core = (core[~leaves][:, ~leaves] + across.T @ step).tocsr()
        self.outer = sparse.hstack(outer, format="csr").sorted_indices()
        self.onto_core, self.core = onto_core.sorted_indices(), core

    def entries(self, u: Ints, v: Ints) -> Floats:
        """M⁻¹[u, v], the same to the last bit as M⁻¹[v, u]."""
        u, v, out = np.minimum(u, v), np.maximum(u, v), np.zeros(len(u))
        iterate = self._iterates(u)
        onto_core = self.onto_core * 0 if iterate else self.onto_core
        onto_core.eliminate_zeros()
        dense = np.zeros((0, 0)) if iterate else self._core_inverse
        factors = *_arrays(self.outer), *_arrays(onto_core), dense

        def run(part: int, parts: int) -> None:
            rows = slice(len(u) * part // parts, len(u) * (part + 1) // parts)
            _entries(*factors, u[rows], v[rows], out[rows])

        in_threads(run, worthwhile=len(u) > 10_000)
        for x in np.unique(u) if iterate else ():
            column = self._solve_core(self.onto_core[[x]].toarray()[0])
            out[u == x] += self.onto_core[v[u == x]] @ column
        return out

    def row_sums(self) -> Floats:
        spread = self.onto_core.sum(axis=0)
        if self._iterates(np.zeros(1, int)):
            solved = self._solve_core(spread)
        else:
            solved = np.einsum("ij,j", self._core_inverse, spread)
        return self.outer @ self.outer.sum(axis=0) + self.onto_core @ solved

    def _iterates(self, columns: Ints) -> bool:
        size = self.core.shape[0]
        if size <= LARGE_CORE or "_core_inverse" in vars(self):
            return False
        # Rough seconds. Past an hour, the dense route is tried and says what memory it lacks.
        return len(np.unique(columns)) * self.core.nnz * 1e-7 < min(size**3 / 4e10, 3600)

    def _solve_core(self, right: Floats) -> Floats:
        from scipy.sparse.linalg import cg

        with one_blas_thread():
            solved, failed = cg(
                self.core, right, rtol=1e-13, M=sparse.diags_array(1 / self.core.diagonal())
            )
        if failed:
            raise RuntimeError("Conjugate gradients did not converge on this network's core.")
        return solved

    @cached_property
    def _core_inverse(self) -> Floats:
        from scipy.linalg import inv

        size = self.core.shape[0]
        work = f"A global index on this network, whose core has {size:,} nodes,"
        check_memory(
            2 * 8 * size**2, work, "Score fewer pairs, or use a quasi-local index like l3."
        )
        with one_blas_thread():
            dense = self.core.toarray(order="F")
            return (
                inv(dense, overwrite_a=True, check_finite=False, assume_a="pos").T
                if size
                else dense
            )


def _arrays(matrix: sparse.csr_array) -> tuple[Ints, Ints, Floats]:
    return matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32), matrix.data


@kernel
def _unlinked_set(indptr: Ints, indices: Ints, order: Ints) -> Bools:
    """Take nodes in order, passing over the neighbours of those taken."""
    taken, barred = np.zeros(len(indptr) - 1, np.bool_), np.zeros(len(indptr) - 1, np.bool_)
    for x in order:
        if not barred[x]:
            taken[x] = True
            for e in range(indptr[x], indptr[x + 1]):
                barred[indices[e]] = True
    return taken


@kernel
def _entries(
    outer_ptr: Ints,
    outer_at: Ints,
    outer: Floats,
    onto_ptr: Ints,
    onto_at: Ints,
    onto: Floats,
    dense: Floats,
    u: Ints,
    v: Ints,
    out: Floats,
) -> None:
    for i in range(len(u)):
        x, y, total = u[i], v[i], 0.0
        e, f = np.int64(outer_ptr[x]), np.int64(outer_ptr[y])
        while e < outer_ptr[x + 1] and f < outer_ptr[y + 1]:
            a, b = outer_at[e], outer_at[f]
            total += outer[e] * outer[f] if a == b else 0.0
            e, f = e + (a <= b), f + (b <= a)
        for g in range(onto_ptr[x], onto_ptr[x + 1]):
            row, across = onto_at[g], 0.0
            for h in range(onto_ptr[y], onto_ptr[y + 1]):
                across += dense[row, onto_at[h]] * onto[h]
            total += onto[g] * across
        out[i] = total
