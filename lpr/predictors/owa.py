"""The ordered weighted averaging ensemble of He, Liu, Hu and Wang (2015)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lpr.compute import Floats, kernel
from lpr.data.network import Network
from lpr.data.sampling import sample_non_links
from lpr.errors import check_choice
from lpr.indices import INDICES, NINE, Formula
from lpr.indices.pairs import Pairs
from lpr.indices.tags import Tags
from lpr.predictors.protocol import Method, Scorer
from lpr.predictors.weights import check_weights, owa_weights


@dataclass(frozen=True)
class OWA(Method):
    """Scale a pair's indices, sort them, and weigh each by its rank.

    With `shares` the sorted values are first divided by their sum, as in the paper's Eq. 22.
    Without, this is Yager's plain operator (Eq. 18).

    >>> lpr.score(lpr.load("karate"), [(0, 33)], {"mine": OWA(0.9, "mvm", ["cn", "ra", "aa"])})
       u   v     mine
    0  0  33  0.4...
    """

    orness: float = 0.7
    weights: str = "mem"
    indices: Sequence[str] = NINE
    shares: bool = True

    def __post_init__(self) -> None:
        names = (self.indices,) if isinstance(self.indices, str) else tuple(self.indices)
        object.__setattr__(self, "indices", names)
        for name in names:
            check_choice("index", name, INDICES)
        check_weights(len(names), self.orness, self.weights)

    @property
    def tags(self) -> Tags:
        members = [INDICES[name].tags for name in self.indices]
        return Tags(
            hops=2 if all(each.hops for each in members) else None,
            no_evidence=0.0,
            terms=tuple(term for each in members for term in each.terms),
        )

    def fit(self, net: Network, seed: int = 0) -> Scorer:
        weights = owa_weights(len(self.indices), self.orness, self.weights)
        members = [scaled(name, net, seed) for name in self.indices]

        def score(pairs: Pairs) -> Floats:
            return ordered_average(
                np.stack([each(pairs) for each in members]), weights, self.shares
            )

        return Scorer(score)

    def __str__(self) -> str:
        members = "" if self.indices == NINE else f", {'+'.join(self.indices)}"
        return f"owa({self.orness:g}, {self.weights}{members}{'' if self.shares else ', plain'})"


def upper_bound(name: str, n_nodes: int) -> float:
    """The paper's bound on one of its nine indices. Its Eq. 8 uses log₂, hence the ln 2."""
    return max(n_nodes - 2, 1) / {"ra": 2, "aa": np.log(2)}.get(name, 1)


def scaled(name: str, net: Network, seed: int = 0) -> Formula:
    """An index on [0, 1]: over its bound, or else as its quantile among unlinked pairs."""
    formula = INDICES[name].formula
    if name in NINE:
        factor = 1 / upper_bound(name, net.n_nodes)
        return lambda pairs: formula(pairs) * factor
    sample = sample_non_links(net, 200_000, np.random.default_rng(seed))
    usual = np.sort(formula(Pairs(net, *sample)))
    return lambda pairs: quantile_among(usual, formula(pairs))


def quantile_among(usual: Floats, values: Floats) -> Floats:
    """The share of the sorted `usual` that is below each value, rounding noise aside."""
    return np.searchsorted(usual, values - 1e-9 * np.abs(values)) / max(len(usual), 1)


@kernel
def ordered_average(values: Floats, weights: Floats, shares: bool) -> Floats:
    """Weigh each column of `values` by rank, largest first."""
    members, size = values.shape
    out = np.empty(size)
    order = np.arange(members)
    for i in range(size):
        # An insertion sort from the previous pair's order, which is usually right already.
        for j in range(1, members):
            while j > 0 and values[order[j], i] > values[order[j - 1], i]:
                order[j], order[j - 1] = order[j - 1], order[j]
                j -= 1
        weighted = total = 0.0
        for j in range(members):
            weighted += weights[j] * values[order[j], i]
            total += values[order[j], i]
        out[i] = weighted / total if shares and total > 0 else weighted
    return out
