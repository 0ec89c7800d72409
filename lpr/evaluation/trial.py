"""How many of a method's listed pairs come true, beside its rivals' and beside chance."""

import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lpr.compute import Ints, distinct, is_among
from lpr.data.events import Events, positions_among
from lpr.data.loading import load
from lpr.data.network import Network
from lpr.data.sampling import link_folds
from lpr.errors import InputError, check_count, check_seed
from lpr.evaluation.fitting import fit_all
from lpr.evaluation.forecasting import last_period
from lpr.evaluation.horizon import read_horizon
from lpr.parallel import progress
from lpr.predictors.protocol import Model
from lpr.predictors.registry import check_kind, refuse_temporal, unfitted_methods
from lpr.ranking.candidates import Candidates, non_links
from lpr.ranking.lists import best_overall, best_per_node

LISTS = ("per node", "overall")
FOLDS, ENOUGH = 10, 2500  # folds are held out until they have hidden this many links
LEVEL = 0.05


class Round(NamedTuple):
    known: Network | Events
    skip: Network  # the pairs that are no candidates
    hidden: Ints  # the keys of those that come true, in increasing order


class Outcome(NamedTuple):
    """Of one list in one round."""

    listed: int
    found: Ints  # for each hidden link, how often it was listed
    pairs: int  # a pair that both its ends list is one pair here
    chance: float  # that a random candidate comes true


def evaluate_lists(
    data: Any,
    methods: Any,
    k: int = 10,
    n: int = 100,
    horizon: Any = None,
    new_only: bool = False,
    seed: int = 0,
) -> pd.DataFrame:
    """Make each method's lists without some of the links, and count the hits.

    A network loses a tenth of its links at a time, until 2,500 or all have had their turn. Events
    lose their last `horizon`. Nodes that are left with no link take no part, as being alone would
    give them away. A method that refuses these data is left out, and `attrs["failed"]` says why.

    Parameters
    ----------
    data : Network, Events, or what `load` takes
    methods : a name, a method, a function, or a list or dict of these
    k, n : the length of each node's list, and of the overall one
    horizon, new_only : for events, as in `forecast`
    seed : of the folds and the methods

    Returns
    -------
    DataFrame
        A row for each `list` ("per node" or "overall") and `method`, most hits first. Of the
        `listed` pairs, `hits` came true, which is a `share`. As many random pairs would have had
        `chance` hits. `low` and `high` are the 95% interval of the hits less the leader's.
        `beats_chance` is a test at the 5% level for the whole table.

    Examples
    --------
    >>> table = lpr.evaluate_lists("les-miserables", ["ra", "pa"], k=3, n=10)
    >>> table[["list", "method", "listed", "hits", "beats_chance"]]
           list method  listed  hits  beats_chance
    0  per node     ra    2211   348          True
    1  per node     pa    2250    95          True
    2   overall     ra     100    82          True
    3   overall     pa     100    11          True
    """
    events = data if isinstance(data, Events) else None
    data, chosen = events or load(data), unfitted_methods(methods, events is not None)
    check_count("k", k, 1)
    check_count("n", n, 1)
    check_seed(seed)
    check_kind(chosen, data.kind)
    if events:
        horizon = read_horizon(events, horizon)
        rounds = [_last_round(events, horizon, new_only)]
    else:
        refuse_temporal(chosen)
        rounds = list(_folds(load(data), seed))
    outcomes, failed = {}, {}
    for label, method in progress("methods", len(chosen), chosen.items()):
        try:
            models = (fit_all(each.known, {label: method}, seed, horizon)[0] for each in rounds)
            outcomes[label] = [
                _play(*both, k, n, seed) for both in zip(models, rounds, strict=True)
            ]
        except InputError as error:
            failed[label] = str(error)
    if failed:
        why = " ".join(f"{label} is left out: {cause}" for label, cause in failed.items())
        if not outcomes:
            raise InputError(why)
        warnings.warn(why, stacklevel=2)
    # A triangle gives a hit in each round that hides one of its links, so rounds vary together.
    spread = 1 + 2 * (len(rounds) - 1) / (FOLDS - 1)
    table = pd.concat([_summary(name, outcomes, spread) for name in LISTS], ignore_index=True)
    # Bonferroni's correction, since the best of many methods beats chance by luck alone.
    table["beats_chance"] = table.pop("p") < LEVEL / len(table)
    table.attrs = {"failed": failed} if failed else {}
    return table


def _folds(net: Network, seed: int) -> Iterator[Round]:
    folds = link_folds(net, int(np.clip(net.n_links, 2, FOLDS)), seed)
    for u, v in folds[: -(-ENOUGH // len(folds[0][0]))]:
        training = net.without(u, v)
        members = np.flatnonzero(training.degree)
        known, position = training.subnetwork(members), positions_among(members, net.n_nodes)
        stays = (position[u] >= 0) & (position[v] >= 0)
        yield Round(known, known, np.sort(known.space.keys(position[u[stays]], position[v[stays]])))


def _last_round(events: Events, horizon: Any, new_only: bool) -> Round:
    past, members, truth = last_period(events, horizon, new_only)
    net, truth = past.network(), truth.subnetwork(members)
    return Round(past, net if new_only else net.without_links(), net.space.keys(*truth.links()))


def _play(model: Model, game: Round, k: int, n: int, seed: int) -> dict[str, Outcome]:
    space = model.net.space
    _, per_node = best_per_node(model, Candidates(model.net, game.skip, space.sources), k, seed)
    overall = best_overall(model, non_links(model.net, game.skip), n, seed)
    outcomes = {}
    for name, best in zip(LISTS, (per_node, overall), strict=True):
        keys = space.keys(best.u, best.v)
        hits = np.searchsorted(game.hidden, keys[is_among(keys, game.hidden)])
        found = np.bincount(hits, minlength=len(game.hidden))
        chance = len(game.hidden) / max(game.skip.n_non_links, 1)
        outcomes[name] = Outcome(len(keys), found, len(distinct(keys)), chance)
    return outcomes


def _summary(name: str, outcomes: dict[Any, list[dict]], spread: float) -> pd.DataFrame:
    """`spread` is how many times the variance of a count of hits is that of independent ones."""
    from scipy.special import gammainc

    rows, found = [], []
    for label, by_round in outcomes.items():
        listed, by_link, pairs, chance = zip(*(each[name] for each in by_round), strict=True)
        found.append(np.concatenate(by_link))
        true, due = np.count_nonzero(found[-1]), np.dot(pairs, chance)
        rows.append(
            {
                "list": name,
                "method": label,
                "listed": sum(listed),
                "hits": found[-1].sum(),
                "share": found[-1].sum() / max(sum(listed), 1),
                "chance": np.dot(listed, chance),
                "p": gammainc(true / spread, due / spread) if true else 1.0,  # Poisson's tail
            }
        )
    table = pd.DataFrame(rows)
    # As in McNemar's test, each hidden link is one paired observation.
    gaps = np.array(found) - found[table.hits.argmax()]
    margin = 1.96 * np.sqrt(spread * np.sum(gaps**2, axis=1))
    table["low"], table["high"] = gaps.sum(axis=1) - margin, gaps.sum(axis=1) + margin
    return table.sort_values("hits", ascending=False, kind="stable")
