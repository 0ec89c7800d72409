"""Every named method, and the reading of a `methods` argument."""

from collections.abc import Iterable, Mapping
from inspect import signature
from typing import Any

import pandas as pd

from lpr.errors import InputError, unknown
from lpr.indices import INDICES, SEVENTEEN
from lpr.predictors.owa import OWA
from lpr.predictors.protocol import Function, Method
from lpr.predictors.questions import Rule, StaticOnEvents, TemporalMethod
from lpr.predictors.stack.model import Stack
from lpr.predictors.temporal.forecaster import Decay, EventOWA, Forecaster, edgebank
from lpr.predictors.temporal.learners import CLASSIFIERS, SnapshotLearner
from lpr.predictors.temporal.proxm import proxm

SIX = ("salton", "jaccard", "sorensen", "hpi", "hdi", "lhn")

ENSEMBLES: dict[str, tuple[Any, str]] = {
    "owa": (OWA(), "The default OWA ensemble, which is owa9."),
    "owa9": (OWA(), "OWA of the nine local indices: maximum entropy weights, orness 0.7."),
    "owa7a": (OWA(indices=("cn", *SIX)), "The same with cn and the six that divide it by degrees."),
    "owa7b": (OWA(indices=("aa", *SIX)), "The same with aa and those six."),
    "owa7c": (OWA(indices=("ra", *SIX)), "The same with ra and those six."),
    "stack": (Stack(), "Boosted trees on many indices, trained by hiding the network's own links."),
}
STATIC: dict[str, Method] = INDICES | {name: each for name, (each, _) in ENSEMBLES.items()}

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
    "node2vec": (SnapshotLearner("lr", "node2vec"), "Products of node2vec vectors; lr."),
    "proxm": (Rule(proxm), "Rewards for links that appear, stay or go. It learns nothing."),
}
EVENT_METHODS: dict[str, tuple[Any, str]] = {
    "forecaster": (Forecaster(), "Boosted trees on how recently and how often things happened."),
    "edgebank": (Rule(edgebank), "1 if the pair was seen before. Poursafaei et al. 2022."),
    "decay": (Decay(), "The pair's count of events, decayed with age."),
    "owa-events": (EventOWA(), "OWA of six event-based scores."),
}
TEMPORAL = {name: each for name, (each, _) in (EVENT_METHODS | SNAPSHOT_METHODS).items()}


def methods() -> pd.DataFrame:
    """A table of every named method.

    >>> methods().set_index("method").loc["ra", "family"]
    'local'
    """
    rows = [
        (name, "network", index.family, index.two_hop, str(index.formula.__doc__).splitlines()[0])
        for name, index in INDICES.items()
    ]
    rows += [
        (name, "network", "ensemble", m.two_hop, text) for name, (m, text) in ENSEMBLES.items()
    ]
    for family, table in {"recency": EVENT_METHODS, "snapshot": SNAPSHOT_METHODS}.items():
        rows += [(name, "events", family, False, text) for name, (_, text) in table.items()]
    return pd.DataFrame(rows, columns=["method", "takes", "family", "two_hop", "description"])


def static_methods(given: Any) -> dict[str, Method]:
    """From a name, a method, a function, a list of these or a dict, to a dict of methods."""
    return {label: _static(each) for label, each in _labelled(given).items()}


def temporal_methods(given: Any) -> dict[str, TemporalMethod]:
    """The same for events. A static method is applied to the network of all past events."""
    return {label: _temporal(each) for label, each in _labelled(given).items()}


def _temporal(given: Any) -> TemporalMethod:
    if isinstance(given, str) and given in TEMPORAL:
        return TEMPORAL[given]
    return given if hasattr(given, "learn") else StaticOnEvents(_static(given))


def _labelled(given: Any) -> dict[str, Any]:
    if isinstance(given, Mapping):
        labelled = dict(given)
    else:
        labelled = {}
        for each in [given] if isinstance(given, str) or not isinstance(given, Iterable) else given:
            label = str(Function(each) if callable(each) else each)
            if labelled.setdefault(label, each) != each:
                raise InputError(f"Two methods are called {label!r}. Give a dict to label them.")
    if not labelled:
        raise InputError("No method was given. lpr.methods() lists them.")
    return labelled


def _static(given: Any) -> Method:
    if hasattr(given, "learn") or (isinstance(given, str) and given in TEMPORAL):
        raise InputError(f"{given} needs events with times: see evaluate_snapshots and forecast.")
    if isinstance(given, str):
        if given not in STATIC:
            raise unknown("method", given, STATIC | TEMPORAL, "lpr.methods() lists them.")
        return STATIC[given]
    if hasattr(given, "fit") and hasattr(given, "two_hop") and not isinstance(given, type):
        return given
    if callable(given) and not isinstance(given, type):
        try:
            signature(given).bind("net", "u", "v")
        except TypeError:
            raise InputError(f"{Function(given)} must take the arguments (net, u, v).") from None
        return Function(given)
    raise InputError(
        f"{given!r} is no method. Give a name, an object like lpr.OWA(), or a function."
    )


def only_one(chosen: dict[str, Any]) -> tuple[str, Any]:
    if len(chosen) > 1:
        raise InputError(f"Give one method, not {len(chosen)}: {', '.join(map(str, chosen))}.")
    return next(iter(chosen.items()))
