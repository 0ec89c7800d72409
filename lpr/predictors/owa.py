"""The ordered weighted averaging ensemble of He, Liu, Hu and Wang (2015)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from lpr.compute import Floats, kernel
from lpr.data.network import Network
from lpr.data.sampling import sample_non_links
from lpr.data.space import KINDS
from lpr.indices import NINE, Formula
from lpr.indices.pairs import Pairs
from lpr.indices.tags import Tags
from lpr.predictors.protocol import Method, Scorer
from lpr.predictors.users import as_tuple, member, name_of
from lpr.predictors.weights import check_weights, owa_weights


@dataclass(frozen=True)
class OWA(Method):
    """Scale a pair's indices, sort them, and weigh each by its rank.

    Parameters
    ----------
    orness : from 0, which takes the members' minimum, to 1, which takes their maximum
    weights : the weight model, as in `owa_weights`
    indices : its members: names, methods or your own functions
    shares : True divides the sorted values by their sum first, as in the paper's Eq. 22
        False gives Yager's plain operator (Eq. 18).

    Returns
    -------
    A method, for `evaluate`, `score`, `recommend` and the like.

    Examples
    --------
    >>> lpr.score("karate", [(0, 33)], {"mine": lpr.OWA(0.9, "mvm", ["cn", "ra", "aa"])}).round(3)
       u   v   mine
    0  0  33  0.466
    """

    orness: float = 0.7
    weights: str = "mem"
    indices: Sequence[Any] = NINE
    shares: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "indices", as_tuple(self.indices))
        check_weights(len([member(each) for each in self.indices]), self.orness, self.weights)

    @property
    def tags(self) -> Tags:
        members = [member(each).tags for each in self.indices]
        return Tags(
            kinds=tuple(kind for kind in KINDS if all(kind in each.kinds for each in members)),
            hops=2 if all(each.hops for each in members) else None,
            no_evidence=None if any(each.no_evidence is None for each in members) else 0.0,
            cost=max(each.cost for each in members),
            thread_safe=all(each.thread_safe for each in members),
            terms=tuple(term for each in members for term in each.terms),
        )

    def fit(self, net: Network, seed: int = 0) -> Scorer:
        weights = owa_weights(len(self.indices), self.orness, self.weights)
        members = [_scaled(each, net, seed) for each in self.indices]
        return Scorer(partial(_average, members, weights, self.shares))

    def __str__(self) -> str:
        members = "" if self.indices == NINE else f", {'+'.join(map(name_of, self.indices))}"
        return f"owa({self.orness:g}, {self.weights}{members}{'' if self.shares else ', plain'})"


def _average(members: list[Formula], weights: Floats, shares: bool, pairs: Pairs) -> Floats:
    return ordered_average(np.stack([each(pairs) for each in members]), weights, shares)


def upper_bound(name: str, n_nodes: int) -> float:
    """The paper's bound on one of its nine indices. Its Eq. 8 uses log₂, hence the ln 2.

    Parameters
    ----------
    name : one of `NINE`
    n_nodes : the size of the network

    Returns
    -------
    float
        What OWA divides the index by.

    Examples
    --------
    >>> lpr.upper_bound("ra", 34)
    16.0
    """
    return max(n_nodes - 2, 1) / {"ra": 2, "aa": np.log(2)}.get(name, 1)


def _scaled(given: Any, net: Network, seed: int) -> Formula:
    """A member on [0, 1]: over its bound, or else as its quantile among unlinked pairs."""
    method = member(given)
    scorer = method.fit(net, seed)
    if given in NINE:
        return partial(_times, scorer, 1 / upper_bound(given, net.n_nodes))
    sample = sample_non_links(net, 200_000, np.random.default_rng(seed))
    return partial(_quantile, scorer, np.sort(scorer(Pairs(net, *sample))), method.tags.no_evidence)


def _times(scorer: Scorer, factor: float, pairs: Pairs) -> Floats:
    return scorer(pairs) * factor


def _quantile(scorer: Scorer, usual: Floats, no_evidence: float | None, pairs: Pairs) -> Floats:
    scores = scorer(pairs)
    return np.where(scores == no_evidence, 0, quantile_among(usual, scores))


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
