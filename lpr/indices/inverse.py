"""Chosen entries of the inverse of a sparse positive definite matrix, without forming it.

Most nodes of a real network have few links. Eliminating them, round by round, is a sparse Cholesky
factorisation that stops at the well connected core:

    M⁻¹ = outer · outerᵀ + onto_core · core⁻¹ · onto_coreᵀ

The core is inverted densely or, if it is large and few entries are wanted, solved by iteration.
"""

import numpy as np
from scipy import sparse

from lpr.compute import Bools, Floats, Ints, cached_on_owner, kernel
from lpr.data.limits import check_memory
from lpr.indices.kernels.traversals import Groups
from lpr.indices.pairs import Pairs
from lpr.parallel import one_blas_thread

SMALL_CORE = 300  # below this, dense algebra is quicker than another round
LARGE_CORE = 4000  # above this, iteration is considered
MOST_LINKS = 32  # eliminating a node links all its neighbours, so busy nodes stay in the core

Sparse = tuple[Ints, Ints, Floats]  # a CSR matrix's indptr, indices and data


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
        self.factors = _arrays(self.outer), _arrays(self.onto_core)
        self.known_diagonal = np.full(matrix.shape[0], np.nan)
        self.cache: dict = {}

    def entries(self, pairs: Pairs) -> Floats:
        """M⁻¹[u, v]."""
        out, (outer, onto_core) = np.zeros(len(pairs)), self.factors
        pairs.traverse(_add_outer, outer, self.outer.shape[1], out)
        if self.core.shape[0] > LARGE_CORE and self._iterates(pairs.n_sources):
            self._add_core_by_iteration(pairs, out)
        else:
            pairs.traverse(_add_core, onto_core, self._core_inverse(), out)
        return out

    def diagonal(self, pairs: Pairs) -> tuple[Floats, Floats]:
        """M⁻¹[u, u] and M⁻¹[v, v]."""
        wanted = np.zeros(len(self.known_diagonal), bool)
        wanted[pairs.u] = wanted[pairs.v] = True
        nodes = np.flatnonzero(wanted & np.isnan(self.known_diagonal))
        self.known_diagonal[nodes] = self.entries(Pairs(pairs.net, nodes, nodes))
        return self.known_diagonal[pairs.u], self.known_diagonal[pairs.v]

    def row_sums(self) -> Floats:
        spread = self.onto_core.sum(axis=0)
        if self.core.shape[0] > LARGE_CORE and self._iterates(1):
            solved = self._solve_core(spread)
        else:
            solved = np.einsum("ij,j", self._core_inverse(), spread)
        return self.outer @ self.outer.sum(axis=0) + self.onto_core @ solved

    def _iterates(self, n_columns: int) -> bool:
        # Rough seconds. Past an hour, the dense route is tried and says what memory it lacks.
        dense = 0 if self.cache.get("is inverted") else min(self.core.shape[0] ** 3 / 4e10, 3600)
        return n_columns * self.core.nnz * 1e-7 < dense

    def _add_core_by_iteration(self, pairs: Pairs, out: Floats) -> None:
        u, v = sorted([pairs.u, pairs.v], key=lambda end: len(np.unique(end)))
        for x in np.unique(u):
            column = self._solve_core(self.onto_core[[x]].toarray()[0])
            out[u == x] += self.onto_core[v[u == x]] @ column

    def _solve_core(self, right: Floats) -> Floats:
        from scipy.sparse.linalg import cg

        with one_blas_thread():
            solved, failed = cg(
                self.core, right, rtol=1e-13, M=sparse.diags_array(1 / self.core.diagonal())
            )
        if failed:
            raise RuntimeError("Conjugate gradients did not converge on this network's core.")
        return solved

    @cached_on_owner
    def _core_inverse(self) -> Floats:
        from scipy.linalg import inv

        size = self.core.shape[0]
        work = f"A global index on this network, whose core has {size:,} nodes,"
        check_memory(
            2 * 8 * size**2, work, "Score fewer pairs, or use a quasi-local index like l3."
        )
        self.cache["is inverted"], dense = True, self.core.toarray(order="F")
        with one_blas_thread():
            return inv(dense, True, False, assume_a="pos").T if size else dense


def _arrays(matrix: sparse.csr_array) -> Sparse:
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
def _add_outer(groups: Groups, outer: Sparse, n_columns: int, out: Floats) -> None:
    (sources, starts, targets, rows), (indptr, at, values) = groups, outer
    row = np.zeros(n_columns)
    for s, x in enumerate(sources):
        for e in range(indptr[x], indptr[x + 1]):
            row[at[e]] = values[e]
        for i in range(starts[s], starts[s + 1]):
            out[rows[i]] += _dot(outer, targets[i], row)
        for e in range(indptr[x], indptr[x + 1]):
            row[at[e]] = 0


@kernel
def _add_core(groups: Groups, onto_core: Sparse, dense: Floats, out: Floats) -> None:
    (sources, starts, targets, rows), (indptr, at, values) = groups, onto_core
    row = np.empty(len(dense))
    for s, x in enumerate(sources):
        if 30 * (starts[s + 1] - starts[s]) < len(dense):  # too few targets to pay for a whole row
            for i in range(starts[s], starts[s + 1]):
                for e in range(indptr[x], indptr[x + 1]):
                    out[rows[i]] += values[e] * _dot(onto_core, targets[i], dense[at[e]])
            continue
        row[:] = 0
        for e in range(indptr[x], indptr[x + 1]):
            share, through = values[e], dense[at[e]]
            for c in range(len(row)):
                row[c] += share * through[c]
        for i in range(starts[s], starts[s + 1]):
            out[rows[i]] += _dot(onto_core, targets[i], row)


@kernel
def _dot(matrix: Sparse, y: int, vector: Floats) -> float:
    (indptr, at, values), total = matrix, 0.0
    for e in range(indptr[y], indptr[y + 1]):
        total += values[e] * vector[at[e]]
    return total
