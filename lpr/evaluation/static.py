"""Scores for given pairs, and how well methods rank a network's held-out links."""

from typing import Any

import numpy as np
import pandas as pd

from lpr.compute import Ints, in_threads, run_jobs
from lpr.data.labels import labels_at, pair_positions
from lpr.data.loading import load
from lpr.data.network import Network
from lpr.data.sampling import all_non_links, link_folds, sample_non_links
from lpr.errors import InputError, check_choice, check_count
from lpr.evaluation.metrics import Ranking
from lpr.indices.pairs import Pairs, two_hop_rows
from lpr.predictors.protocol import Method, terms_of
from lpr.predictors.registry import static_methods

SAMPLE = 200_000


def score(net: Network, pairs: Any, methods: Any, seed: int = 0) -> pd.DataFrame:
    """Score pairs of labels: columns u, v and one per method, in the order given.

    >>> score(lpr.load("les-miserables"), [("Cosette", "Fantine")], ["cn", "pa"])
             u        v   cn     pa
    0  Cosette  Fantine  5.0  165.0
    """
    net, chosen = load(net), static_methods(methods)
    if {"u", "v"} & set(chosen):
        raise InputError("A method cannot be labelled 'u' or 'v': those columns hold the pairs.")
    batch = Pairs(net, *pair_positions(net.nodes, pairs), terms_of(chosen.values()))
    columns = {"u": labels_at(net.nodes, batch.u), "v": labels_at(net.nodes, batch.v)}
    notes: dict[str, str] = {}
    for label, method in chosen.items():
        scorer = method.fit(net, seed)
        scores = scorer(batch)
        is_shared = any(scores is other for other in columns.values())
        columns[label] = scores.copy() if is_shared else scores
        notes |= note_of(label, scorer)
    table = pd.DataFrame(columns, copy=False)
    table.attrs = notes
    return table


def evaluate(
    net: Network,
    methods: Any,
    folds: int = 10,
    repeats: int = 1,
    seed: int = 0,
    protocol: str = "holdout",
    test: Any = None,
    negatives: int | str | None = None,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Rank each fold's links against the non-links: a row per method, repeat and fold.

    Under "holdout", scores come from the network without the fold's links. Under "paper" they come
    from the whole network, test links included, as in He et al. `test` gives one split instead.

    Every non-link takes part if all methods are zero beyond two hops or there are at most 200,000.
    Otherwise the methods share a uniform sample of that size. `negatives` sets a size, or "all".

    >>> evaluate(lpr.load("karate"), "ra").auc.mean().round(2)
    np.float64(0.7...)
    """
    net, chosen = load(net), static_methods(methods)
    check_choice("protocol", protocol, ("holdout", "paper"))
    check_count("repeats", repeats, 1)
    check_count("seed", seed, 0)
    size = _sample_size(net, chosen, negatives)
    given = None if test is None else [_test_links(net, test)]
    jobs = [
        (net, chosen, links, protocol, size, seed, repeat, fold)
        for repeat in range(repeats)
        for fold, links in enumerate(given or link_folds(net, folds, seed, repeat))
    ]
    done = run_jobs(_evaluate_fold, jobs, n_jobs, "folds")
    table = pd.DataFrame([rows[i] for i in range(len(chosen)) for rows, _ in done])
    table.attrs = done[0][1]
    return table


def note_of(label: str, scorer: Any) -> dict[str, str]:
    """What a fitted method has to say of itself, for the result's `attrs`."""
    return {label: scorer.note} if hasattr(scorer, "note") else {}


def _sample_size(net: Network, chosen: dict[str, Method], negatives: Any) -> int | None:
    """How many non-links to draw, or None for all of them."""
    if net.n_non_links == 0:
        raise InputError(f"{net.name} has no unlinked pair to compare its links with.")
    if negatives is None:
        negatives = "all" if all(method.two_hop for method in chosen.values()) else SAMPLE
    if negatives == "all":
        return None
    check_count("negatives, unless it is 'all',", negatives, 1)
    return negatives if negatives < net.n_non_links else None


def _test_links(net: Network, test: Any) -> tuple[Ints, Ints]:
    u, v = pair_positions(net.nodes, test)
    if len(u) == 0:
        raise InputError("test holds no links.")
    if not (linked := net.linked(u, v)).all():
        stray = tuple(net.labelled(u[~linked][:1], v[~linked][:1])[0].tolist())
        raise InputError(f"test must hold links of the network, and {stray} is not one.")
    keys = np.sort(np.minimum(u, v) * net.n_nodes + np.maximum(u, v))
    return np.divmod(keys[np.r_[True, keys[1:] > keys[:-1]]], net.n_nodes)


def _evaluate_fold(
    net: Network,
    chosen: dict[str, Method],
    links: tuple[Ints, Ints],
    protocol: str,
    size: int | None,
    seed: int,
    repeat: int,
    fold: int,
) -> tuple[list[dict], dict[str, str]]:
    seen = net if protocol == "paper" else net.without(*links)
    terms = terms_of(chosen.values())
    scorers = {label: method.fit(seen, seed + repeat) for label, method in chosen.items()}
    held_out = Pairs(seen, *links, terms)
    rankings = {label: Ranking(scorer(held_out)) for label, scorer in scorers.items()}

    def count(labels: list[str], batches: Any) -> dict[str, Ints]:
        counts = {label: rankings[label].no_counts() for label in labels}
        for batch in batches if labels else ():
            for label in labels:
                rankings[label].count(scorers[label](batch), counts[label])
        return counts

    def count_two_hop(part: int, parts: int) -> dict[str, Ints]:
        sources = np.arange(part, net.n_nodes, parts)
        return count(local, two_hop_rows(seen, net, sources, terms, each_pair_once=True))

    local = [label for label, method in chosen.items() if method.two_hop and size is None]
    rng = np.random.default_rng([seed, repeat, 1])
    non_links = all_non_links(net) if size is None else [sample_non_links(net, size, rng)]
    others = [label for label in chosen if label not in local]
    counts = count(others, (Pairs(seen, u, v, terms) for u, v in non_links))
    by_thread = in_threads(count_two_hop, worthwhile=bool(local) and net.n_links > 2000)
    for label in local:
        counts[label] = np.sum([part[label] for part in by_thread], axis=0)
        rankings[label].count_zeros(net.n_non_links - int(counts[label].sum()), counts[label])

    compared = size or net.n_non_links
    rows = [
        {"method": label, "repeat": repeat, "fold": fold, "negatives": compared}
        | rankings[label].metrics(counts[label], net.n_non_links / compared)
        for label in chosen
    ]
    return rows, {k: v for label, s in scorers.items() for k, v in note_of(label, s).items()}
