"""Each node's most likely new links."""

from typing import Any

import numpy as np
import pandas as pd

from lpr.compute import Ints, in_threads
from lpr.data.labels import node_positions
from lpr.data.loading import load
from lpr.data.network import Network
from lpr.errors import check_count
from lpr.evaluation.candidates import (
    candidate_blocks,
    is_exhaustive,
    ranked_table,
    shortlist_note,
    top_k,
)
from lpr.evaluation.static import note_of
from lpr.indices.pairs import Rows, two_hop_rows
from lpr.predictors.protocol import terms_of
from lpr.predictors.registry import only_one, static_methods


def recommend(
    net: Network, method: Any = "ra", k: int = 10, nodes: Any = None, seed: int = 0
) -> pd.DataFrame:
    """The k best unlinked candidates of each node: node, candidate, rank (from 1) and score.

    Ties go to the earlier node. Candidates with no evidence are left out, so a node may get fewer
    than k. Past a million pairs, a method that looks beyond two hops re-ranks a shortlist, and
    the result's `attrs` say which.

    >>> recommend(lpr.load("les-miserables"), "cn", k=1, nodes=["Cosette"])
          node candidate  rank  score
    0  Cosette   Fantine     1    5.0
    """
    net = load(net)
    label, chosen = only_one(static_methods(method))
    check_count("k", k, 1)
    k, sources = min(k, net.n_nodes), node_positions(net.nodes, nodes)
    scorer = chosen.fit(net, seed)
    no_evidence = float(getattr(chosen, "no_evidence", 0))

    def best(rows: Rows) -> tuple:
        return top_k(rows.ends, rows.v, np.ascontiguousarray(scorer(rows), float), k, no_evidence)

    def best_two_hop(part: int, parts: int) -> list[tuple]:
        mine = _share(net, sources, part, parts)
        enough = k if getattr(chosen, "is_sum", False) else 0
        blocks = two_hop_rows(net, net, mine, terms_of([chosen]), stop_after=enough)
        return [best(rows) for rows in blocks]

    notes = note_of(label, scorer)
    if chosen.two_hop and len(sources):
        threads = in_threads(best_two_hop, worthwhile=len(sources) > 500)
        found = [block for thread in threads for block in thread]
    else:
        found = [best(Rows(net, *block)) for block in candidate_blocks(net, sources, k)]
        if not is_exhaustive(net.n_nodes, len(sources)):
            notes["shortlist"] = shortlist_note(k)
    table = ranked_table(net.nodes, sources, found)
    table.attrs = notes
    return table


def _share(net: Network, sources: Ints, part: int, parts: int) -> Ints:
    """One of `parts` consecutive runs of the sources, each with about the same two-hop work."""
    if parts == 1:
        return sources
    walks = np.r_[0, net.degree.take(net.indices).cumsum()][net.indptr]
    work = (np.diff(walks)[sources] + 100).cumsum()  # a row's fixed cost is about 100 steps
    cuts = np.searchsorted(work, work[-1] * np.arange(1, parts) / parts)
    return np.split(sources, cuts)[part]
