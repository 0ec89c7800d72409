"""Whom each node will contact next, and how such a forecast would have done."""

from typing import Any

import numpy as np
import pandas as pd

from lpr.compute import Ints
from lpr.data.events import Events
from lpr.data.loading import load_events
from lpr.data.network import Network
from lpr.errors import InputError, check_count
from lpr.evaluation.fitting import fit_all
from lpr.evaluation.horizon import Horizon, read_horizon
from lpr.evaluation.metrics import ranks
from lpr.evaluation.prediction import ranked_table
from lpr.parallel import progress
from lpr.predictors.protocol import Model
from lpr.predictors.registry import check_kind, one_method, unfitted_methods
from lpr.ranking.candidates import Candidates
from lpr.ranking.lists import Best, best_per_node


def forecast(
    events: Any,
    method: Any = "forecaster",
    k: int = 10,
    nodes: Any = None,
    horizon: Any = None,
    new_only: bool = False,
    seed: int = 0,
    side: str = "left",
) -> pd.DataFrame:
    """Each node's k likeliest contacts in the `horizon` after the last event.

    Parameters
    ----------
    events : Events, or what `load_events` takes
    method : a name, a method, a function, or a Model from `fit`
    k, nodes, seed, side : as in `recommend`
    horizon : in the events' units or, for dates, like "30 days"; by default a fifth of their span
    new_only : True leaves out past partners

    Returns
    -------
    DataFrame
        `node`, `candidate`, `rank`, `score`, and `seen` for a past partner.

    Examples
    --------
    >>> lpr.forecast("collegemsg-minutes", "decay", k=2, nodes=[1]).round(2)
       node  candidate  rank  score  seen
    0     1        312     1  27.63  True
    1     1          3     2   2.74  True
    """
    events = load_events(events)
    check_count("k", k, 1)
    read_horizon(events, horizon)  # a static method does not read it, but a bad one is still bad
    sources = events.node_positions(nodes, side)
    (model,) = fit_all(events, one_method(method, on_events=True), seed, horizon)
    counts, best = _lists(model, sources, k, new_only, seed)
    table = ranked_table(model, best, ranks(counts))
    table["seen"] = model.net.linked(best.u, best.v)
    return table


def backtest(
    events: Any,
    methods: Any,
    k: int = 10,
    horizon: Any = None,
    new_only: bool = False,
    seed: int = 0,
) -> pd.DataFrame:
    """Forecast the last `horizon` from the events before it, and count what came true.

    Parameters
    ----------
    events : Events, or what `load_events` takes
    methods : a name, a method, a function, or a list or dict of these
    k, horizon, new_only, seed : as in `forecast`

    Returns
    -------
    DataFrame
        A row per `method` and `node` known then. `partners` is how many the node went on to
        contact, `hits` how many of those were among its k candidates, and `precision` is hits / k.

    Examples
    --------
    >>> results = lpr.backtest("collegemsg-minutes", ["decay", "ra"], k=3)
    >>> results.groupby("method", as_index=False).hits.sum()
      method  hits
    0  decay   197
    1     ra    10
    """
    events, chosen = load_events(events), unfitted_methods(methods, on_events=True)
    check_count("k", k, 1)
    check_kind(chosen, events.kind)
    horizon = read_horizon(events, horizon)
    past, members, truth = last_period(events, horizon, new_only)
    sources, tables = past.space.sources, []
    nodes = {"node": past.labels(sources), "partners": truth.out_degree[members[sources]]}
    for label, method in progress("methods", len(chosen), chosen.items()):
        (model,) = fit_all(past, {label: method}, seed, horizon)
        _, best = _lists(model, sources, k, new_only, seed)
        came_true = truth.linked(members[best.u], members[best.v])
        hits = np.bincount(best.u[came_true], minlength=len(sources))
        columns = {"method": [label] * len(sources), **nodes, "hits": hits, "precision": hits / k}
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)


def last_period(events: Events, horizon: Horizon, new_only: bool) -> tuple[Events, Ints, Network]:
    """The events before it on their own nodes, those nodes' positions, and its network."""
    cut = horizon.opens(events, 1)
    past, last = events.before(cut), events.between(cut, np.inf)
    if len(past.t) == 0:
        raise InputError("There are no events before the last period. Choose a shorter horizon.")
    if new_only:
        last = last.take(~past.network().linked(last.u, last.v))
    members = past.known_nodes()
    return past.among(members), members, last.network()


def _lists(model: Model, sources: Ints, k: int, new_only: bool, seed: int) -> tuple[Ints, Best]:
    skip = model.net if new_only else model.net.without_links()
    return best_per_node(model, Candidates(model.net, skip, sources), k, seed)
