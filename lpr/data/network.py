"""A simple network that remembers the user's labels."""

from copy import copy
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lpr.compute import Bools, Floats, Ints, kernel, read_only
from lpr.data.labels import labels_at
from lpr.data.limits import check_size
from lpr.data.space import UNDIRECTED, Space
from lpr.errors import InputError


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """Nodes are labels to the user and positions 0..n-1 to the code. Make one with `lpr.load`.

    The neighbours of x are `indices[indptr[x]:indptr[x + 1]]`, in increasing order, and `weights`
    runs beside `indices`. The two are unsigned, which spares kernels a test at every look-up.
    All arrays are read-only, since every method reads the same ones.
    """

    nodes: pd.Index
    indptr: Ints
    indices: Ints
    weights: Floats
    name: str = "network"
    notes: tuple[str, ...] = ()
    cache: dict = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        for array in self.indptr, self.indices, self.weights:
            read_only(array)

    @property
    def space(self) -> Space:
        return Space(UNDIRECTED, self.n_nodes)

    @property
    def n_nodes(self) -> int:
        return len(self.nodes)

    @property
    def n_links(self) -> int:
        return len(self.indices) // 2

    @property
    def n_non_links(self) -> int:
        return self.space.size - self.n_links

    @cached_property
    def degree(self) -> Ints:
        return read_only(np.diff(self.indptr).astype(np.int64))

    @property
    def adjacency(self) -> sparse.csr_array:
        """The matrix with a 1 for every link, whatever its weight. Copy it to change it."""
        return copy(self._adjacency)  # shallow, as some of SciPy's edits swap a matrix's arrays

    @cached_property
    def _adjacency(self) -> sparse.csr_array:
        matrix = self.matrix(np.ones(len(self.indices)))
        for array in matrix.data, matrix.indices, matrix.indptr:
            read_only(array)
        return matrix

    def matrix(self, values: Floats) -> sparse.csr_array:
        """A matrix with the given value for each entry of `indices`."""
        # Copies, because SciPy edits a matrix in place and the kernels trust these arrays.
        parts = values.copy(), self.indices.astype(np.int32), self.indptr.astype(np.int32)
        return sparse.csr_array(parts, shape=(self.n_nodes, self.n_nodes))

    def arcs(self) -> tuple[Ints, Ints]:
        """Each link in both directions, in the order of `indices`."""
        return np.repeat(np.arange(self.n_nodes), self.degree), self.indices.astype(np.int64)

    def links(self) -> tuple[Ints, Ints]:
        """Each link once, as positions."""
        u, v = self.arcs()
        once = self.space.is_spelled(u, v)
        return u[once], v[once]

    def linked(self, u: Ints, v: Ints) -> Bools:
        return _entries(self.indptr, self.indices, u, v) >= 0

    def weight(self, u: Ints, v: Ints) -> Floats:
        """Each pair's weight, or 0 if it is not linked."""
        at, weights = _entries(self.indptr, self.indices, u, v), np.zeros(len(u))
        weights[at >= 0] = self.weights[at[at >= 0]]
        return weights

    def labelled(self, u: Ints, v: Ints) -> np.ndarray:
        """Pairs of positions as an array of pairs of labels."""
        return np.column_stack([np.asarray(labels_at(self.nodes, end)) for end in (u, v)])

    def without(self, u: Ints, v: Ints) -> "Network":
        """The same nodes, without these links. Each must be a link, and be given once."""
        keep = np.ones(len(self.indices), bool)
        keep[_entries(self.indptr, self.indices, u, v)] = False
        keep[_entries(self.indptr, self.indices, v, u)] = False
        lost = np.bincount(np.concatenate([u, v]) + 1, minlength=self.n_nodes + 1).cumsum()
        indptr = (self.indptr - lost).astype(np.uint32)
        return Network(self.nodes, indptr, self.indices[keep], self.weights[keep], self.name)

    def without_links(self) -> "Network":
        no_arcs = np.zeros_like(self.indptr)
        return replace(self, indptr=no_arcs, indices=self.indices[:0], weights=self.weights[:0])

    def subnetwork(self, members: Ints) -> "Network":
        """The nodes at these increasing positions, and the links among them."""
        part = self.matrix(self.weights)[members][:, members]
        return replace(self, nodes=pd.Index(self.nodes[members].array), **_csr_fields(part))

    def to_networkx(self) -> Any:
        import networkx as nx

        graph = nx.from_scipy_sparse_array(self.matrix(self.weights))
        return nx.relabel_nodes(graph, dict(enumerate(self.nodes)))

    def __getstate__(self) -> dict:
        # A job for another process carries the network, and not all that was derived from it.
        return {each.name: getattr(self, each.name) for each in fields(self)} | {"cache": {}}

    def __setstate__(self, state: dict) -> None:
        vars(self).update(state)
        self.__post_init__()

    def __repr__(self) -> str:
        size = f"{counted(self.n_nodes, 'node')}, {counted(self.n_links, 'link')}"
        return "\n  ".join([f"{self.name}: {size}", *self.notes])


def from_links(
    nodes: pd.Index,
    u: Ints,
    v: Ints,
    weights: Floats | None = None,
    directed: int | None = 0,
    notes: tuple[str, ...] = (),
) -> Network:
    """Make listed links undirected and simple, and note what that took. Repeats add their weights.

    `directed` is how many of them the source called directed, or None if it does not say.
    """
    n = len(nodes)
    check_size(n, "nodes")
    check_size(len(u), "links")
    weights = np.ones(len(u)) if weights is None else np.asarray(weights, float)
    if not np.isfinite(weights).all():
        raise InputError(f"A link has the weight {weights[~np.isfinite(weights)][0]}.")
    keep = u != v
    u, v, weights = u[keep].astype(np.int32), v[keep].astype(np.int32), weights[keep]
    both_ways = np.concatenate([u, v]), np.concatenate([v, u])
    matrix = sparse.coo_array((np.tile(weights, 2), both_ways), shape=(n, n)).tocsr()
    direction = (
        f"{counted(len(u), 'listed link')} read as undirected"
        if directed is None
        else f"{counted(directed, 'directed link')} made undirected"
    )
    tidied = (
        f"{direction}, {counted(len(u) - matrix.nnz // 2, 'repeat')} merged, "
        f"{counted(len(keep) - len(u), 'self-loop')} dropped"
    )
    return Network(nodes, **_csr_fields(matrix), notes=(*notes, tidied))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _csr_fields(matrix: sparse.csr_array) -> dict[str, Any]:
    matrix.sort_indices()
    return {
        "indptr": matrix.indptr.astype(np.uint32),
        "indices": matrix.indices.astype(np.uint32),
        "weights": matrix.data,
    }


@kernel
def entry(indptr: Ints, indices: Ints, x: int, y: int) -> int:
    """Where y stands in `indices` as a neighbour of x, or -1."""
    low, high = np.int64(indptr[x]), np.int64(indptr[x + 1])
    while low < high:
        middle = (low + high) // 2
        if indices[middle] < y:
            low = middle + 1
        else:
            high = middle
    return int(low) if low < indptr[x + 1] and indices[low] == y else -1


@kernel
def _entries(indptr: Ints, indices: Ints, u: Ints, v: Ints) -> Ints:
    found = np.empty(len(u), np.int64)
    for i in range(len(u)):
        found[i] = entry(indptr, indices, u[i], v[i])
    return found
