"""Every named method, and the reading of a `methods` argument."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from lpr.data.space import TWO_MODE
from lpr.errors import InputError, unknown
from lpr.indices import INDICES, SEVENTEEN
from lpr.indices.tags import Tags
from lpr.predictors.node2vec import Node2Vec
from lpr.predictors.owa import OWA
from lpr.predictors.protocol import IndexMethod, Method, Model
from lpr.predictors.questions import Rule, StaticOnEvents
from lpr.predictors.stack.model import Stack
from lpr.predictors.temporal.forecaster import MEMORY, Decay, EventOWA, Forecaster, edgebank
from lpr.predictors.temporal.learners import CLASSIFIERS, SnapshotLearner
from lpr.predictors.temporal.proxm import proxm
from lpr.predictors.users import UsersMethod, as_tuple, name_of

SIX = ("salton", "jaccard", "sorensen", "hpi", "hdi", "lhn")

ENSEMBLES: dict[str, tuple[Any, str]] = {
    "owa": (OWA(), "The default OWA ensemble, which is owa9."),
    "owa9": (OWA(), "OWA of the nine local indices: maximum entropy weights, orness 0.7."),
    "owa7a": (OWA(indices=("cn", *SIX)), "The same with cn and the six that divide it by degrees."),
    "owa7b": (OWA(indices=("aa", *SIX)), "The same with aa and those six."),
    "owa7c": (OWA(indices=("ra", *SIX)), "The same with ra and those six."),
    "stack": (Stack(), "Trees and a perceptron on many indices, trained on links that it hides."),
}

_LGQ = ("cn", "aa", "jaccard", "pa", "sp", "cosp", "act", "mfi", "lp", "l3")
_WEAK = ("cn", "aa", "jaccard", "pa", "sp", "weak-estimator")
# The chapter scored XGBoost's 0/1 predictions. Its "pwaf-" methods have all 17 features.
SNAPSHOT_METHODS: dict[str, tuple[Any, str]] = {
    f"{name}-{key}": (
        SnapshotLearner(key, SEVENTEEN if name == "pwaf" else name, labels_in_paper=key == "xgb"),
        f"{'All 17 features' if name == 'pwaf' else name} on each snapshot, and {classifier}.",
    )
    for name in reversed(INDICES)
    for key, classifier in CLASSIFIERS.items()
} | {
    "lgq": (SnapshotLearner("xgb", _LGQ, True), "Ten local, global and quasi-local indices; xgb."),
    "weak": (SnapshotLearner("nn", _WEAK), "Five indices and a weak estimator; nn."),
    "node2vec": (
        SnapshotLearner("lr", "node2vec"),
        "Products of node2vec vectors; lr. It also takes a network.",
    ),
    "proxm": (
        Rule(proxm, Tags(needs_times=True, hops=2, no_evidence=0.0)),
        "Rewards for links that appear, stay or go. It learns nothing.",
    ),
}
EVENT_METHODS: dict[str, tuple[Any, str]] = {
    "forecaster": (Forecaster(), "Trees and a perceptron on how recently things happened."),
    "edgebank": (Rule(edgebank, MEMORY), "1 if the pair was seen before. Poursafaei et al. 2022."),
    "decay": (Decay(), "The pair's count of events, decayed with age."),
    "owa-events": (EventOWA(), "OWA of six event-based scores."),
}
NAMED: dict[str, Method] = {name: IndexMethod(index) for name, index in INDICES.items()} | {
    name: method for name, (method, _) in (ENSEMBLES | EVENT_METHODS | SNAPSHOT_METHODS).items()
}


# On a network, this name has no snapshots to embed.
ON_NETWORKS = NAMED | {"node2vec": Node2Vec()}


def methods() -> pd.DataFrame:
    """A table of every named method.

    Returns
    -------
    DataFrame
        `method`, whether it `takes` a network or events, its `family`, whether it is 0 beyond
        `two_hop`, the `kinds` of network that it works on, and a `description`.

    Examples
    --------
    >>> lpr.methods()[["method", "takes", "family"]].head(2)
       method    takes family
    0      cn  network  local
    1  salton  network  local
    """
    described = {
        name: (index.family, str(index.formula.__doc__).splitlines()[0])
        for name, index in INDICES.items()
    }
    families = {"ensemble": ENSEMBLES, "recency": EVENT_METHODS, "snapshot": SNAPSHOT_METHODS}
    for family, table in families.items():
        described |= {name: (family, text) for name, (_, text) in table.items()}
    rows = []
    for name, (family, text) in described.items():
        tags = NAMED[name].tags
        takes = "events" if tags.needs_times else "network"
        rows.append((name, takes, family, tags.hops is not None, ", ".join(tags.kinds), text))
    return pd.DataFrame(
        rows, columns=["method", "takes", "family", "two_hop", "kinds", "description"]
    )


def read_methods(given: Any, on_events: bool = False) -> dict[Any, Method | Model]:
    """From a name, a method, a model, a function, a list of these or a dict, to a dict by label."""
    if isinstance(given, Mapping):
        labelled = dict(given)
    else:
        labelled = {}
        for each in as_tuple(given):
            if labelled.setdefault(name_of(each), each) != each:
                raise InputError(
                    f"Two methods are called {name_of(each)!r}. Give a dict to label them."
                )
    if not labelled:
        raise InputError("No method was given. lpr.methods() lists them.")
    return {
        label: _method(each, NAMED if on_events else ON_NETWORKS)
        for label, each in labelled.items()
    }


def one_method(given: Any, on_events: bool = False) -> dict[Any, Method | Model]:
    chosen = read_methods(given, on_events)
    if len(chosen) > 1:
        raise InputError(f"Give one method, not {len(chosen)}: {', '.join(map(str, chosen))}.")
    return chosen


def unfitted_methods(given: Any, on_events: bool = False) -> dict[Any, Method]:
    """The methods of an evaluation, which must fit them itself."""
    chosen = {}
    for label, method in read_methods(given, on_events).items():
        if isinstance(method, Model):
            raise InputError(
                f"{label} is already fitted, so it has seen the links that it would be tested on. "
                "Give the method itself."
            )
        chosen[label] = method
    return chosen


def temporal_methods(given: Any) -> dict[Any, Method]:
    """The same for events. A static method is applied to the network of all past events."""
    return {
        label: method if method.tags.needs_times else StaticOnEvents(method)
        for label, method in unfitted_methods(given, on_events=True).items()
    }


def refuse_temporal(chosen: Mapping[Any, Method | Model]) -> None:
    for label, method in chosen.items():
        if method.tags.needs_times:
            raise InputError(
                f"{label} needs events with times: see evaluate_snapshots and forecast."
            )


def check_kind(chosen: Mapping[Any, Method | Model], kind: str) -> None:
    for label, method in chosen.items():
        if kind not in method.tags.kinds:
            why = (
                "It is 0 for every pair across the sides"
                if kind == TWO_MODE
                else "It needs kind='directed'"
            )
            able = [name for name in (*INDICES, *ENSEMBLES) if kind in NAMED[name].tags.kinds]
            raise InputError(
                f"{label} does not work on {kind} networks. {why}. These do: {', '.join(able)}, "
                f"and with times {', '.join(EVENT_METHODS)}."
            )


def _method(given: Any, named: dict[str, Method]) -> Method | Model:
    if isinstance(given, str):
        if given not in named:
            raise unknown("method", given, named, "lpr.methods() lists them.")
        return named[given]
    return given if isinstance(given, Method | Model) else UsersMethod(given)
