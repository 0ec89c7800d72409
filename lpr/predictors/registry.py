"""Every named method, and the reading of a `methods` argument."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from lpr.errors import InputError, unknown
from lpr.indices import INDICES
from lpr.predictors.interface import Function, Method
from lpr.predictors.owa import OWA

SIX = ("salton", "jaccard", "sorensen", "hpi", "hdi", "lhn")

ENSEMBLES: dict[str, tuple[Any, str]] = {
    "owa": (OWA(), "The default OWA ensemble, which is owa9."),
    "owa9": (OWA(), "OWA of the nine local indices: maximum entropy weights, orness 0.7."),
    "owa7a": (OWA(indices=("cn", *SIX)), "The same with cn and the six that divide it by degrees."),
    "owa7b": (OWA(indices=("aa", *SIX)), "The same with aa and those six."),
    "owa7c": (OWA(indices=("ra", *SIX)), "The same with ra and those six."),
}
STATIC: dict[str, Method] = INDICES | {name: each for name, (each, _) in ENSEMBLES.items()}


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
    return pd.DataFrame(rows, columns=["method", "takes", "family", "two_hop", "description"])


def static_methods(given: Any) -> dict[str, Method]:
    """From a name, a method, a function, a list of these or a dict, to a dict of methods."""
    return {label: _static(each) for label, each in _labelled(given).items()}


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
    if isinstance(given, str):
        if given not in STATIC:
            raise unknown("method", given, STATIC, "lpr.methods() lists them.")
        return STATIC[given]
    if hasattr(given, "fit") and hasattr(given, "two_hop") and not isinstance(given, type):
        return given
    if callable(given) and not isinstance(given, type):
        return Function(given)
    raise InputError(
        f"{given!r} is no method. Give a name, an object like lpr.OWA(), or a function."
    )


def only_one(chosen: dict[str, Any]) -> tuple[str, Any]:
    if len(chosen) > 1:
        raise InputError(f"Give one method, not {len(chosen)}: {', '.join(map(str, chosen))}.")
    return next(iter(chosen.items()))
