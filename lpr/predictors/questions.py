"""What a temporal method is asked, and what it may learn from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from lpr.compute import Bools, Floats, Ints
from lpr.data.events import Events, Snapshot, positions_among
from lpr.data.network import Network
from lpr.errors import InputError
from lpr.indices.pairs import Pairs
from lpr.indices.tags import FUNCTION, Tags
from lpr.predictors.protocol import Method, Scorer
from lpr.predictors.users import checked, name_of


@dataclass(frozen=True, eq=False)
class Queries:
    """Will u[i] and v[i] be in contact? Features are cached here, so that methods share them.

    About a coming window, `events` and `snapshots` stop where it opens.
    In a stream, `t` gives each query its own time, and only events before it may be read.
    """

    events: Events
    u: Ints
    v: Ints
    snapshots: Sequence[Snapshot] = ()
    t: Floats | None = None
    paths_t: Floats | None = None  # an earlier time, if paths through other nodes stop at that
    cache: dict = field(default_factory=dict, init=False, repr=False)

    def take(self, rows: Any) -> "Queries":
        t, paths_t = (None if each is None else each[rows] for each in (self.t, self.paths_t))
        return replace(self, u=self.u[rows], v=self.v[rows], t=t, paths_t=paths_t)

    def on(self, net: Network, members: Ints) -> tuple[Bools, Pairs]:
        """Which queries have both ends among `members`, the nodes of `net`, and those pairs."""
        position = positions_among(members, self.events.n_nodes)
        u, v = position[self.u], position[self.v]
        is_within = (u >= 0) & (v >= 0)
        return is_within, Pairs(net, u[is_within], v[is_within])

    def require_window(self, method: Any) -> None:
        if self.t is not None:
            raise InputError(f"{method} predicts whole windows. Use it in evaluate_snapshots.")


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Queries with their answers. `earlier()` gives more of the kind, asked at earlier times."""

    queries: Queries
    answers: Bools
    earlier: Callable[[], list["TrainingSet"]] = list


USERS_RULE = Tags(needs_times=True, cost=FUNCTION, thread_safe=False)


@dataclass(frozen=True)
class Rule(Method):
    """A temporal method that learns nothing.

    Parameters
    ----------
    answer : a function that gives a score for each of its `queries`
        They have the arrays `u`, `v` and, in a stream, `t`, beside the `events`.
    tags : what the rule declares of itself; the default suits any

    Returns
    -------
    A method, for `evaluate_stream`, `evaluate_snapshots`, `forecast` and `backtest`.

    Examples
    --------
    >>> def newcomers(queries):
    ...     return queries.v  # nodes are in order of first appearance
    >>> lpr.evaluate_stream("collegemsg-minutes", lpr.Rule(newcomers), repeats=1).round(2)
          method  repeat   negatives    ap   auc
    0  newcomers       0      random  0.54  0.52
    1  newcomers       0  historical  0.70  0.63
    2  newcomers       0   inductive  0.54  0.50
    """

    answer: Callable[[Queries], Floats]
    tags: Tags = USERS_RULE

    def fit(self, training: TrainingSet, seed: int = 0) -> Scorer:
        return Scorer(lambda queries: checked(self.answer(queries), len(queries.u), str(self)))

    def __str__(self) -> str:
        return name_of(self.answer)


@dataclass(frozen=True)
class StaticOnEvents(Method):
    """A static method, applied to the network of everything that has happened so far."""

    method: Method

    @property
    def tags(self) -> Tags:
        return replace(self.method.tags, needs_times=True)

    def fit(self, training: TrainingSet, seed: int = 0) -> Scorer:
        fitted: dict[Events, tuple[Network, Scorer]] = {}

        def score(queries: Queries) -> Floats:
            queries.require_window("A static method")
            past, members = queries.events, queries.events.known_nodes()
            if past not in fitted:
                net = past.among(members).network()
                fitted[past] = net, self.method.fit(net, seed)
            net, scorer = fitted[past]
            is_known, pairs = queries.on(net, members)
            known = scorer(pairs)
            # Of a node that is still to come it can say nothing, so those pairs go last.
            unknown = self.tags.no_evidence
            scores = np.full(
                len(is_known), known.min(initial=0) - 1 if unknown is None else unknown
            )
            scores[is_known] = known
            return scores

        return Scorer(score)
