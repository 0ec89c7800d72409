"""Teach a temporal method on the last periods of the events, so that it can score the next."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from lpr.compute import T
from lpr.data.events import Events, snapshot
from lpr.data.network import Network
from lpr.errors import InputError
from lpr.evaluation.horizon import Horizon
from lpr.evaluation.windows import EARLIER_CUTS
from lpr.indices.pairs import Pairs
from lpr.predictors.protocol import Method, Scorer
from lpr.predictors.questions import Queries, TrainingSet
from lpr.ranking.shortlist import Shortlist, by_in_degree

LAGS = 3  # snapshots that a snapshot learner sees
TRAINING_SOURCES = 2000  # per cut time, as are the bounds on ten negatives per positive:
FEWEST_NEGATIVES, MOST_NEGATIVES = 5000, 40_000
ALL_PAIRS = 1_000_000  # up to which every pair is a candidate in training
WIDTH, FAR = 10, 30  # past that: a source's shortlist, and its share of uniformly drawn pairs


def fit_for_next_period(
    method: Method, events: Events, net: Network, horizon: Horizon, seed: int
) -> Scorer:
    """A scorer of the pairs of `net`, which is the network of the events."""
    now = _known_at(events, horizon, 0)
    if method.tags.needs_examples:
        training = _training_set(events, horizon, np.random.default_rng(seed))
    else:
        training = TrainingSet(now, np.empty(0, bool))
    scorer = method.fit(training, seed)
    latest = events.between(horizon.opens(events, 1), np.inf).network()
    return Scorer(
        partial(_ask_now, scorer, now),
        guides=(latest.undirected,),
        contributions=scorer.contributions and partial(_ask_now, scorer.contributions, now),
    )


def _ask_now(answer: Callable[[Queries], T], now: Queries, pairs: Pairs) -> T:
    u, v = now.events.space.spelled(pairs.u, pairs.v)
    return answer(replace(now, u=u, v=v))


def _known_at(events: Events, horizon: Horizon, periods_ago: float) -> Queries:
    """What is known at a cut time, with no pairs yet."""
    edges = [horizon.opens(events, periods_ago + lag) for lag in range(LAGS, -1, -1)]
    lags = [snapshot(events, *edges[i : i + 2]) for i in range(LAGS)]
    return Queries(events.before(edges[-1]), np.empty(0, int), np.empty(0, int), lags)


def _training_set(events: Events, horizon: Horizon, rng: np.random.Generator) -> TrainingSet:
    """The last period, and then that period slid back a quarter of its length at a time."""

    def is_usable(periods_ago: float) -> bool:
        cut, close = horizon.opens(events, periods_ago), horizon.opens(events, periods_ago - 1)
        return cut > events.t[0] and len(events.between(cut, close).t) > 0

    def earlier() -> list[TrainingSet]:
        # Coarse times, such as years, can give the same cut twice.
        slid = {len(events.before(horizon.opens(events, ago)).t): ago for ago in slides[::-1]}
        slid.pop(len(events.before(horizon.opens(events, 1)).t), None)
        return [_examples(events, horizon, ago, rng) for ago in slid.values() if is_usable(ago)]

    slides = 1 + np.arange(1, EARLIER_CUTS + 1) / 4
    last = _examples(events, horizon, 1, rng) if is_usable(1) else None
    if last is None or last.answers.all() or not last.answers.any():
        raise InputError(
            f"There is nothing to learn from: the period after "
            f"{events.when(horizon.opens(events, 1))} must have some contacts among nodes known "
            "before it, and some pairs without. Choose another horizon, or a method that needs no "
            "training, such as 'decay'."
        )
    return replace(last, earlier=earlier)


def _examples(
    events: Events, horizon: Horizon, periods_ago: float, rng: np.random.Generator
) -> TrainingSet:
    """Candidates at an earlier cut, chosen without knowing what followed, and which came true."""
    known = _known_at(events, horizon, periods_ago)
    before, cut, close = (horizon.opens(events, periods_ago + step) for step in (1, 0, -1))
    members = known.events.known_nodes()
    past = known.events.among(members)
    net, space = past.network(), past.space
    if space.size <= ALL_PAIRS:
        u, v = space.sample(space.size, rng)
    else:
        sources = np.sort(rng.permutation(space.sources)[:TRAINING_SOURCES])
        latest = past.between(before, np.inf).network()
        guides = net.undirected, latest.undirected
        popular = by_in_degree(net, sources), by_in_degree(latest, sources)
        short = Shortlist(
            net, net.without_links(), sources, width=WIDTH, guides=guides, popular=popular
        )
        far = space.keys(*space.sample(FAR * len(sources), rng))
        u, v = space.pairs(np.union1d(short.keys(), far))
    u, v = members[u], members[v]
    answers = events.between(cut, close).network().linked(u, v)
    share = np.clip(10 * answers.sum(), FEWEST_NEGATIVES, MOST_NEGATIVES) / max(len(u), 1)
    kept = answers | (rng.random(len(u)) < share)
    return TrainingSet(replace(known, u=u[kept], v=v[kept]), answers[kept])
