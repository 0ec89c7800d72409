"""A supervised ensemble that teaches itself from the observed network alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from lpr.compute import Bools, Floats, Ints
from lpr.data.network import Network
from lpr.data.sampling import link_folds, sample_non_links, sample_wedges
from lpr.errors import InputError, check_choice
from lpr.indices import INDICES
from lpr.indices.local import cn
from lpr.indices.pairs import Pairs
from lpr.indices.tags import CLASSIFIER, Tags
from lpr.predictors.models import Linear, Trees, as_rows, probability
from lpr.predictors.protocol import Method, Scorer
from lpr.predictors.stack.features import FAMILIES, LOCAL, affordable

FOLDS = 10
FEWEST_EXAMPLES, MOST_EXAMPLES = 3000, 30_000  # hidden links to learn from
FAR, NEAR = 4, 1  # uniform and two-hop non-links per hidden link
CALIBRATING = 4000  # hidden links' worth of non-links that set the level of the scores
ROUNDS = 250
SMALL = 5000  # links below which a linear model steadies the trees
EVEN = 700  # links at which the linear model and the trees count the same
TERMS = tuple(term for name in LOCAL for term in INDICES[name].tags.terms)


@dataclass(frozen=True)
class Stack(Method):
    """Hide a tenth of the links, and train boosted trees to tell them from non-links. Repeat.

    The score is the chance that a pair is a missing link, if a tenth of them are missing.
    Large networks get fewer families of features, and a result's `attrs` say which. `without`
    leaves families out.

    >>> lpr.recommend(lpr.load("karate"), Stack(without=["diffusion", "long walks"])).attrs
    {'stack without diffusion, long walks': 'features: local, ends, ..., distance, short walks'}
    """

    without: Sequence[str] = ()
    tags = Tags(cost=CLASSIFIER, terms=TERMS)

    def __post_init__(self) -> None:
        names = (self.without,) if isinstance(self.without, str) else tuple(self.without)
        object.__setattr__(self, "without", names)
        for name in names:
            check_choice("feature family", name, FAMILIES)

    def fit(self, net: Network, seed: int = 0) -> "FittedStack":
        if min(net.n_links, net.n_non_links) < FOLDS:
            raise InputError(
                f"stack needs {FOLDS} links and {FOLDS} non-links to learn from, "
                f"and {net.name} has {net.n_links} and {net.n_non_links}."
            )
        families = tuple(name for name in affordable(net) if name not in self.without)
        if not families:
            raise InputError(f"{self} has no features left.")
        rng, sets = np.random.default_rng([seed, 2]), []
        for hidden in inner_folds(net, int(rng.integers(2**32))):
            pairs, answers, offset = examples(net, hidden, rng)
            columns = features(pairs, families)
            sets.append((as_rows(columns), answers, offset))
        rows, answers, offset = (np.concatenate(part) for part in zip(*sets, strict=True))
        # Trees need examples: with few links they are kept shallow, and count for less.
        depth = int(np.clip(np.log2(net.n_links) - 4.5, 2, 8))
        trees = Trees(rows, answers, depth, ROUNDS, seed, offset)
        weight = np.where(answers, 1, np.exp(offset))
        linear = Linear(rows, answers, weight) if net.n_links < SMALL else None
        odds = Odds(families, trees, linear, EVEN / (EVEN + net.n_links))
        note = "features: " + ", ".join(families)
        score = partial(_score, odds, calibration(net, odds, rng))
        return FittedStack(score, note, columns=list(columns), trees=trees)

    def __str__(self) -> str:
        return "stack" + (f" without {', '.join(self.without)}" if self.without else "")


@dataclass(frozen=True)
class Odds:
    families: tuple[str, ...]
    trees: Trees
    linear: Linear | None
    linear_share: float

    def __call__(self, pairs: Pairs) -> Floats:
        rows = as_rows(features(pairs, self.families))
        log_odds = self.trees.log_odds(rows)
        if self.linear:
            log_odds += self.linear_share * (self.linear.log_odds(rows) - log_odds)
        return log_odds


def _score(odds: Odds, shift: float, pairs: Pairs) -> Floats:
    return chance(odds(pairs) + shift)


@dataclass(frozen=True, eq=False, kw_only=True)
class FittedStack(Scorer):
    columns: list[str]
    trees: Trees

    def importance(self) -> pd.Series:
        """Each feature's share of the trees' total gain, by family and name."""
        index = pd.MultiIndex.from_tuples([tuple(name.split(": ")) for name in self.columns])
        return pd.Series(self.trees.gains(), index.set_names(["family", "feature"]))


def features(pairs: Pairs, families: Sequence[str]) -> dict[str, Floats]:
    return {f"{f}: {name}": values for f in families for name, values in FAMILIES[f](pairs).items()}


def inner_folds(net: Network, seed: int) -> list[tuple[Ints, Ints]]:
    """Several rounds of folds for a small network, and part of one round for a large one."""
    wanted = np.clip(net.n_links, FEWEST_EXAMPLES, MOST_EXAMPLES)
    count = int(np.clip(np.ceil(FOLDS * wanted / net.n_links), 1, 4 * FOLDS))
    rounds = range(-(-count // FOLDS))
    return [fold for repeat in rounds for fold in link_folds(net, FOLDS, seed, repeat)][:count]


def examples(
    net: Network, hidden: tuple[Ints, Ints], rng: np.random.Generator
) -> tuple[Pairs, Bools, Floats]:
    """Hidden links and non-links, as pairs of the network without those links, and offsets."""
    links = rng.permutation(np.array(hidden), axis=1)[:, :MOST_EXAMPLES]
    pairs, oversampling = beside_non_links(net.without(*hidden), net, links, links.shape[1], rng)
    return pairs, np.arange(len(pairs)) < links.shape[1], -np.log(oversampling)


def beside_non_links(
    seen: Network, net: Network, links: Ints, size: int, rng: np.random.Generator
) -> tuple[Pairs, Floats]:
    """The links, then non-links of `net`, and how many times over each pair is sampled.

    Uniform non-links are nearly all easy. So we add pairs with a common neighbour, which decide the
    top of a ranking, and give the trees the known bias of that sample as an offset.
    """
    far = np.array(sample_non_links(net, FAR * size, rng))
    near = np.array(sample_wedges(seen, NEAR * size, rng))
    per_wedge = near.shape[1] / max(np.sum(seen.degree * (seen.degree - 1)) / 2, 1)
    u, v = np.hstack([links, far, near[:, ~net.linked(*near)]])
    pairs = Pairs(seen, u, v, TERMS)
    return pairs, 1 + cn(pairs) * per_wedge * net.n_non_links / far.shape[1]


def chance(log_odds: Floats) -> Floats:
    """The chance of being a missing link.

    In training the missing links count as non-links, so it is the odds that estimate it. They are
    bent to stay below 1.
    """
    return np.sqrt(probability(2 * log_odds))


def calibration(
    net: Network, log_odds: Callable[[Pairs], Floats], rng: np.random.Generator
) -> float:
    """The shift that makes all non-links' chances add up to the number of missing links."""
    from scipy.optimize import brentq

    pairs, oversampling = beside_non_links(net, net, np.empty((2, 0), int), CALIBRATING, rng)
    found, share = log_odds(pairs), min(net.n_links / (FOLDS - 1) / net.n_non_links, 0.5)
    return brentq(
        lambda s: np.average(chance(found + s), weights=1 / oversampling) - share, -50, 50
    )
