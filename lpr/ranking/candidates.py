"""The pairs that a sweep visits, as blocks of rows of bounded size."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lpr.compute import Bools, Ints, distinct, kernel
from lpr.data.network import Network
from lpr.data.space import DIRECTED, TWO_MODE
from lpr.indices.kernels.reach import product_blocks, row_totals
from lpr.indices.kernels.two_hop import two_hop_blocks
from lpr.indices.pairs import Rows, Term, one, term_values
from lpr.indices.patterns import EITHER, Pattern, Walk, outward
from lpr.indices.tags import FORMULA, Tags

BLOCK = 100_000  # pairs at a time
FEWEST_ROWS = 8  # in a block, to share the scratch arrays that each kernel sets up
MOST_WORK = 5 * 10**10  # steps up to which a method scores every candidate: about a minute's worth


@dataclass(frozen=True, eq=False)
class Candidates:
    """The sources' pairs in the space of `net`, which the methods see, less the links of `skip`."""

    net: Network
    skip: Network
    sources: Ints
    each_pair_once: bool = False

    @property
    def size(self) -> int:
        """About how many there are."""
        first, last = self.net.space.rows(self.sources, self.each_pair_once)
        return int(np.sum(last - first))

    def are_affordable(self, tags: Tags) -> bool:
        steps = tags.cost + 2 * self.net.n_links / self.net.n_nodes
        if tags.hops is not None or self.size * steps <= MOST_WORK:
            return True
        each = 1 if tags.cost == FORMULA else tags.cost  # a formula's sum comes with the walk
        return tags.walk is not None and self.within(tags).size * each <= MOST_WORK

    def of(self, sources: Ints) -> "Candidates":
        return replace(self, sources=sources)

    def allow(self, u: Ints, v: Ints) -> Bools:
        return self.net.space.holds(u, v) & ~self.skip.linked(u, v)

    def rows(self, sources: Ints) -> tuple[Ints, Ints]:
        """Where each source's row ends, and the targets."""
        first, last = self.net.space.rows(sources, self.each_pair_once)
        return _whole_rows(self.skip.indptr, self.skip.indices, sources, first, last)

    def blocks(self, sources: Ints, terms: Sequence[Term]) -> Iterator[Rows]:
        size = max(BLOCK, self.net.n_nodes // 3)  # as each block sets up arrays over all nodes
        per_block = max(size * len(self.sources) // max(self.size, 1), FEWEST_ROWS)
        for start in range(0, len(sources), per_block):
            block = np.ascontiguousarray(sources[start : start + per_block])
            yield Rows(self.net, block, *self.rows(block), terms, len(self.sources))

    def share(self, part: int, parts: int) -> Ints:
        """One thread's sources. For lists, the threads' shares follow one another."""
        if self.each_pair_once or parts == 1:
            return self.sources[part::parts]
        work = (self.work() + 100).cumsum()  # a row's fixed cost is about 100 steps
        cuts = np.searchsorted(work, work[-1] * np.arange(1, parts) / parts)
        return np.split(self.sources, cuts)[part]

    def work(self) -> Ints:
        """How the sources' rows compare in cost."""
        return np.zeros_like(self.sources)

    def within(self, tags: Tags, stop_after: int = 0) -> "Candidates":
        """Those that a method can tell from 0, if it keeps to some walks or to a hop or two."""
        where = self.net, self.skip, self.sources, self.each_pair_once
        if tags.walk is not None:
            return Walked(*where, walk=tags.walk)
        if stop_after and _has_dense_rows(self.net.undirected):  # a sum, for lists
            return Walked(*where, walk=Pattern(2 * EITHER, tags.terms[0]), term=tags.terms[0])
        if tags.hops == 2 and self.net.kind != TWO_MODE:
            return TwoHop(*where, stop_after)
        if tags.hops is not None:  # two hops never cross the sides
            u, v = self.net.links() if self.each_pair_once else self.net.arcs()
            return self.only((u * self.net.n_nodes + v)[self.allow(u, v)])
        return self

    def only(self, keys: Ints) -> "Listed":
        return Listed(self.net, self.skip, self.sources, self.each_pair_once, keys=distinct(keys))


def non_links(net: Network, skip: Network) -> Candidates:
    """Every pair that is no link of `skip`, each once."""
    return Candidates(net, skip, net.space.sources, each_pair_once=True)


@dataclass(frozen=True, eq=False, kw_only=True)
class Listed(Candidates):
    keys: Ints  # source × nodes + target, in increasing order

    @property
    def size(self) -> int:
        return len(self.keys)

    def rows(self, sources: Ints) -> tuple[Ints, Ints]:
        n = self.net.n_nodes
        first, last = np.searchsorted(self.keys, [sources * n, (sources + 1) * n])
        return np.cumsum(last - first), self.keys[runs(first, last - first)] % n

    def within(self, tags: Tags, stop_after: int = 0) -> Candidates:
        return self


@dataclass(frozen=True, eq=False)
class TwoHop(Candidates):
    """Their sums over common neighbours come with the walk that finds them."""

    stop_after: int = 0  # as for `two_hop_blocks`

    @property
    def size(self) -> int:
        return int(self.net.degree @ self.net.degree) * len(self.sources) // self.net.n_nodes

    def blocks(self, sources: Ints, terms: Sequence[Term]) -> Iterator[Rows]:
        terms, sources = tuple(dict.fromkeys(terms)) or (one,), np.ascontiguousarray(sources)
        view = self.net.undirected
        how = (
            term_values(view, terms),
            self.each_pair_once and self.net.kind != DIRECTED,
            self.stop_after,
        )
        for block, ends, v, sums in two_hop_blocks(view, self.skip, sources, *how):
            rows = Rows(self.net, block, ends, v)
            rows.sums.update(zip(terms, sums, strict=True))
            yield rows

    def work(self) -> Ints:
        view = self.net.undirected
        return row_totals(view.indptr, view.indices, view.degree)[self.sources]


@dataclass(frozen=True, eq=False, kw_only=True)
class Walked(Candidates):
    """Their sums over some walks come with the walks that find them."""

    walk: Walk
    term: Term | None = None  # if the walks are those through common neighbours

    @property
    def size(self) -> int:
        return int(self.work().sum())

    def blocks(self, sources: Ints, terms: Sequence[Term]) -> Iterator[Rows]:
        sources, steps = np.ascontiguousarray(sources), outward(self.net, self.walk)[0]
        bounds = self.net.space.rows(sources, self.each_pair_once)
        for block, ends, v, sums in product_blocks(steps, self.skip, sources, *bounds):
            rows = Rows(self.net, block, ends, v, terms)
            rows.sums[self.term or self.walk] = sums
            yield rows

    def work(self) -> Ints:
        return outward(self.net, self.walk)[1][self.sources]


def _has_dense_rows(net: Network) -> bool:
    """Do two steps reach much of the network, and not just by way of one hub?"""
    walks = float(net.degree @ net.degree)
    return walks > max(net.n_nodes**2 / 10, 2.0 * net.degree.max() ** 2)


def runs(starts: Ints, lengths: Ints) -> Ints:
    """The ranges with these starts and lengths, one after another."""
    return np.arange(lengths.sum()) + np.repeat(starts + lengths - lengths.cumsum(), lengths)


@kernel
def _whole_rows(
    indptr: Ints, indices: Ints, sources: Ints, first: Ints, last: Ints
) -> tuple[Ints, Ints]:
    room = 1
    for row in range(len(sources)):
        room += last[row] - first[row]
    ends, targets, size = np.empty(len(sources), np.int64), np.empty(room, np.int64), 0
    is_open = np.ones(len(indptr) - 1, np.uint8)
    for row, x in enumerate(sources):
        is_open[x] = 0
        for e in range(indptr[x], indptr[x + 1]):
            is_open[indices[e]] = 0
        for y in range(first[row], last[row]):
            targets[np.uint64(size)] = y
            size += is_open[np.uint64(y)]
        is_open[x], ends[row] = 1, size
        for e in range(indptr[x], indptr[x + 1]):
            is_open[indices[e]] = 1
    return ends, targets[:size]
