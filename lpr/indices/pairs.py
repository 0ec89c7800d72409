"""A batch of node pairs, with what the formulas read. Each thing is gathered once per batch."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import numpy as np

from lpr.compute import Bools, Floats, Ints, cached_on_owner
from lpr.data.network import Network
from lpr.indices.kernels.traversals import common_neighbour_sums
from lpr.indices.kernels.two_hop import two_hop_blocks

# What each node adds to a pair when it is their common neighbour.
Term = Callable[[Network], Floats]


class Pairs:
    """Pairs (u[i], v[i]) of positions in `net`. Terms named up front are summed in one pass."""

    def __init__(self, net: Network, u: Ints, v: Ints, terms: Iterable[Term] = ()) -> None:
        self.net, self.u, self.v = net, np.ascontiguousarray(u), np.ascontiguousarray(v)
        self.terms = tuple(dict.fromkeys(terms))
        self.sums: dict[Term, Floats] = {}
        self.cache: dict = {}

    def __len__(self) -> int:
        return len(self.v)

    def common_sum(self, term: Term) -> Floats:
        """For each pair, the sum of a term over its common neighbours."""
        if term not in self.sums:
            wanted = [each for each in dict.fromkeys((*self.terms, term)) if each not in self.sums]
            values = np.array([each(self.net) for each in wanted])
            out = common_neighbour_sums(self.net, self.u, self.v, values)
            self.sums.update(zip(wanted, out, strict=True))
        return self.sums[term]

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
    """Pairs that come a source at a time: the row of sources[i] ends before ends[i]."""

    def __init__(self, net: Network, sources: Ints, ends: Ints, v: Ints) -> None:
        self.net, self.sources, self.ends, self.v = net, sources, ends, v
        self.terms, self.sums, self.cache = (), {}, {}

    @cached_property
    def u(self) -> Ints:  # type: ignore[override]  # made only for the formulas that read it
        return np.repeat(self.sources, np.diff(self.ends, prepend=0))


def two_hop_rows(
    net: Network,
    skip: Network,
    sources: Ints,
    terms: Iterable[Term],
    each_pair_once: bool = False,
    stop_after: int = 0,
) -> Iterator[Rows]:
    """The sources' pairs that share a neighbour in `net` and are not linked in `skip`.

    `each_pair_once` and `stop_after` are as for `two_hop_blocks`. A batch is valid until the next is asked for.
    """
    terms = tuple(dict.fromkeys(terms)) or (one,)
    values = np.array([term(net) for term in terms])
    for *layout, sums in two_hop_blocks(
        net, skip, np.ascontiguousarray(sources), each_pair_once, values, stop_after
    ):
        rows = Rows(net, *layout)
        rows.sums.update(zip(terms, sums, strict=True))
        yield rows


@cached_on_owner
def degree(net: Network) -> Floats:
    return net.degree.astype(float)


def one(net: Network) -> Floats:
    return np.ones(net.n_nodes)
