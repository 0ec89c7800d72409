"""What a method says of a whole network: given pairs' scores, and the likeliest missing links."""

from typing import Any

import numpy as np
import pandas as pd

from lpr.compute import Ints
from lpr.data.events import Events
from lpr.data.labels import TEXT
from lpr.data.loading import load
from lpr.data.space import DIRECTED, TWO_MODE, UNDIRECTED
from lpr.errors import InputError, check_count
from lpr.evaluation.fitting import fit_all, load_for
from lpr.evaluation.metrics import ranks
from lpr.indices.pairs import Pairs
from lpr.parallel import each_in_threads
from lpr.predictors.protocol import Model
from lpr.predictors.registry import one_method, read_methods, refuse_temporal
from lpr.ranking.candidates import Candidates, non_links
from lpr.ranking.lists import Best, best_overall, best_per_node

DEFAULTS = {UNDIRECTED: "ra", DIRECTED: "bifan", TWO_MODE: "l3"}  # quick at any size


def score(net: Any, pairs: Any, methods: Any, seed: int = 0) -> pd.DataFrame:
    """Score pairs of nodes.

    Given events, a method that needs times scores the period after them, as in `forecast`.

    Parameters
    ----------
    net : Network, or what `load` takes
    pairs : pairs of labels, as a list, an array or a DataFrame
    methods : a name, a method, a function, or a list or dict of these, or models from `fit`
    seed : for the methods that learn

    Returns
    -------
    DataFrame
        `u`, `v` and a column for each method, in the order given.

    Examples
    --------
    >>> lpr.score("les-miserables", [("Cosette", "Fantine")], ["cn", "pa"])
             u        v   cn     pa
    0  Cosette  Fantine  5.0  165.0
    """
    chosen = read_methods(methods, isinstance(net, Events))
    if {"u", "v"} & set(chosen):
        raise InputError("A method cannot be labelled 'u' or 'v': those columns hold the pairs.")
    data = load_for(net, chosen)
    u, v = data.pair_positions(pairs)
    models = fit_all(data, chosen, seed)
    net, terms = models[0].net, [term for model in models for term in model.tags.terms]
    batch = Pairs(net, u, v, terms)
    is_long = net.nodes.dtype == TEXT and len(u) > 50_000
    columns = dict(zip("uv", each_in_threads(net.labels, (u, v), is_long), strict=True))
    for model in models:
        scores = model(batch)
        is_shared = any(scores is other for other in columns.values())
        columns[model.label] = scores.copy() if is_shared else scores
    table = pd.DataFrame(columns, copy=False)
    table.attrs = {label: note for model in models for label, note in model.notes.items()}
    return table


def recommend(
    net: Any, method: Any = None, k: int = 10, nodes: Any = None, seed: int = 0, side: str = "left"
) -> pd.DataFrame:
    """The k best unlinked candidates of each node.

    Ties go to the earlier node. If the method has a score that means "no evidence", candidates
    with it are left out, so a node may get fewer than k.

    Parameters
    ----------
    net : Network, or what `load` takes
    method : a name, a method, a function, or a Model from `fit`
        By default "ra", or "bifan" in a directed network and "l3" in a two-mode one.
    k : the most candidates that a node gets
    nodes : the label or labels whose lists are wanted; by default all
    seed : for the methods that learn
    side : "left" or "right", whose lists these are in a two-mode network

    Returns
    -------
    DataFrame
        `node`, `candidate`, `rank` (from 1) and `score`.

    Examples
    --------
    >>> lpr.recommend("les-miserables", "cn", k=1, nodes=["Cosette"])
          node candidate  rank  score
    0  Cosette   Fantine     1    5.0
    """
    check_count("k", k, 1)
    net = load(net)
    chosen = one_method(DEFAULTS[net.kind] if method is None else method)
    refuse_temporal(chosen)
    sources = net.node_positions(nodes, side)
    (model,) = fit_all(net, chosen, seed)
    counts, best = best_per_node(model, Candidates(model.net, model.net, sources), k, seed)
    return ranked_table(model, best, ranks(counts))


def top_links(
    net: Any, method: Any = None, n: int = 100, seed: int = 0, new_only: bool = True
) -> pd.DataFrame:
    """The n likeliest missing links of the whole network, each once.

    Parameters
    ----------
    net : Network, or what `load` takes, or Events
    method, seed : as in `recommend`, as are ties and "no evidence"
    n : the length of the list
    new_only : False also lists the pairs that are linked, or that have already met

    Returns
    -------
    DataFrame
        `u`, `v`, `rank` (from 1) and `score`.

    Examples
    --------
    >>> lpr.top_links("les-miserables", "cn", n=2)
              u           v  rank  score
    0   Eponine    Gavroche     1    8.0
    1  Gavroche  Claquesous     2    8.0
    """
    check_count("n", n, 1)
    if method is None:
        net = load(net)
        method = DEFAULTS[net.kind]
    (model,) = fit_all(net, one_method(method, isinstance(net, Events)), seed)
    skip = model.net if new_only else model.net.without_links()
    best = best_overall(model, non_links(model.net, skip), n, seed)
    return ranked_table(model, best, 1 + np.arange(len(best.u)), ends=("u", "v"))


def ranked_table(
    model: Model, best: Best, rank: Ints, ends: tuple[str, str] = ("node", "candidate")
) -> pd.DataFrame:
    labels = (model.net.labels(end) for end in (best.u, best.v))
    columns = dict(zip(ends, labels, strict=True)) | {"rank": rank, "score": best.scores}
    table = pd.DataFrame(columns, copy=False)
    table.attrs = model.notes | best.notes
    return table
