"""How well methods rank a network's held-out links."""

from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from lpr.compute import Ints, distinct
from lpr.data.loading import load
from lpr.data.network import Network
from lpr.data.sampling import link_folds
from lpr.errors import InputError, check_choice, check_count, check_seed
from lpr.evaluation.batch import evaluate_each
from lpr.evaluation.fitting import fit_static
from lpr.evaluation.metrics import list_metrics
from lpr.indices.pairs import Pairs
from lpr.parallel import run_jobs
from lpr.predictors.protocol import Method, Model
from lpr.predictors.registry import check_kind, refuse_temporal, unfitted_methods
from lpr.ranking.candidates import Candidates, non_links
from lpr.ranking.counts import Group
from lpr.ranking.lists import best_per_node
from lpr.ranking.measures import TOLERANCE, Contest, Measured


def split(net: Any, folds: int = 10, seed: int = 0) -> list[tuple[Network, np.ndarray]]:
    """The training networks and test links that `evaluate` uses.

    Parameters
    ----------
    net : Network, or what `load` takes
    folds : into how many parts the links are dealt
    seed : of the deal

    Returns
    -------
    list
        For each fold, the network without its links, and those links as an array of labels.

    Examples
    --------
    >>> training, test = lpr.split(lpr.load("karate"))[0]
    >>> training.n_links, len(test)
    (70, 8)
    """
    net = load(net)
    return [(net.without(u, v), net.labelled(u, v)) for u, v in link_folds(net, folds, seed)]


def evaluate(
    net: Any,
    methods: Any,
    folds: int = 10,
    repeats: int = 1,
    seed: int = 0,
    protocol: str = "holdout",
    test: Any = None,
    negatives: Any = None,
    n_jobs: int | None = None,
    k: int | None = None,
    among: str = "all",
) -> pd.DataFrame:
    """Rank each fold's links against the non-links.

    Every non-link takes part, up to a stated amount of work for each method. Past that, a measure
    is within 3% or is NaN.

    Parameters
    ----------
    net : Network, or what `load` takes, or a dict of these, which adds the column `network`
    methods : a name, a method, a function, or a list or dict of these
    folds, repeats, seed : the links are dealt into folds, anew for each repeat
    protocol : "holdout" or "paper"
        Under "holdout", scores come from the network without the fold's links. Under "paper" they
        come from the whole network, test links included, as in He et al.
    test : one split instead of folds: the test links, or the share of links to hold out
    negatives : "all", the size of a sample, or a list of pairs
    n_jobs : processes, or -1 for one per core
    k : adds the measures of lists of this length: `hits`, `mrr`, `recall` and `ndcg`
    among : "all", "linked" for the nodes that have a training link, or "both" for a row each

    Returns
    -------
    DataFrame
        A row per `method`, `repeat` and `fold`, with `auc`, `ap` and `precision`. A test link
        scored above one of the `negatives` `n1` times, the same `n2` times and below `n3` times.

    Examples
    --------
    >>> results = lpr.evaluate("karate", "ra", folds=2)
    >>> results[["method", "fold", "auc", "ap"]].round(3)
      method  fold    auc     ap
    0     ra     0  0.548  0.171
    1     ra     1  0.602  0.125
    """
    chosen = unfitted_methods(methods)
    refuse_temporal(chosen)
    check_choice("protocol", protocol, ("holdout", "paper"))
    check_count("repeats", repeats, 1)
    check_seed(seed, repeats)
    if k is not None:
        check_count("k", k, 1)
    check_choice("choice of nodes", among, ("all", "linked", "both"))
    plan = _Plan(folds, repeats, seed, protocol, test, negatives, k, among)
    if isinstance(net, Mapping):
        table = _evaluate_each(plan, net, chosen, n_jobs)
    else:
        table = plan.evaluate(load(net), chosen, n_jobs)
    table.attrs |= {"held_out": test} if isinstance(test, float) else {}
    return table


def _evaluate_each(
    plan: "_Plan", sources: Mapping, chosen: dict[Any, Method], n_jobs: int | None
) -> pd.DataFrame:
    check_count("folds", plan.folds, 2)
    if not isinstance(plan.test, float | None) or not isinstance(
        plan.negatives, Integral | str | None
    ):
        raise InputError("Given pairs belong to one network. Evaluate each network on its own.")
    nets = {name: load(source) for name, source in sources.items()}
    return evaluate_each(plan.evaluate, astuple(plan), nets, chosen, n_jobs)


