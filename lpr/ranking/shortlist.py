"""Each source's likeliest candidates, for a model that is too costly to score them all.

A model's best pairs are of two sorts: those that are close, and those with a target that suits
nearly anyone. Walks find the first, and a few whole rows of the model's own scores the second.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from lpr.compute import Floats, Ints, distinct
from lpr.data.network import Network
from lpr.indices.kernels.products import as_arrays
from lpr.indices.local import inverse_degree
from lpr.indices.pairs import Rows
from lpr.indices.tags import Tags
from lpr.predictors.protocol import Model
from lpr.ranking.candidates import Candidates, runs
from lpr.ranking.nearby import nearby
from lpr.ranking.sweep import sweep

FAN_OUT = 200  # neighbours of each node that a walk follows, at the least
PILOTS = 12  # whole rows from which the popular targets are learned
PER_WIDTH = 5  # a row has about this many candidates for each unit of width


@dataclass(frozen=True, eq=False, kw_only=True)
class Shortlist(Candidates):
    """The `width` best of each source by each of several cheap rankings."""

    width: int
    guides: tuple[Network, ...]  # undirected, to walk on
    popular: tuple[Ints, ...]  # targets, best first

    @property
    def size(self) -> int:
        return len(self.sources) * self.width * PER_WIDTH

    def rows(self, sources: Ints) -> tuple[Ints, Ints]:
        found = [self._popular(sources, order) for order in self.popular]
        skip, bounds = (self.skip.indptr, self.skip.indices), self.net.space.rows(sources)
        found += [nearby(*walk, skip, sources, *bounds, self.width) for walk in self._walks]
        row, v = np.divmod(distinct(np.concatenate(found)), self.net.n_nodes)
        return np.bincount(row, minlength=len(sources)).cumsum(), v

    def within(self, tags: Tags, stop_after: int = 0) -> Candidates:
        return self

    def keys(self) -> Ints:
        """All its pairs, each once."""
        blocks = self.blocks(self.sources, ())
        return distinct(np.concatenate([self.net.space.keys(each.u, each.v) for each in blocks]))

    def _popular(self, sources: Ints, order: Ints) -> Ints:
        # Enough that `width` of them remain once the source's own links are struck out.
        lengths = np.minimum(self.width + 1 + self.skip.out_degree[sources], len(order))
        row, v = np.repeat(np.arange(len(sources)), lengths), order[runs(0 * lengths, lengths)]
        return (row * self.net.n_nodes + v)[self.allow(sources[row], v)]

    @cached_property
    def _walks(self) -> list[tuple]:
        """For each guide: its links, a random walk's step, and each node's share per link."""
        walks, fan_out = [], max(FAN_OUT, 4 * self.width)
        for guide in self.guides:
            per_link = inverse_degree(guide)
            step = sparse.diags_array(per_link) @ _followed(guide, fan_out)
            walks.append(
                ((guide.indptr, guide.indices), as_arrays(step.sorted_indices()), per_link)
            )
        return walks


def shortlist(
    model: Model, candidates: Candidates, width: int, rng: np.random.Generator
) -> Shortlist:
    net, sources = candidates.net, candidates.sources
    pilots = Candidates(net, candidates.skip, rng.choice(sources, min(PILOTS, len(sources)), False))
    (ranks,) = sweep([(model, lambda: _SecondBestRank(net.n_nodes))], pilots)
    popular = _targets_by(ranks.best[1], net, sources), by_in_degree(net, sources)
    guides = net.undirected, *model.scorer.guides
    return Shortlist(net, candidates.skip, sources, width=width, guides=guides, popular=popular)


def by_in_degree(net: Network, sources: Ints) -> Ints:
    return _targets_by(-net.in_degree, net, sources)


def _targets_by(rank: Ints, net: Network, sources: Ints) -> Ints:
    (first,), (last,) = net.space.rows(sources[:1])
    return first + np.argsort(rank[first:last], kind="stable")


class _SecondBestRank:
    """Each target's two best ranks. The best may be owed to being close to that one source."""

    def __init__(self, n_nodes: int) -> None:
        self.best = np.full((2, n_nodes), n_nodes)

    def add(self, rows: Rows, scores: Floats) -> None:
        for row in np.split(np.arange(len(rows)), rows.ends[:-1]):
            v = rows.v[row[np.argsort(-scores[row], kind="stable")]]
            self.best[:, v] = np.sort(np.vstack([self.best[:, v], np.arange(len(v))]), axis=0)[:2]

    def merge(self, later: "_SecondBestRank") -> None:
        self.best = np.sort(np.vstack([self.best, later.best]), axis=0)[:2]


def _followed(guide: Network, fan_out: int) -> sparse.csr_array:
    """The links to each node's best connected neighbours."""
    if guide.degree.max() <= fan_out:
        return guide.adjacency
    u, v = guide.arcs()
    order = np.lexsort((-guide.degree[v], u))
    kept = order[np.arange(len(u)) - guide.indptr[u] < fan_out]
    return sparse.csr_array((np.ones(len(kept)), (u[kept], v[kept])), shape=guide.adjacency.shape)
