"""A user's own method, held to the protocol's promises."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from inspect import signature
from numbers import Real
from typing import Any

import numpy as np

from lpr.compute import Floats, Ints
from lpr.data.network import Network
from lpr.data.space import KINDS, ONE_MODE, UNDIRECTED
from lpr.errors import InputError, check_choice
from lpr.indices import INDICES
from lpr.indices.pairs import Pairs
from lpr.indices.tags import FUNCTION, Tags
from lpr.predictors.protocol import IndexMethod, Method, Model, Scorer

WITNESSES = 8  # pairs of each call that are asked about again in the next
ROUNDING = 1e-5  # allows for single precision


@dataclass(frozen=True)
class UsersMethod(Method):
    """A function `f(net, u, v)`, or an object whose `fit(net, seed)` returns a function `g(u, v)`.

    Either may declare `two_hop = True` and a score that means `no_evidence`.
    """

    given: Any

    def __post_init__(self) -> None:
        has_fit = hasattr(self.given, "fit")
        if isinstance(self.given, type) or not (has_fit or callable(self.given)):
            raise InputError(
                f"{self.given!r} is no method. Give a name, an object like lpr.OWA(), a function "
                "f(net, u, v), or an object with fit(net, seed)."
            )
        if has_fit:
            _check_arguments(self.given.fit, f"{self}.fit", "net", "seed")
        else:
            _check_arguments(self.given, str(self), "net", "u", "v")

    @property
    def tags(self) -> Tags:
        two_hop = getattr(self.given, "two_hop", False)
        no_evidence: Any = getattr(self.given, "no_evidence", 0.0 if two_hop else None)
        if not isinstance(no_evidence, int | float | None) or (two_hop and no_evidence != 0):
            expected = "0, as it is two_hop" if two_hop else "a number"
            raise InputError(f"The no_evidence of {self} must be {expected}, not {no_evidence!r}.")
        hops = 2 if two_hop else None
        kinds = ONE_MODE if two_hop else KINDS
        return Tags(kinds, hops=hops, no_evidence=no_evidence, cost=FUNCTION, thread_safe=False)

    def fit(self, net: Network, seed: int = 0) -> Scorer:
        if not hasattr(self.given, "fit"):
            return Scorer(_Guarded(partial(self.given, net), str(self)))
        with _explaining_read_only(str(self)):
            function = self.given.fit(net, seed)
        _check_arguments(function, f"What {self}.fit returns", "u", "v")
        return Scorer(_Guarded(function, str(self)))

    def __str__(self) -> str:
        return name_of(self.given)


def member(given: Any) -> Method:
    """A part of an ensemble: an index by name, another static method, or the user's own."""
    if isinstance(given, str):
        check_choice("index", given, INDICES)
        return IndexMethod(INDICES[given])
    if isinstance(given, Model) or (isinstance(given, Method) and given.tags.needs_times):
        raise InputError(f"{given} cannot be in an ensemble, which takes unfitted static methods.")
    return given if isinstance(given, Method) else UsersMethod(given)


def as_tuple(given: Any) -> tuple:
    """One name or method, or several."""
    is_one = isinstance(given, str) or hasattr(given, "fit") or not isinstance(given, Iterable)
    return (given,) if is_one else tuple(given)


def name_of(given: Any) -> str:
    """A function's name, an object's own text, or else the name of its class."""
    if type(given).__str__ is not object.__str__ or isinstance(given, Real):
        return str(given)
    return getattr(given, "__name__", type(given).__name__)


def checked(scores: Any, size: int, name: str) -> Floats:
    """One finite number for each pair, or a refusal."""
    try:
        scores = np.array(scores, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must return numbers: {error}.") from None
    if scores.shape != (size,):
        raise InputError(
            f"{name} must return one score per pair: "
            f"it gave the shape {scores.shape} for {size} pairs."
        )
    if not np.isfinite(scores).all():
        raise InputError(f"{name} returned the score {scores[~np.isfinite(scores)][0]}.")
    return scores


class _Guarded:
    """Calls a user's `g(u, v)`, and sees to it that scores from separate calls can be compared."""

    def __init__(self, function: Callable[[Ints, Ints], Any], name: str) -> None:
        self.function, self.name = function, name
        self.witnesses: tuple = np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0)

    def __call__(self, pairs: Pairs) -> Floats:
        if len(pairs) == 0:
            return np.empty(0)
        space = pairs.original.space
        u, v = space.spelled(pairs.u, pairs.v)
        if space.kind != UNDIRECTED:
            return self._ask(u, v)
        return self._ask(u, v) / 2 + self._ask(v, u) / 2  # so the order of the nodes cannot matter

    def _ask(self, u: Ints, v: Ints) -> Floats:
        old_u, old_v, before = self.witnesses
        u, v = np.r_[u, old_u], np.r_[v, old_v]
        scores = self._call(u, v)
        size = len(scores) - len(before)
        self._check_unchanged(old_u, old_v, before, scores[size:])
        # The extremes show a change of scale even where most pairs score 0.
        spread = np.linspace(0, size - 1, WITNESSES, dtype=int)
        kept = np.r_[scores.argmin(), scores.argmax(), spread]
        self.witnesses = u[kept], v[kept], scores[kept]
        return scores[:size]

    def _check_unchanged(self, u: Ints, v: Ints, before: Floats, now: Floats) -> None:
        change = np.abs(now - before).max(initial=0)
        if change <= ROUNDING * np.abs(before).max(initial=0):
            return
        # A random score changes too, but it also does so among the very same pairs.
        noise = np.abs(self._call(u, v) - self._call(u[::-1], v[::-1])[::-1]).max()
        if change > 10 * noise:
            at = np.abs(now - before).argmax()
            raise InputError(
                f"{self.name} gave one pair the score {before[at]:.6g}, and among other pairs "
                f"{now[at]:.6g}. Pairs come in batches, so a score must not depend on the rest of "
                "its batch. Do not rank or rescale by the batch's own maximum, mean or sum: no "
                "measure needs it."
            )

    def _call(self, u: Ints, v: Ints) -> Floats:
        with _explaining_read_only(self.name):
            return checked(self.function(u.copy(), v.copy()), len(u), self.name)


@contextmanager
def _explaining_read_only(name: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        if "read-only" not in str(error) or isinstance(error, InputError):
            raise
        raise InputError(
            f"{name} writes to a read-only array. Other methods read the same network, so work on "
            "a copy, such as net.degree.copy() or net.adjacency.copy()."
        ) from error


def _check_arguments(function: Any, name: str, *arguments: str) -> None:
    try:
        signature(function).bind(*arguments)
    except TypeError:
        raise InputError(f"{name} must take the arguments ({', '.join(arguments)}).") from None
    except ValueError:  # a compiled function may have no signature to check
        pass
