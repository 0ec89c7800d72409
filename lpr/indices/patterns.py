"""Walks of two or three steps, as the sparse matrices whose product sums them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from lpr.compute import Floats, Ints, cached_on_owner
from lpr.data.network import Network
from lpr.indices.kernels.products import Sparse, as_arrays
from lpr.indices.kernels.reach import row_totals
from lpr.indices.pairs import Pairs, Term, one

ALONG, AGAINST, EITHER = "→", "←", "–"

# A matrix for each step. An inner position past the last node stands for that node once more.
Walk = Callable[[Network], Sequence[sparse.csr_array]]


@dataclass(frozen=True)
class Pattern:
    """The walks whose links point as the arrows do, each weighing its inner nodes' tolls."""

    arrows: str
    toll: Term = one

    def __call__(self, net: Network) -> list[sparse.csr_array]:
        onward, last = self.arrows[:-1], self.arrows[-1]
        return [*(_step(net, arrow, self.toll) for arrow in onward), _step(net, last, one)]


def walk_sum(pairs: Pairs, walk: Walk) -> Floats:
    """For each pair, the sum over its walks."""
    if walk in pairs.sums:  # a sweep found the pairs by these very walks
        return pairs.sums[walk]
    if isinstance(walk, Pattern) and walk.arrows == 3 * EITHER:  # so it can start at either end
        return pairs.walk_sums((walk.toll,), range(3, 4))[0, 0]
    return pairs.product(*_meeting(pairs.original, walk))


def walks_between(net: Network, walk: Walk, x: int, y: int) -> tuple[Ints, Floats]:
    """One pair's walks, heaviest first: a row of inner nodes for each, and its weight."""
    first, *middle, _ = steps(net, walk)
    out, back = first[[x]], _last_step_back(net, walk)[[y]]
    if middle:
        across = middle[0][out.indices][:, back.indices].tocoo()
        inner = np.c_[out.indices[across.row], back.indices[across.col]]
        weights = out.data[across.row] * across.data * back.data[across.col]
    else:
        both = out.multiply(back)
        inner, weights = both.indices[:, None], both.data
    order = np.lexsort((*inner.T[::-1], -weights.round(12)))
    return inner[order] % net.n_nodes, weights[order]


@cached_on_owner
def steps(net: Network, walk: Walk) -> Sequence[sparse.csr_array]:
    return walk(net)


@cached_on_owner
def outward(net: Network, walk: Walk) -> tuple[list[Sparse], Ints]:
    """The steps as `product_blocks` takes them, and at most how many links each row follows."""
    arrays = [as_arrays(step, values=(step.data != 1).any()) for step in steps(net, walk)]
    work = np.diff(arrays[-1][0]).astype(np.int64)
    for indptr, indices, _ in arrays[-2::-1]:
        work = np.minimum(row_totals(indptr, indices, work), len(arrays[-1][1]))
    return arrays, work


@cached_on_owner
def _step(net: Network, arrow: str, toll: Term) -> sparse.csr_array:
    links = {ALONG: net, AGAINST: net.reverse, EITHER: net.undirected}[arrow]
    return links.matrix(toll(net.undirected)[links.indices])


@cached_on_owner
def _last_step_back(net: Network, walk: Walk) -> sparse.csr_array:
    return steps(net, walk)[-1].T.tocsr()


@cached_on_owner
def _meeting(net: Network, walk: Walk) -> tuple[Sparse, ...]:
    """The steps out from a pair's source, and the last one back from its target."""
    return tuple(map(as_arrays, (*steps(net, walk)[:-1], _last_step_back(net, walk))))
