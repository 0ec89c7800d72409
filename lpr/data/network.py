"""A simple network that remembers the user's labels."""

from copy import copy
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lpr.compute import Bools, Floats, Ints, cached_on_owner, kernel, read_only
from lpr.data.arcs import counted_arcs
from lpr.data.attributes import Attributes
from lpr.data.labels import Labelled, as_index
from lpr.data.limits import check_size
from lpr.data.space import DIRECTED, TWO_MODE, UNDIRECTED
from lpr.errors import InputError


@dataclass(frozen=True, eq=False, repr=False)
class Network(Labelled):
    """An undirected, directed or two-mode network. Make one with `lpr.load`.

    All arrays are read-only, since every method reads the same ones.

    Attributes
    ----------
    nodes : Index
        The labels. Arrays refer to a node by its position here.
    left, right : Index
        The labels of a two-mode network's sides. The left ones come first in `nodes`.
    kind : {"undirected", "directed", "two-mode"}
    n_nodes, n_links, n_non_links : int
    degree : array of int
    adjacency, weighted_adjacency : sparse array
    attributes : DataFrame
        A row for each node, by position.
    indptr, indices, weights : array
        The links from x go to `indices[indptr[x]:indptr[x + 1]]`, in increasing order, and
        `weights` runs beside `indices`. The first two are unsigned, which spares kernels a test at
        every look-up.

    Examples
    --------
    >>> net = lpr.load([("ann", "bob"), ("bob", "eve")])
    >>> list(net.nodes), net.degree
    (['ann', 'bob', 'eve'], array([1, 2, 1]))
    >>> net.labelled(*net.links()).tolist()
    [['ann', 'bob'], ['bob', 'eve']]
    """

    nodes: pd.Index
    indptr: Ints
    indices: Ints
    weights: Floats
    name: str = "network"
    notes: tuple[str, ...] = ()
    kind: str = UNDIRECTED
    n_left: int = 0
    node_data: Attributes | None = None
    cache: dict = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        for array in self.indptr, self.indices, self.weights:
            read_only(array)

    @property
    def n_links(self) -> int:
        return len(self.indices) // (1 if self.kind == DIRECTED else 2)

    @property
    def n_non_links(self) -> int:
        return self.space.size - self.n_links

    @property
    def attributes(self) -> pd.DataFrame:
        """A row for each node, by position."""
        if self.node_data is None:
            return pd.DataFrame(index=pd.RangeIndex(self.n_nodes))
        return self.node_data.table.copy()

    @cached_property
    def out_degree(self) -> Ints:
        return read_only(np.diff(self.indptr).astype(np.int64))

    @property
    def in_degree(self) -> Ints:
        return self.reverse.out_degree

    @cached_property
    def degree(self) -> Ints:
        """Each node's links, which in a directed network are those in and those out."""
        return read_only(self.out_degree + (self.in_degree if self.kind == DIRECTED else 0))

    @property
    def adjacency(self) -> sparse.csr_array:
        """The matrix with a 1 at [u, v] for every link, whatever its weight. It is read-only."""
        return copy(_adjacency(self))  # shallow, as some of SciPy's edits swap a matrix's arrays

    @property
    def weighted_adjacency(self) -> sparse.csr_array:
        return self.matrix(self.weights)

    @property
    def undirected(self) -> "Network":
        """Without direction. The two links of a mutual pair become one, and add their weights."""
        return _undirected(self) if self.kind == DIRECTED else self

    @property
    def reverse(self) -> "Network":
        """With every link turned round."""
        return _reverse(self) if self.kind == DIRECTED else self

    def matrix(self, values: Floats) -> sparse.csr_array:
        """A matrix with the given value for each entry of `indices`."""
        # Copies, because SciPy edits a matrix in place and the kernels trust these arrays.
        parts = values.copy(), self.indices.astype(np.int32), self.indptr.astype(np.int32)
        return sparse.csr_array(parts, shape=(self.n_nodes, self.n_nodes))

    def arcs(self) -> tuple[Ints, Ints]:
        """The ends of each entry of `indices`. A link with no direction has two."""
        return np.repeat(np.arange(self.n_nodes), self.out_degree), self.indices.astype(np.int64)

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

    def without(self, u: Ints, v: Ints) -> "Network":
        """The same nodes, without these links. Each must be a link, and be given once."""
        if self.kind != DIRECTED:
            u, v = np.concatenate([u, v]), np.concatenate([v, u])
        keep = np.ones(len(self.indices), bool)
        keep[_entries(self.indptr, self.indices, u, v)] = False
        lost = np.bincount(u + 1, minlength=self.n_nodes + 1).cumsum()
        indptr = (self.indptr - lost).astype(np.uint32)
        return replace(
            self, indptr=indptr, indices=self.indices[keep], weights=self.weights[keep], notes=()
        )

    def without_links(self) -> "Network":
        indptr, indices, weights = np.zeros_like(self.indptr), self.indices[:0], self.weights[:0]
        return replace(self, indptr=indptr, indices=indices, weights=weights, notes=())

    def subnetwork(self, members: Ints) -> "Network":
        """The nodes at these increasing positions, and the links among them."""
        return replace(
            self,
            nodes=as_index(self.nodes[members]),
            n_left=int(np.searchsorted(members, self.n_left)),
            node_data=self.node_data and self.node_data.take(members),
            **_csr_fields(self.weighted_adjacency[members][:, members]),
        )

    def to_networkx(self) -> Any:
        """Two-mode nodes get the attribute `bipartite`, and (side, label) if labels are shared."""
        import networkx as nx

        empty = nx.DiGraph if self.kind == DIRECTED else nx.Graph
        graph, labels = (
            nx.from_scipy_sparse_array(self.weighted_adjacency, create_using=empty),
            list(self.nodes),
        )
        if self.kind == TWO_MODE:
            nx.set_node_attributes(graph, {x: int(x >= self.n_left) for x in graph}, "bipartite")
            if not self.nodes.is_unique:
                labels = [("left", x) for x in self.left] + [("right", x) for x in self.right]
        return nx.relabel_nodes(graph, dict(enumerate(labels)))

    def __getstate__(self) -> dict:
        # A job for another process carries the network, and not all that was derived from it.
        return {each.name: getattr(self, each.name) for each in fields(self)} | {"cache": {}}

    def __setstate__(self, state: dict) -> None:
        vars(self).update(state)
        self.__post_init__()

    def __repr__(self) -> str:
        size = f"{nodes_in_words(self)}, {counted(self.n_links, 'link')}"
        negative = int(np.sum(self.weights < 0)) // (1 if self.kind == DIRECTED else 2)
        signs = [f"{counted(negative, 'link')} with a negative weight"] if negative else []
        return "\n  ".join([f"{self.name}: {size}", *self.notes, *signs])


