"""What a temporal method is asked, what it may learn from, and what evaluation knows of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np

from lpr.compute import Bools, Floats, Ints
from lpr.data.events import Events, Snapshot
from lpr.errors import InputError
from lpr.indices.pairs import Pairs
from lpr.predictors.protocol import Method


@dataclass(frozen=True, eq=False)
class Queries:
    """Will u[i] and v[i] be in contact? Features are cached here, so that methods share them.

    About a coming window, `events` and `snapshots` stop where it opens, and direction is ignored.
    In a stream, `t` gives each question its own time, and only events before it may be read.
    """

    events: Events
    u: Ints
    v: Ints
    snapshots: Sequence[Snapshot] = ()
    t: Floats | None = None
    cache: dict = field(default_factory=dict, init=False, repr=False)

    def take(self, rows: Any) -> "Queries":
        t = None if self.t is None else self.t[rows]
        return replace(self, u=self.u[rows], v=self.v[rows], t=t)

    def require_window(self, method: Any) -> None:
        if self.t is not None:
            raise InputError(f"{method} predicts whole windows. Use it in evaluate_snapshots.")


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Queries with their answers. `earlier()` gives more of the kind, asked at earlier times."""

    queries: Queries
    answers: Bools
    earlier: Callable[[], list["TrainingSet"]] = list


Answerer = Callable[[Queries], Floats]


class TemporalMethod(Protocol):
    """Learning returns a scorer of queries, and leaves the method as it was."""

    def learn(self, training: TrainingSet, seed: int = 0) -> Answerer: ...


@dataclass(frozen=True)
class Rule:
    """A temporal method that learns nothing."""

    answer: Answerer
    learns = False

    def learn(self, training: TrainingSet, seed: int = 0) -> Answerer:
        return self.answer


@dataclass(frozen=True)
class StaticOnEvents:
    """A static method, applied to the network of everything that has happened so far."""

    method: Method
    learns = False

    @property
    def no_evidence(self) -> float:
        return getattr(self.method, "no_evidence", 0.0)

    def learn(self, training: TrainingSet, seed: int = 0) -> Answerer:
        fitted: dict[Events, Any] = {}

        def answer(queries: Queries) -> Floats:
            queries.require_window("A static method")
            past = queries.events
            if past not in fitted:
                net = past.known_nodes_only().network()
                fitted[past] = net, self.method.fit(net, seed)
            net, scorer = fitted[past]
            rows = np.flatnonzero(np.maximum(queries.u, queries.v) < net.n_nodes)
            scores = np.full(len(queries.u), self.no_evidence)
            scores[rows] = scorer(Pairs(net, queries.u[rows], queries.v[rows]))
            return scores

        return answer
