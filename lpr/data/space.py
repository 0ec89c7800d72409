"""The pairs that could be links: unordered, ordered, or one node from each of two sides."""

from dataclasses import dataclass

import numpy as np

from lpr.compute import Bools, Ints

UNDIRECTED, DIRECTED, TWO_MODE = KINDS = ("undirected", "directed", "two-mode")
ONE_MODE = (UNDIRECTED, DIRECTED)


@dataclass(frozen=True)
class Space:
    """Pairs of the positions 0..n-1. In a two-mode space the first `n_left` are the left side.

    Each pair has one spelling: u < v if undirected, and u on the left if two-mode.
    """

    kind: str
    n_nodes: int
    n_left: int = 0

    @property
    def size(self) -> int:
        if self.kind == TWO_MODE:
            return self.n_left * (self.n_nodes - self.n_left)
        return self.n_nodes * (self.n_nodes - 1) // (1 if self.kind == DIRECTED else 2)

    @property
    def sources(self) -> Ints:
        """The nodes that can come first in a pair."""
        return np.arange(self.n_left if self.kind == TWO_MODE else self.n_nodes)

    def spelled(self, u: Ints, v: Ints) -> tuple[Ints, Ints]:
        return (u, v) if self.kind == DIRECTED else (np.minimum(u, v), np.maximum(u, v))

    def is_spelled(self, u: Ints, v: Ints) -> Bools:
        return u != v if self.kind == DIRECTED else u < v

    def holds(self, u: Ints, v: Ints) -> Bools:
        return (u < self.n_left) != (v < self.n_left) if self.kind == TWO_MODE else u != v

    def keys(self, u: Ints, v: Ints) -> Ints:
        """One number for each pair, however it is spelled. They sort by u, and then by v."""
        u, v = self.spelled(u, v)
        return u.astype(np.int64) * self.n_nodes + v

    def pairs(self, keys: Ints) -> tuple[Ints, Ints]:
        return np.divmod(keys, self.n_nodes)

    def rows(self, sources: Ints, each_pair_once: bool = False) -> tuple[Ints, Ints]:
        """Where the run of each source's possible partners starts, and where it stops."""
        first, last = np.zeros_like(sources), np.full_like(sources, self.n_nodes)
        if self.kind == TWO_MODE:
            is_left = sources < self.n_left
            return np.where(is_left, self.n_left, first), np.where(is_left, last, self.n_left)
        return first, sources if each_pair_once and self.kind == UNDIRECTED else last

    def sample(self, size: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
        """Distinct pairs, drawn uniformly. Where there are no more than `size`, all."""
        number, n = rng.choice(self.size, min(size, self.size), replace=False), self.n_nodes
        if self.kind == TWO_MODE:
            return number % self.n_left, self.n_left + number // self.n_left
        # Pair number i joins i mod n to the node (i div n) + 1 places on, round a circle.
        return self.spelled(number % n, (number % n + number // n + 1) % n)
