"""The one protocol: a method declares its tags, and fitting it gives a scorer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lpr.compute import Floats
from lpr.data.events import Events
from lpr.data.network import Network
from lpr.indices import Index
from lpr.indices.pairs import Pairs
from lpr.indices.tags import FORMULA, Tags
from lpr.parallel import progress

BATCH = 400_000  # pairs at a time, which bounds the memory that a costly method's features take


@dataclass(frozen=True, eq=False)
class Scorer:
    """Scores a batch: `Pairs` for a static method, and `Queries` for one that needs times.

    A pair's score does not depend on the rest of its batch.
    """

    score: Callable[[Any], Floats]
    note: str = ""  # what a result's `attrs` should say of it
    guides: tuple[Network, ...] = ()  # other networks in which its best pairs are close
    contributions: Callable[[Any], dict[str, Floats]] | None = None  # to the log-odds, by reason

    def __call__(self, batch: Any) -> Floats:
        return self.score(batch)


class Method:
    """Fitting leaves a method as it was."""

    tags: Any  # its Tags, as an attribute or a property

    def fit(self, data: Any, seed: int = 0) -> Scorer:
        """`data` is a `Network` or, if the method needs times, a `TrainingSet`."""
        raise NotImplementedError


@dataclass(frozen=True)
class IndexMethod(Method):
    index: Index

    @property
    def tags(self) -> Tags:
        return self.index.tags

    def fit(self, net: Network, seed: int = 0) -> Scorer:
        chosen = (f"{name} = {choose(net):g}" for name, choose in self.index.settings.items())
        return Scorer(self.index.formula, note=", ".join(chosen))


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A fitted method, which scores the `Pairs` of its own network. Make one with `lpr.fit`.

    Examples
    --------
    >>> lpr.fit("karate", "ra")
    ra, fitted on karate
    """

    label: Any
    tags: Tags
    net: Network
    scorer: Scorer
    events: Events | None = None  # what it was fitted on, if it needs times
    horizon: Any = None  # and how far it then looks ahead
    lists: dict = field(default_factory=dict)  # costly ones, which the overall list starts from

    def __call__(self, pairs: Pairs) -> Floats:
        if len(pairs) == 0:
            return np.empty(0)
        if len(pairs) > BATCH and self.tags.cost > FORMULA:
            batch, count = np.arange(len(pairs)) // BATCH, -(-len(pairs) // BATCH)
            each = progress("batches", count, range(count))
            return np.concatenate([self(pairs.take(batch == i)) for i in each])
        return np.ascontiguousarray(self.scorer(pairs), float)

    @property
    def notes(self) -> dict[Any, Any]:
        return {self.label: self.scorer.note} if self.scorer.note else {}

    def __str__(self) -> str:
        return str(self.label)

    def __repr__(self) -> str:
        return f"{self.label}, fitted on {self.net.name}"
