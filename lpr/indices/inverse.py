"""Chosen entries of the inverse of a sparse matrix, without forming it.

Most nodes of a real network have few links. Eliminating them, round by round, is a sparse LU
factorisation that stops at the well connected core:

    M⁻¹ = left.outer · right.outerᵀ + left.onto_core · core⁻¹ · right.onto_coreᵀ

The core is inverted densely or, if it is large and few entries are wanted, solved by iteration.
M must need no pivoting: it is positive definite, or else I less a walk that dies out.
"""

from copy import copy
from functools import cached_property

import numpy as np
from scipy import sparse

from lpr.compute import Bools, Floats, Ints, cached_on_owner, distinct, kernel
from lpr.data.limits import check_memory
from lpr.indices.kernels.products import Sparse, add_dense_product, add_sparse_product, as_arrays
from lpr.indices.pairs import Pairs
from lpr.indices.solving import LANES, invert, solve
from lpr.parallel import each_in_threads, progress

SMALL_CORE = 300  # below this, dense algebra is quicker than another round
LARGE_CORE = 4000  # above this, iteration is considered
MOST_LINKS = 32  # eliminating a node links all its neighbours, so busy nodes stay in the core


class Factors:
    def __init__(self, outer: sparse.csr_array, onto_core: sparse.csr_array) -> None:
        self.outer, self.onto_core = outer, onto_core

    def eliminate(self, leaves: Bools, pivot: Floats, across: sparse.csr_array) -> "Factors":
        taken = self.onto_core[:, leaves]
        outer = sparse.hstack([self.outer, taken @ sparse.diags_array(pivot**-0.5)], format="csr")
        step = sparse.diags_array(-1 / pivot) @ across
        return Factors(outer, self.onto_core[:, ~leaves] + taken @ step)

    def after(self, matrix: sparse.csr_array) -> "Factors":
        return Factors(matrix @ self.outer, matrix @ self.onto_core)

    @cached_property
    def arrays(self) -> tuple[Sparse, Sparse]:
        return as_arrays(self.outer.sorted_indices()), as_arrays(self.onto_core.sorted_indices())


class Inverse:
    def __init__(self, matrix: sparse.csr_array, symmetric: bool = True) -> None:
        core, identity = matrix.tocsr(), sparse.eye_array(matrix.shape[0], format="csr")
        left = right = Factors(identity[:, :0], identity)
        while core.shape[0] > SMALL_CORE:
            leaves = _leaves(core if symmetric else abs(core) + abs(core.T))
            if leaves.sum() < 0.03 * len(leaves):
                break
            pivot, rest = core.diagonal()[leaves], core[~leaves]
            outward, inward = core[leaves][:, ~leaves], rest[:, leaves]
            left = left.eliminate(leaves, pivot, outward)
            right = left if symmetric else right.eliminate(leaves, pivot, inward.T)
            core = (rest[:, ~leaves] - inward @ (sparse.diags_array(1 / pivot) @ outward)).tocsr()
        self.left, self.right, self.core, self.symmetric = left, right, core, symmetric
        self.known_diagonal = np.full(matrix.shape[0], np.nan)
        self.cache: dict = {}

    def between(self, before: sparse.csr_array, after: sparse.csr_array) -> "Inverse":
        """before · M⁻¹ · afterᵀ, for its entries. It shares the core's inverse."""
        product = copy(self)
        product.left, product.right = self.left.after(before), self.right.after(after)
        return product

    def transposed(self) -> "Inverse":
        """Of a product with a symmetric M."""
        product = copy(self)
        product.left, product.right = self.right, self.left
        return product

    def entries(self, pairs: Pairs) -> Floats:
        """M⁻¹[u, v]."""
        out, ordered = np.zeros(len(pairs)), self.left is not self.right or not self.symmetric
        (left, left_onto), (right, right_onto) = self.left.arrays, self.right.arrays
        width = self.left.outer.shape[1]
        pairs.traverse(add_sparse_product, left, None, right, width, out, ordered=ordered)
        if self.core.shape[0] > LARGE_CORE and self._iterates(pairs.n_sources):
            self._add_core_by_iteration(pairs, out)
        else:
            dense = self._core_inverse()
            pairs.traverse(add_dense_product, left_onto, dense, right_onto, out, ordered=ordered)
        return out

    def diagonal(self, pairs: Pairs) -> tuple[Floats, Floats]:
        """M⁻¹[u, u] and M⁻¹[v, v]."""
        wanted = np.zeros(len(self.known_diagonal), bool)
        wanted[pairs.u] = wanted[pairs.v] = True
        nodes = np.flatnonzero(wanted & np.isnan(self.known_diagonal))
        self.known_diagonal[nodes] = self.entries(Pairs(pairs.net, nodes, nodes))
        return self.known_diagonal[pairs.u], self.known_diagonal[pairs.v]

    @cached_on_owner
    def row_sums(self) -> Floats:
        spread = self.right.onto_core.sum(axis=0)
        if self.core.shape[0] > LARGE_CORE and self._iterates(1):
            solved = solve(self.core, spread, self.symmetric)
        else:
            solved = np.einsum("ij,j", self._core_inverse(), spread)
        return self.left.outer @ self.right.outer.sum(axis=0) + self.left.onto_core @ solved

    def _iterates(self, n_columns: int) -> bool:
        # Rough seconds. Past an hour, the dense route is tried and says what memory it lacks.
        dense = 0 if self.cache.get("is inverted") else min(self.core.shape[0] ** 3 / 4e10, 3600)
        return n_columns * self.core.nnz * (2e-8 if self.symmetric else 1e-7) < dense

    def _add_core_by_iteration(self, pairs: Pairs, out: Floats) -> None:
        """One solve for each node at that end of the pairs which has fewer."""
        by_u = pairs.u, self.left.onto_core, self.core.T, pairs.v, self.right.onto_core
        by_v = pairs.v, self.right.onto_core, self.core, pairs.u, self.left.onto_core
        near, onto, core, far, back = min(by_u, by_v, key=lambda way: len(distinct(way[0])))
        nodes, order, core = distinct(near), np.argsort(near, kind="stable"), core.tocsr()
        rows = np.split(order, np.searchsorted(near[order], nodes[1:]))

        def add(start: int) -> None:
            some = slice(start, start + LANES)
            columns = solve(core, onto[nodes[some]].toarray().T, self.symmetric)
            for at, column in zip(rows[some], columns.T, strict=True):
                out[at] += back[far[at]] @ column
            bar.update(columns.shape[1])

        with progress("solving", len(nodes)) as bar:
            each_in_threads(add, range(0, len(nodes), LANES))

    @cached_on_owner
    def _core_inverse(self) -> Floats:
        check_dense_inverse(self.core.shape[0])
        dense = invert(self.core.toarray(), self.symmetric)
        if not self.symmetric:
            dense[dense < 1e-15] = 0  # pivoting leaves noise where no walk leads
        self.cache["is inverted"] = True
        return dense


def check_dense_inverse(size: int) -> None:
    work = f"A global index on this network, whose core has {size:,} nodes,"
    check_memory(2 * 8 * size**2, work, "Score fewer pairs, or use a quasi-local index like l3.")


def _leaves(pattern: sparse.csr_array) -> Bools:
    """Nodes with few links, and none among themselves."""
    links = np.diff(pattern.indptr) - 1
    most = min(max(np.quantile(links, 0.4), 3), MOST_LINKS)
    order = np.argsort(links, kind="stable")[: np.sum(links <= most)]
    return _unlinked_set(pattern.indptr, pattern.indices, order)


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