def from_links(
    nodes: pd.Index,
    u: Ints,
    v: Ints,
    weights: Floats | None = None,
    kind: str = UNDIRECTED,
    n_left: int = 0,
) -> Network:
    """A simple network from listed links: self-loops are dropped, and repeats add their weights."""
    n = len(nodes)
    check_size(n, "nodes")
    check_size(len(u), "links")
    if weights is None:
        return Network(nodes, *counted_arcs(u, v, n, kind != DIRECTED), kind=kind, n_left=n_left)
    weights = np.asarray(weights, float)
    if not np.isfinite(weights).all():
        raise InputError(f"A link has the weight {weights[~np.isfinite(weights)][0]}.")
    keep = u != v
    u, v, weights = u[keep].astype(np.int32), v[keep].astype(np.int32), weights[keep]
    if kind != DIRECTED:
        u, v, weights = np.concatenate([u, v]), np.concatenate([v, u]), np.tile(weights, 2)
    matrix = sparse.coo_array((weights, (u, v)), shape=(n, n)).tocsr()
    return Network(nodes, **_csr_fields(matrix), kind=kind, n_left=n_left)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def nodes_in_words(data: Labelled) -> str:
    if data.kind == TWO_MODE:
        return f"two-mode, {len(data.left):,} + {len(data.right):,} nodes"
    return ("directed, " if data.kind == DIRECTED else "") + counted(data.n_nodes, "node")


@cached_on_owner
def _adjacency(net: Network) -> sparse.csr_array:
    matrix = net.matrix(np.ones(len(net.indices)))
    for array in matrix.data, matrix.indices, matrix.indptr:
        read_only(array)
    return matrix


@cached_on_owner
def _undirected(net: Network) -> Network:
    merged = from_links(net.nodes, *net.arcs(), net.weights)
    return replace(merged, name=net.name, node_data=net.node_data)


@cached_on_owner
def _reverse(net: Network) -> Network:
    return replace(net, **_csr_fields(net.weighted_adjacency.T.tocsr()))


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
