"""From a user's data and methods to models, which every call that predicts then ranks with."""

from dataclasses import replace
from typing import Any

import numpy as np

from lpr.data.events import Events
from lpr.data.loading import load, load_events
from lpr.data.network import Network
from lpr.errors import InputError, check_seed
from lpr.evaluation.horizon import read_horizon
from lpr.evaluation.periods import fit_for_next_period
from lpr.predictors.protocol import Method, Model
from lpr.predictors.registry import check_kind, one_method


def fit(data: Any, method: Any, seed: int = 0, horizon: Any = None) -> Model:
    """Fit a method once, to ask it several things.

    Parameters
    ----------
    data : Network, Events, or what `load` takes
    method : a name, a method or a function
    seed : for the methods that learn
    horizon : how far ahead a method that needs times looks, as in `forecast`

    Returns
    -------
    Model
        It takes the method's place in `score`, `recommend`, `top_links`, `forecast` and `explain`.

    Examples
    --------
    >>> model = lpr.fit("karate", "ease")
    >>> model
    ease, fitted on karate
    >>> lpr.top_links("karate", model, n=2).round(2)
        u   v  rank  score
    0   2  33     1   0.49
    1  19  32     2   0.46
    """
    return fit_all(data, one_method(method, isinstance(data, Events)), seed, horizon)[0]


def load_for(source: Any, chosen: dict[Any, Method | Model]) -> Network | Events:
    needs_times = any(method.tags.needs_times for method in chosen.values())
    return load_events(source) if needs_times else load(source)


def fit_all(
    data: Any, chosen: dict[Any, Method | Model], seed: int, horizon: Any = None
) -> list[Model]:
    """A model for each method, all on one network: that of the events, if any method needs them."""
    check_seed(seed)
    data = load_for(data, chosen)
    events, net = data if isinstance(data, Events) else None, load(data)
    check_kind(chosen, net.kind)
    models = []
    for label, method in chosen.items():
        if isinstance(method, Model):
            _check_fitted_on(method, net, events, horizon)
            models.append(replace(method, label=label))
        elif events is not None and method.tags.needs_times:
            period = read_horizon(events, horizon)
            scorer = fit_for_next_period(method, events, net, period, seed)
            models.append(Model(label, method.tags, net, scorer, events, period))
        else:
            models.append(fit_static(label, method, net, seed))
    return models


def fit_static(label: Any, method: Method, net: Network, seed: int) -> Model:
    return Model(label, method.tags, net, method.fit(net, seed))


def _check_fitted_on(model: Model, net: Network, events: Events | None, horizon: Any) -> None:
    is_same = model.net.nodes.equals(net.nodes) and model.net.space == net.space
    is_same = is_same and _same_arrays(model.net, net, "indptr", "indices", "weights")
    if is_same and model.net.node_data is not net.node_data:
        is_same = model.net.attributes.equals(net.attributes)
    if model.events is not None:
        is_same = is_same and _same_arrays(model.events, events, "u", "v", "t")
    if not is_same:
        raise InputError(f"{model!r}, cannot be used on other data. Fit it again on {net.name}.")
    if model.events is None or horizon is None:
        return
    if read_horizon(model.events, horizon) != model.horizon:
        raise InputError(f"{model} was fitted for another horizon. Give {horizon!r} to lpr.fit.")


def _same_arrays(first: Any, second: Any, *names: str) -> bool:
    return first is second or all(
        np.array_equal(getattr(first, name), getattr(second, name)) for name in names
    )
