"""A batch of node pairs, with what the formulas read. Each thing is gathered once per batch."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import numpy as np

from lpr.compute import Bools, Floats, Ints, cached_on_owner
from lpr.data.network import Network
from lpr.indices.kernels import spreading
from lpr.indices.kernels.products import Sparse, add_sparse_product, partial_dots
from lpr.indices.kernels.traversals import Groups, common_neighbour_sums, grouped
from lpr.parallel import in_threads

# What each node adds to a pair when it is their common neighbour, or weighs in a walk through it.
Term = Callable[[Network], Floats]


class Pairs:
    """Pairs (u[i], v[i]) of positions in `net`. Terms named up front are summed in one pass.

    Most formulas ignore direction, so `pairs.net` has none. `pairs.original` is as it was given.
    """

    def __init__(self, net: Network, u: Ints, v: Ints, terms: Iterable[Term] = ()) -> None:
        self.u = np.ascontiguousarray(u)
        self._start(net, v, terms)

    def _start(self, net: Network, v: Ints, terms: Iterable[Term]) -> None:
        self.original, self.net, self.v = net, net.undirected, np.ascontiguousarray(v)
        self.terms = tuple(dict.fromkeys(terms))
        self.sums: dict[Any, Floats] = {}  # by term or by walk
        self.cache: dict = {}

    def __len__(self) -> int:
        return len(self.v)

    def take(self, kept: Bools) -> "Pairs":
        return Pairs(self.original, self.u[kept], self.v[kept], self.terms)

    def traverse(self, traversal: Callable, *arguments: Any, ordered: bool = False) -> None:
        """Run a kernel over the pairs, a source at a time. If `ordered`, the source is always u."""

        def run(part: int, parts: int) -> None:
            traversal(self._groups(ordered, part, parts), *arguments)

        in_threads(run, worthwhile=len(self) > 3000)

    @cached_on_owner
    def _groups(self, ordered: bool, part: int, parts: int) -> Groups:
        return grouped(self.net, self.u, self.v, ordered, part, parts)

    @property
    def n_sources(self) -> int:
        """How many sources the whole job has, for a formula that can prepare for many."""
        return min(len(np.unique(self.u)), len(np.unique(self.v)))

    def common_sum(self, term: Term) -> Floats:
        """For each pair, the sum of a term over its common neighbours."""
        if term not in self.sums:
            wanted = [each for each in dict.fromkeys((*self.terms, term)) if each not in self.sums]
            self.sums.update(zip(wanted, self._common_sums(tuple(wanted)), strict=True))
        return self.sums[term]

    def _common_sums(self, terms: tuple[Term, ...]) -> Floats:
        return common_neighbour_sums(self.net, self.u, self.v, term_values(self.net, terms))

    @cached_on_owner
    def walk_sums(self, tolls: tuple[Term, ...], steps: range) -> Floats:
        """[length, toll, pair]: the pair's walks, each weighing its inner nodes' tolls."""
        out, net = np.zeros((len(steps), len(tolls), len(self))), self.net
        weighing = _toll_values(net, tolls), (0,) * len(tolls)
        self.traverse(spreading.walk_sums, net.indptr, net.indices, *weighing, steps.start, out)
        return out

    def product(self, *factors: Sparse) -> Floats:
        """(first · lastᵀ)[u, v] or (first · middle · lastᵀ)[u, v], for sparse matrices."""
        (first, *middle, last), out = factors, np.zeros(len(self))
        width = 1 + max(int(indices.max(initial=0)) for _, indices, _ in factors[-2:])
        between = middle[0] if middle else None
        self.traverse(add_sparse_product, first, between, last, width, out, ordered=True)
        return out

    def dots(self, left: Floats, right: Floats, cuts: Iterable[int] = ()) -> Floats:
        """[cut, pair]: the dot product of left[u] and right[v], or of their first columns."""
        widths = np.array([*cuts] or [left.shape[1]])
        out = np.empty((len(widths), len(self)))

        def run(part: int, parts: int) -> None:
            mine = slice(len(self) * part // parts, len(self) * (part + 1) // parts)
            partial_dots(left, right, self.u[mine], self.v[mine], widths, out[:, mine])

        in_threads(run, worthwhile=len(self) > 10_000)
        return out

    @cached_property
    def ku(self) -> Floats:
        return degree(self.net).take(self.u)

    @cached_property
    def kv(self) -> Floats:
        return degree(self.net).take(self.v)

    @cached_property
    def linked(self) -> Bools:
        return self.net.linked(self.u, self.v)


class Rows(Pairs):
    """Pairs that come a source at a time: the row of sources[i] ends before ends[i].

    Walks and inverses give a long row for little more than the price of one of its pairs.
    """

    def __init__(
        self,
        net: Network,
        sources: Ints,
        ends: Ints,
        v: Ints,
        terms: Iterable[Term] = (),
        n_sources: int = 0,
    ) -> None:
        self.sources, self.ends, self._n_sources = sources, ends, n_sources or len(sources)
        self._start(net, v, terms)

    @cached_property
    def u(self) -> Ints:  # type: ignore[override]  # made only for the formulas that read it
        return np.repeat(self.sources, np.diff(self.ends, prepend=0))

    @property
    def n_sources(self) -> int:
        return self._n_sources

    def take(self, kept: Bools) -> "Rows":
        at = np.flatnonzero(kept)
        layout = self.sources, np.searchsorted(at, self.ends), self.v[at]
        return Rows(self.original, *layout, self.terms, self.n_sources)

    def _groups(self, ordered: bool, part: int, parts: int) -> Groups:
        bounds = np.r_[0, self.ends]
        filled = np.flatnonzero(np.diff(bounds))
        mine = filled[len(filled) * part // parts : len(filled) * (part + 1) // parts]
        starts = np.r_[bounds[mine], self.ends[mine[-1:]]]
        return self.sources[mine], starts, self.v, np.arange(len(self), dtype=np.uint32)

    def _common_sums(self, terms: tuple[Term, ...]) -> Floats:
        return self.walk_sums(terms, range(2, 3))[0]


@cached_on_owner
def term_values(net: Network, terms: tuple[Term, ...]) -> Floats:
    """[term, node]"""
    return np.array([term(net) for term in terms])


@cached_on_owner
def _toll_values(net: Network, tolls: tuple[Term, ...]) -> Floats:
    """[node, toll]"""
    return np.column_stack([toll(net) for toll in tolls])


@cached_on_owner
def degree(net: Network) -> Floats:
    return net.degree.astype(float)


def one(net: Network) -> Floats:
    return np.ones(net.n_nodes)
