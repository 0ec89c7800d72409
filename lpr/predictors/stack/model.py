"""A supervised ensemble that teaches itself from the observed network alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lpr.compute import Bools, Floats, Ints
from lpr.data.network import Network
from lpr.data.space import KINDS
from lpr.errors import InputError, check_choice
from lpr.indices.pairs import Pairs
from lpr.indices.tags import CLASSIFIER, Tags
from lpr.parallel import each_in_threads, progress
from lpr.predictors.models import Trees, as_rows, by_blocks, contributions, probability
from lpr.predictors.perceptron import Perceptron
from lpr.predictors.protocol import Method, Scorer
from lpr.predictors.stack import likeness
from lpr.predictors.stack.examples import FOLDS, MOST_AT_ONCE, beside_non_links, hidden_links
from lpr.predictors.stack.families import FAMILIES, suitable
from lpr.predictors.stack.topology import TERMS
from lpr.predictors.users import as_tuple, member, name_of

CALIBRATING = 4000  # hidden links' worth of non-links that set the level of the scores
# On a large network the offset starts the trees far out, where unbounded steps would diverge.
ROUNDS, TREES = 120, {"eta": 0.1, "lambda": 60, "max_delta_step": 3}

Features = dict[tuple[str, str], Floats]  # by family and name


@dataclass(frozen=True)
class Stack(Method):
    """Hide a tenth of the links, and train two models to tell them from non-links. Repeat.

    The score is the chance that a pair is a missing link, if a tenth of them are missing. The
    families of features follow the network's kind, size, weights and attributes, and a result's
    `attrs` name them.

    Parameters
    ----------
    without : families of features to leave out, such as "diffusion"
    extra : your own methods, whose scores join the features

    Returns
    -------
    A method, for `evaluate`, `score`, `recommend` and the like.

    Examples
    --------
    >>> lean = lpr.Stack(without=["spectrum", "long walks", "diffusion", "ease", "weights"])
    >>> lpr.top_links("karate", {"lean": lean}).attrs
    {'lean': 'features: local, ends, component, distance, short walks'}
    """

    without: Sequence[str] = ()
    extra: Sequence[Any] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "without", as_tuple(self.without))
        object.__setattr__(self, "extra", as_tuple(self.extra))
        for name in self.without:
            check_choice("feature family", name, FAMILIES)
        for each in self.extra:
            member(each)

    @property
    def tags(self) -> Tags:
        extra = [member(each).tags for each in self.extra]
        return Tags(
            kinds=tuple(kind for kind in KINDS if all(kind in each.kinds for each in extra)),
            cost=CLASSIFIER,
            thread_safe=all(each.thread_safe for each in extra),
            terms=TERMS,
        )

    def fit(self, net: Network, seed: int = 0) -> "FittedStack":
        families, rng = self._families(net), np.random.default_rng([seed, 2])
        folds = hidden_links(net, rng)

        def examples(seeded: tuple) -> tuple:
            found = self._examples(net, families, seed, *seeded)
            bar.update()
            return found

        seeded = list(zip(folds, rng.spawn(len(folds)), strict=True))
        is_large = self.tags.thread_safe and net.n_links > 1000
        with progress("inner folds", len(folds)) as bar:
            every_name, *parts = zip(*each_in_threads(examples, seeded, is_large), strict=True)
        rows, answers, oversampling = map(np.concatenate, parts)
        varies = np.ptp(rows, axis=0) > 0
        if not varies.any():
            raise InputError(f"The features of {self} are the same for all pairs of {net.name}.")
        names, rows = (
            [name for name, kept in zip(every_name[0], varies, strict=True) if kept],
            rows[:, varies],
        )
        # Trees need examples, so with few links they are kept shallow.
        depth, offset = int(np.clip(np.log2(net.n_links) - 5.5, 3, 7)), -np.log(oversampling)
        trees = Trees(rows, answers, depth, ROUNDS, seed, offset, TREES)
        describe = partial(_features, families, self._fit_extra(net, seed))
        odds = Odds(describe, names, trees, Perceptron(rows, answers, seed, offset))
        shift = calibration(net, odds, rng)
        return FittedStack(
            partial(_chance_of, odds, shift),
            contributions=partial(_contributions, odds, shift),
            note="features: " + ", ".join(families + ("extra",) * bool(self.extra)),
            guides=(likeness.guide(net),) if "attributes" in families else (),
            odds=odds,
        )

    def _examples(
        self,
        net: Network,
        families: Sequence[str],
        seed: int,
        hidden: Ints,
        rng: np.random.Generator,
    ) -> tuple[list, Floats, Bools, Floats]:
        """One inner fold's feature names, rows and answers, and how far each row is oversampled."""
        seen, links = net.without(*hidden), rng.permutation(hidden, axis=1)[:, :MOST_AT_ONCE]
        pairs, oversampling = beside_non_links(seen, net, links, links.shape[1], rng)
        features = _features(families, self._fit_extra(seen, seed), pairs)
        return (
            list(features),
            as_rows(features),
            np.arange(len(pairs)) < links.shape[1],
            oversampling,
        )

    def _families(self, net: Network) -> tuple[str, ...]:
        if min(net.n_links, net.n_non_links) < FOLDS:
            raise InputError(
                f"stack needs {FOLDS} links and {FOLDS} non-links to learn from, "
                f"and {net.name} has {net.n_links} and {net.n_non_links}."
            )
        families = tuple(name for name in suitable(net) if name not in self.without)
        if not families and not self.extra:
            raise InputError(f"{self} has no features left.")
        return families

    def _fit_extra(self, net: Network, seed: int) -> dict[str, Scorer]:
        fitted: dict[str, Scorer] = {}
        for each in self.extra:
            name = name_of(each)
            fitted[f"{name} {len(fitted) + 1}" if name in fitted else name] = member(each).fit(
                net, seed
            )
        return fitted

    def __str__(self) -> str:
        extra = f" with {', '.join(map(name_of, self.extra))}" if self.extra else ""
        return "stack" + extra + (f" without {', '.join(self.without)}" if self.without else "")


