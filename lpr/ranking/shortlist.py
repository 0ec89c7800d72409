"""Each source's likeliest candidates, for a model that is too costly to score them all.

A model's best pairs are of two sorts: those that are close, and those with a target that suits
nearly anyone. Walks find the first, and a few whole rows of the model's own scores the second.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lpr.compute import Floats, Ints, cached_on_owner, distinct
from lpr.data.network import Network
from lpr.indices.kernels.products import Sparse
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
    extra: int = 0  # more by the walks of two steps, for a model that likes common neighbours
    guides: tuple[Network, ...]  # undirected, to walk on
    popular: tuple[Ints, ...]  # targets, best first

    @property
    def size(self) -> int:
        return len(self.sources) * (self.width * PER_WIDTH + self.extra // 2)

    def rows(self, sources: Ints) -> tuple[Ints, Ints]:
        found = [self._popular(sources, order) for order in self.popular]
        skip, bounds = (self.skip.indptr, self.skip.indices), self.net.space.rows(sources)
        found += [nearby(*walk, skip, sources, *bounds, self._widths) for walk in self._walks]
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

    @property
    def _widths(self) -> tuple[int, int]:
        return self.width + self.extra, self.width

    @cached_property
    def _walks(self) -> list[tuple]:
        """For each guide: its links, a random walk's steps, and each node's share per link."""
        near, far = (max(FAN_OUT, 4 * self.width, each) for each in self._widths)
        return [
            (
                (each.indptr, each.indices),
                (_step(each, near), _step(each, far)),
                inverse_degree(each),
            )
            for each in self.guides
        ]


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


def _step(guide: Network, fan_out: int) -> Sparse:
    """A random walk's step, to a node's best connected neighbours only."""
    u, v, rank = _by_degree(guide)
    kept, lengths = rank < fan_out, np.minimum(guide.degree, fan_out)
    indptr = np.r_[0, lengths.cumsum()].astype(np.uint32)
    return indptr, v[kept].astype(np.uint32), inverse_degree(guide)[u[kept]]


@cached_on_owner
def _by_degree(guide: Network) -> tuple[Ints, Ints, Ints]:
    """The arcs, and each one's rank among its source's by the degree of its target."""
    (u, v), rank = guide.arcs(), np.zeros(len(guide.indices), np.int32)
    busy = np.flatnonzero(guide.degree[u] > FAN_OUT)
    rank[busy[np.lexsort((-guide.degree[v[busy]], u[busy]))]] = busy - guide.indptr[u[busy]]
    return u, v, rank
