"""Measures from scores or lists that are already at hand."""

import numpy as np

from lpr.compute import Floats, Ints
from lpr.data.network import Network
from lpr.errors import InputError
from lpr.ranking.counts import Ranking


def rank_metrics(link_scores: Floats, non_link_scores: Floats) -> dict[str, float]:
    """Measure how well scores of your own tell links from non-links.

    Parameters
    ----------
    link_scores, non_link_scores : finite numbers, higher for likelier links

    Returns
    -------
    dict
        `auc`, `ap` and `precision`, and how often a link is above a non-link (`n1`), level with
        it (`n2`) and below (`n3`).

    Examples
    --------
    >>> lpr.rank_metrics([3, 1], [2, 1, 0])
    {'n1': 4, 'n2': 1, 'n3': 1, 'auc': 0.75, 'ap': 0.75, 'precision': 0.5}
    """
    links, others = np.array(link_scores, float), np.array(non_link_scores, float)
    if not all(
        each.ndim == 1 and len(each) and np.isfinite(each).all() for each in (links, others)
    ):
        raise InputError("rank_metrics takes two lists of finite scores, with one or more in each.")
    ranking = Ranking(links)
    counts = ranking.no_counts()
    ranking.count(others, counts)
    found = ranking.comparisons(counts) | ranking.at_the_top(counts)
    return {name: value for name, value in found.items() if name != "negatives"}


def list_metrics(truth: Network, sources: Ints, counts: Ints, v: Ints, k: int) -> dict[str, float]:
    """LightGCN's recall and NDCG of the sources' lists, each source having a link in `truth`."""
    row, wanted = np.repeat(np.arange(len(sources)), counts), truth.out_degree[sources]
    is_hit, gain = truth.linked(sources[row], v), 1 / np.log2(1 + ranks(counts))
    ideal = np.cumsum(1 / np.log2(2 + np.arange(min(k, int(wanted.max())))))
    best = ideal[np.minimum(wanted, len(ideal)) - 1]
    return {
        "recall": float(np.mean(np.bincount(row, is_hit, len(sources)) / wanted)),
        "ndcg": float(np.mean(np.bincount(row, is_hit * gain, len(sources)) / best)),
    }


def ranks(counts: Ints) -> Ints:
    """1, 2, ... along each of the lists with these lengths."""
    rank = np.arange(1, counts.sum() + 1)
    rank -= np.repeat(counts.cumsum() - counts, counts)
    return rank