def _features(families: Sequence[str], extra: dict[str, Scorer], pairs: Pairs) -> Features:
    own = {("extra", name): scorer(pairs) for name, scorer in extra.items()}
    built_in = ((family, FAMILIES[family].columns(pairs)) for family in families)
    return {(f, name): values for f, columns in built_in for name, values in columns.items()} | own


@dataclass(frozen=True)
class Odds:
    describe: Callable[[Pairs], Features]
    names: list[tuple[str, str]]
    trees: Trees
    perceptron: Perceptron

    def columns(self, pairs: Pairs) -> Features:
        features = self.describe(pairs)
        return {name: features[name] for name in self.names}

    def __call__(self, pairs: Pairs) -> Floats:
        """The log-odds of being a hidden link."""
        return by_blocks(self._mean, self.columns(pairs))

    def _mean(self, rows: Floats) -> Floats:
        return (self.trees.log_odds(rows) + self.perceptron.log_odds(rows)) / 2


@dataclass(frozen=True, eq=False, kw_only=True)
class FittedStack(Scorer):
    odds: Odds

    def importance(self) -> pd.Series:
        """Each feature's share of the trees' total gain, by family and name."""
        index = pd.MultiIndex.from_tuples(self.odds.names, names=["family", "feature"])
        return pd.Series(self.odds.trees.gains(), index)


def _chance_of(odds: Odds, shift: float, pairs: Pairs) -> Floats:
    return chance(odds(pairs) + shift)


def _contributions(odds: Odds, shift: float, pairs: Pairs) -> dict[str, Floats]:
    families = [FAMILIES[of].meaning if of in FAMILIES else name for of, name in odds.names]
    rows = as_rows(odds.columns(pairs))
    return contributions(odds.trees.booster, rows, families, odds(pairs) + shift, 0.5)


def chance(log_odds: Floats) -> Floats:
    """The chance of being a missing link.

    In training the missing links count as non-links, so it is the odds that estimate it. They are
    bent to stay below 1.
    """
    return np.cbrt(probability(3 * log_odds))


def calibration(net: Network, odds: Odds, rng: np.random.Generator) -> float:
    """The shift that makes all non-links' chances add up to the number of missing links."""
    from scipy.optimize import brentq

    pairs, oversampling = beside_non_links(net, net, np.empty((2, 0), int), CALIBRATING, rng)
    log_odds, share = odds(pairs), min(net.n_links / (FOLDS - 1) / net.n_non_links, 0.5)

    def excess(shift: float) -> float:
        return float(np.average(chance(log_odds + shift), weights=1 / oversampling) - share)

    return brentq(excess, -50, 50)
