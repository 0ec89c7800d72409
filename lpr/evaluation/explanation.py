"""Why a pair got its score: what joins its ends, and what a model made of that."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from lpr.compute import Floats, Ints
from lpr.data.events import Events
from lpr.data.loading import load
from lpr.data.network import Network, counted
from lpr.data.space import DIRECTED, TWO_MODE
from lpr.evaluation.fitting import fit_all
from lpr.evaluation.prediction import DEFAULTS
from lpr.indices.local import inverse_degree
from lpr.indices.pairs import Pairs
from lpr.indices.patterns import EITHER, Pattern, Walk, walks_between
from lpr.indices.walks import L3
from lpr.predictors.registry import one_method

NAMED = 5  # paths or attributes that are spelled out. The rest are counted.
Reason = tuple[str, float]  # in words, and what it added to the score, or NaN


def explain(
    data: Any, pairs: Any, method: Any = None, seed: int = 0, horizon: Any = None
) -> pd.DataFrame:
    """The reasons for each pair's score, in words.

    An index that sums over paths, such as `ra` or `l3`, gives its paths, and their contributions
    add up to its score. Other methods give facts, which have no contribution: shared neighbours
    or longer paths, degrees, matching attributes and past contacts. `stack`, `forecaster` and the
    "xgb" learners also give what each family of evidence added, which adds up to their log-odds.

    Parameters
    ----------
    data : Network, Events, or what `load` takes
    pairs : pairs of labels, or a table from `recommend`, `top_links` or `forecast`
    method : a method, or a Model from `fit`. The default is that of `recommend`.
    seed, horizon : as in `fit`

    Returns
    -------
    DataFrame
        `u`, `v`, `reason` and `contribution`, with a few rows for each pair.

    Examples
    --------
    >>> lpr.explain("les-miserables", [("Cosette", "Gavroche")], "ra").round(3)
             u         v                        reason  contribution
    0  Cosette  Gavroche  shared neighbour: Thenardier         0.062
    1  Cosette  Gavroche      shared neighbour: Javert         0.059
    2  Cosette  Gavroche      shared neighbour: Marius         0.053
    3  Cosette  Gavroche     shared neighbour: Valjean         0.028
    """
    events = data if isinstance(data, Events) else None
    if method is None:
        data = load(data)
        method = DEFAULTS[data.kind]
    (model,) = fit_all(data, one_method(method, events is not None), seed, horizon)
    net, tags, events = model.net, model.tags, model.events or events
    if isinstance(pairs, pd.DataFrame) and {"node", "candidate"} <= set(pairs):
        pairs = pairs[["node", "candidate"]]
    u, v = net.pair_positions(pairs)
    if tags.is_sum:
        walk = tags.walk or Pattern(2 * EITHER, tags.terms[0])
        reasons = [_terms(net, walk, x, y) for x, y in zip(u, v, strict=True)]
    else:
        reasons = _facts(net, events, u, v)
    if model.scorer.contributions and len(u):
        families = pd.DataFrame(model.scorer.contributions(Pairs(net, u, v, tags.terms)))
        for own, (_, added) in zip(reasons, families.iterrows(), strict=True):
            own += added.sort_values(ascending=False, kind="stable").items()
    pair = np.repeat(np.arange(len(u)), [len(own) for own in reasons])
    rows = pd.DataFrame([row for own in reasons for row in own], columns=["reason", "contribution"])
    return pd.DataFrame({"u": net.labels(u[pair]), "v": net.labels(v[pair])}).join(rows)


def _terms(net: Network, walk: Walk, x: int, y: int) -> list[Reason]:
    """The largest terms of a sum over paths, and the rest together."""
    inner, values = walks_between(net, walk, x, y)
    if len(values) == 0:
        return [("no path that this index counts", 0.0)]
    if inner.shape[1] == 1 and isinstance(walk, Pattern) and net.kind != DIRECTED:
        noun, named = "shared neighbour", [str(net.nodes[z]) for (z,) in inner[:NAMED]]
    else:
        noun, named = "path", [_spelled(net, [x, *nodes, y]) for nodes in inner[:NAMED]]
    reasons = [(f"{noun}: {text}", value) for text, value in zip(named, values, strict=False)]
    rest: Floats = values[NAMED:]
    return reasons + [(counted(len(rest), f"more {noun}"), rest.sum())] * (len(rest) > 0)


def _facts(net: Network, events: Events | None, u: Ints, v: Ints) -> list[list[Reason]]:
    facts = []
    for x, y, alike in zip(u, v, _matching_attributes(net, u, v), strict=True):
        contacts = _contacts(events, x, y) if events else []
        degrees = f"links: {net.nodes[x]} has {net.degree[x]}, {net.nodes[y]} has {net.degree[y]}"
        facts.append([(fact, np.nan) for fact in (*contacts, *_routes(net, x, y), *alike, degrees)])
    return facts


def _routes(net: Network, x: int, y: int) -> Iterator[str]:
    """The shortest paths but for a direct link, those through the least busy nodes first."""
    if net.kind == DIRECTED and net.linked(np.array([y]), np.array([x]))[0]:
        yield f"a link already goes back: {net.nodes[y]} → {net.nodes[x]}"
    shared = walks_between(net, Pattern(2 * EITHER, inverse_degree), x, y)[0][:, 0]
    if len(shared):
        directed = net.kind == DIRECTED
        texts = [_spelled(net, [x, z, y]) if directed else net.nodes[z] for z in shared[:NAMED]]
        yield f"{counted(len(shared), 'shared neighbour')}: {_listed(texts, len(shared))}"
        return
    inner = walks_between(net, L3, x, y)[0]
    inner = inner[(inner[:, 0] != y) & (inner[:, 1] != x)]
    if len(inner):
        texts = [_spelled(net, [x, *nodes, y]) for nodes in inner[:2]]
        yield f"{counted(len(inner), 'path')} of three steps: {_listed(texts, len(inner))}"
    elif len(path := _shortest_path(net, x, y)) != 2:
        yield f"shortest path: {_spelled(net, path)}" if path else "no path joins them"


def _shortest_path(net: Network, x: int, y: int) -> list[int]:
    from scipy.sparse.csgraph import breadth_first_order

    _, towards_y = breadth_first_order(net.undirected.adjacency, y)
    path = [x]
    while towards_y[path[-1]] >= 0:
        path.append(towards_y[path[-1]])
    return path if path[-1] == y else []


def _spelled(net: Network, path: Sequence[int]) -> str:
    """A path by its labels. Two nodes with no link between them follow each other by likeness."""
    signs = {(True, False): "→", (False, True): "←", (False, False): "≈"}
    text = str(net.nodes[path[0]])
    for a, b in pairwise(path):
        forth, back = net.linked(np.array([a, b]), np.array([b, a])).tolist()
        sign = signs.get((forth, back), "↔" if net.kind == DIRECTED else "–")
        text += f" {sign} {net.nodes[b]}"
    return text


def _matching_attributes(net: Network, u: Ints, v: Ints) -> Iterator[list[str]]:
    """A zero that both have, such as a word that neither uses, is no match."""
    table = net.attributes if net.kind != TWO_MODE else net.attributes[[]]
    for first, second in zip(*(table.iloc[end].to_numpy(object) for end in (u, v)), strict=True):
        known = np.flatnonzero(pd.notna(first) & pd.notna(second))
        same = known[(first[known] == second[known]) & (first[known] != 0)]
        texts = [f"{table.columns[j]} ({first[j]})" for j in same[:NAMED]]
        yield [f"same {_listed(texts, len(same))}"] if texts else []


def _contacts(events: Events, x: int, y: int) -> Iterator[str]:
    from_x, to_x, from_y, to_y = (end == node for node in (x, y) for end in (events.u, events.v))
    met = events.t[(from_x & to_y) | (from_y & to_x)]
    if len(met):
        yield f"{counted(len(met), 'contact')} so far, the last at {events.when(met[-1])}"
    own = {node: events.t[rows] for node, rows in ((x, from_x | to_x), (y, from_y | to_y))}
    latest = [f"{events.nodes[node]} at {events.when(t[-1])}" for node, t in own.items() if len(t)]
    if latest:
        yield f"last active: {', '.join(latest)}"


def _listed(texts: Sequence[Any], total: int) -> str:
    more = [f"and {total - len(texts):,} more"] if total > len(texts) else []
    return ", ".join([*map(str, texts), *more])