@dataclass(frozen=True, eq=False)
class _Plan:
    """The arguments of `evaluate` that are the same for every network and method."""

    folds: int
    repeats: int
    seed: int
    protocol: str
    test: Any
    negatives: Any
    k: int | None
    among: str

    def evaluate(
        self, net: Network, chosen: dict[Any, Method], n_jobs: int | None = 1
    ) -> pd.DataFrame:
        check_kind(chosen, net.kind)
        negatives = _negatives(net, self.negatives)
        jobs = [
            (net, chosen, links, negatives, repeat, fold)
            for repeat, folds in enumerate(self._test_links(net))
            for fold, links in enumerate(folds)
        ]
        done = run_jobs(replace(self, test=None, negatives=None).run, jobs, n_jobs, "folds")
        rows = [row for i in range(len(chosen)) for by_method, _ in done for row in by_method[i]]
        table = pd.DataFrame([row for row, _ in rows])
        table.attrs = done[0][1] | _notes_on_estimates(rows)
        return table

    def _test_links(self, net: Network) -> list[list[tuple[Ints, Ints]]]:
        """By repeat and fold."""
        if self.test is None:
            return [link_folds(net, self.folds, self.seed, each) for each in range(self.repeats)]
        if not isinstance(self.test, float):
            return [
                [net.space.pairs(_given(net, self.test, "test", are_links=True))]
            ] * self.repeats
        (u, v), size = net.links(), round(self.test * net.n_links) if 0 < self.test < 1 else 0
        if not 0 < size < net.n_links:
            raise InputError(f"test={self.test} is no share of {net.n_links} links to hold out.")
        rngs = (np.random.default_rng([self.seed, each]) for each in range(self.repeats))
        return [
            [(u[rows], v[rows])]
            for rows in (np.sort(rng.permutation(len(u))[:size]) for rng in rngs)
        ]

    def run(
        self,
        net: Network,
        chosen: dict[Any, Method],
        links: tuple[Ints, Ints],
        negatives: Any,
        repeat: int,
        fold: int,
    ) -> tuple[list[list[Measured]], dict]:
        """One fold's rows by method, and what the models have to say of themselves."""
        training, seed = net.without(*links), [self.seed, repeat, 1]
        seen = net if self.protocol == "paper" else training
        models = [fit_static(*each, seen, self.seed + repeat) for each in chosen.items()]
        held_out = Pairs(seen, *links, [term for model in models for term in model.tags.terms])
        others = non_links(seen, net)
        if isinstance(negatives, np.ndarray):
            others, negatives = others.only(negatives), "all"
        names = ("all", "linked") if self.among == "both" else (self.among,)
        groups = [None if name == "all" else training.degree > 0 for name in names]
        contest = Contest(held_out, others, groups, self.k, seed)
        rows: list[list[Measured]] = [[] for _ in models]
        for model, own, found in zip(models, rows, contest.measure(models, negatives), strict=True):
            for name, group, (row, is_exact) in zip(names, groups, found, strict=True):
                if self.k is not None and row:
                    of_lists = _measure_lists(model, net, training, group, self.k, seed)
                    row, is_exact = row | of_lists.row, is_exact and of_lists.is_exact
                place = {"method": model.label, "repeat": repeat, "fold": fold}
                own.append(Measured(place | ({"among": name} if names[1:] else {}) | row, is_exact))
        return rows, {label: note for model in models for label, note in model.notes.items()}


def _measure_lists(
    model: Model, net: Network, training: Network, group: Group, k: int, seed: list[int]
) -> Measured:
    u, v = net.links()
    is_wanted = ~training.linked(u, v) & (True if group is None else group[u] & group[v])
    truth, sources = net.without(u[~is_wanted], v[~is_wanted]), net.space.sources
    sources = sources[truth.out_degree[sources] > 0]
    counts, best = best_per_node(model, Candidates(model.net, training, sources), k, seed)
    return Measured(list_metrics(truth, sources, counts, best.v, k), not best.notes)


def _negatives(net: Network, negatives: Any) -> Any:
    if net.n_non_links == 0:
        raise InputError(f"{net.name} has no unlinked pair to compare its links with.")
    if negatives is None or (isinstance(negatives, str) and negatives == "all"):
        return negatives
    if np.iterable(negatives) and not isinstance(negatives, str):
        return _given(net, negatives, "negatives", are_links=False)
    check_count("negatives, unless it is 'all' or a list of pairs,", negatives, 1)
    return int(negatives) if negatives < net.n_non_links else "all"


def _given(net: Network, pairs: Any, name: str, are_links: bool) -> Ints:
    """The keys of the test links or of the non-links that a user gave, each once."""
    u, v = net.pair_positions(pairs)
    what = "links" if are_links else "non-links"
    if len(u) == 0:
        raise InputError(f"{name} holds no {what}.")
    if (wrong := net.linked(u, v) != are_links).any():
        stray = tuple(net.labelled(u[wrong][:1], v[wrong][:1])[0].tolist())
        raise InputError(f"{name} must hold {what} of the network, and {stray} is not one.")
    return distinct(net.space.keys(u, v))


def _notes_on_estimates(rows: list[Measured]) -> dict[str, str]:
    def listed(names: Iterable) -> str:
        return ", ".join(map(str, dict.fromkeys(names)))

    estimated = [row for row, is_exact in rows if not is_exact]
    gaps = [(row["method"], name) for row in estimated for name in row if pd.isna(row[name])]
    notes = {}
    if estimated:
        labels = listed(row["method"] for row in estimated)
        notes["estimated"] = f"Not every non-link was scored for {labels}."
    if gaps:
        labels, names = map(listed, zip(*gaps, strict=True))
        notes["missing"] = (
            f"For {labels}, a sample could not give these within {TOLERANCE:.0%}: {names}. "
            "negatives='all' scores every non-link, and is exact."
        )
    return notes
