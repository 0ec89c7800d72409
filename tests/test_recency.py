"""Every feature of the forecaster, against loops over the raw events."""

from collections import defaultdict
from math import sqrt

import numpy as np
import pandas as pd
import pytest

import lpr
from lpr.predictors.questions import Queries
from lpr.predictors.temporal.forecaster import scores
from lpr.predictors.temporal.recency import NAMES, NEVER, PARTNERS, half_lives, recency

LIVES = (90.0, 40.0, 15.0, 6.0, 2.0, 0.5)  # close enough that none of them decays to nothing
NODES = PARTNERS + 20


def busy_events():
    """Three hubs, one pair in a long exchange, and about six events at each time."""
    rng = np.random.default_rng(0)
    ends = rng.integers(NODES, size=(900, 2))
    ends[:550, 0] %= 3
    ends[-50:] = 10, 11
    u, v = rng.permuted(ends, axis=1).T
    return lpr.load_events(pd.DataFrame({"u": u, "v": v, "t": rng.integers(-20, 130, len(u))}))


def questions(events, size=250):
    """Pairs that met, any pairs, and pairs with a hub."""
    rng = np.random.default_rng(1)
    rows, hubs = rng.integers(len(events.t), size=size), np.argsort(-events.network().degree)[:3]
    kind, anyone = np.arange(size) % 3, rng.integers(events.n_nodes, size=(2, size))
    u = np.choose(kind, [events.u[rows], anyone[0], rng.choice(hubs, size)])
    v = np.where(kind == 0, events.v[rows], anyone[1])
    return rng.permuted([u, v], axis=0)


class Past:
    """The events before `now`, and each feature by its definition."""

    def __init__(self, events, now):
        rows = zip(events.u.tolist(), events.v.tolist(), events.t.tolist(), strict=True)
        self.now, self.events = now, [row for row in rows if row[2] < now]
        self.contacts = defaultdict(list)  # node: (partner, time), oldest first
        for a, b, t in self.events:
            self.contacts[a].append((b, t))
            self.contacts[b].append((a, t))

    def times(self, a, b=None):
        return [t for partner, t in self.contacts[a] if b in (None, partner)]

    def partners(self, a):
        """Newest first."""
        return list(dict.fromkeys(partner for partner, _ in reversed(self.contacts[a])))

    def latest(self, a):
        return self.partners(a)[:PARTNERS]

    def age(self, times):
        return self.now - max(times) if times else NEVER

    def decayed(self, times, j):
        return sum(0.5 ** ((self.now - t) / LIVES[j]) for t in times)

    def tallies(self, u, v):
        spells = []
        for t in self.times(u, v):
            if not spells or t - spells[-1] > LIVES[3]:
                spells.append(t)
        streams = {
            "forth": [t for a, b, t in self.events if (a, b) == (u, v)],
            "back": [t for a, b, t in self.events if (a, b) == (v, u)],
            "spells": spells,
        }
        for end, x in [("u", u), ("v", v)]:
            streams[f"{end} sent"] = [t for a, _, t in self.events if a == x]
            streams[f"{end} got"] = [t for _, b, t in self.events if b == x]
            streams[f"{end} met"] = [self.times(x, b)[0] for b in self.partners(x)]
        found = {}
        for name, times in streams.items():
            found |= {f"{name} age": self.age(times), f"{name} count": len(times)}
            found |= {f"{name} decayed {j}": self.decayed(times, j) for j in range(len(LIVES))}
        return found

    def pair(self, u, v):
        times = self.times(u, v)
        found = {
            "age": self.age(times),
            "first age": self.age(times[:1]),
            "last gap": times[-1] - times[-2] if len(times) > 1 else NEVER,
        }
        for end, a, b in [("u", u, v), ("v", v, u)]:
            newest_first = [partner for partner, _ in reversed(self.contacts[a])]
            found[f"{end} since"] = newest_first.index(b) if times else NEVER
            found[f"{end} rank"] = self.latest(a).index(b) if b in self.latest(a) else PARTNERS
            found[f"{end} age"] = self.age(self.times(a)[:1]) if self.times(a) else -1
        return found

    def paths(self, u, v):
        near_u, near_v = set(self.latest(u)) - {v}, set(self.latest(v)) - {u}
        legs = [(self.times(u, a), self.times(a, v), self.times(a)) for a in near_u & near_v]
        found = {
            "cn": len(legs),
            "ra": sum(1 / len(self.partners(a)) for a in near_u & near_v),
            "two age": min((max(self.age(x), self.age(y)) for x, y, _ in legs), default=NEVER),
        }
        for j in range(3):
            each = [[self.decayed(times, j) for times in leg] for leg in legs]
            found[f"two {j}"] = sum(sqrt(x * y) / (1 + middle) for x, y, middle in each)
        threes = [
            (
                1 / sqrt(len(self.partners(a)) * len(self.partners(b))),
                sum(self.age(self.times(*step)) for step in [(u, a), (a, b), (b, v)]),
            )
            for a in near_u
            for b in near_v & set(self.latest(a))
        ]
        found["three"] = sum(share for share, _ in threes)
        for j in (1, 2, 3):
            found[f"three {j}"] = sum(share / (1 + age / LIVES[j]) ** 2 for share, age in threes)
        return found

    def derived(self, u, v):
        streams = self.times(u, v), self.times(u), self.times(v)
        parts = {f"decayed {j}": [self.decayed(times, j) for times in streams] for j in range(4)}
        found = {}
        for part, (pair, of_u, of_v) in (parts | {"count": map(len, streams)}).items():
            found[f"pair {part}"], found[f"activity {part}"] = pair, of_u * of_v
            found[f"u share {part}"] = pair / (of_u + 0.1)
            found[f"v share {part}"] = pair / (of_v + 0.1)
        return found

    def features(self, u, v):
        return self.tallies(u, v) | self.pair(u, v) | self.paths(u, v) | self.derived(u, v)


def assert_same(found, rows):
    expected = pd.DataFrame(rows)
    assert set(found) == set(expected) > set(NAMES)
    for name, values in expected.items():
        assert values[values.between(1e-3, NEVER / 2)].nunique() > 2, f"{name} is not put to a test"
        np.testing.assert_allclose(found[name], values, rtol=1e-5, atol=1e-20, err_msg=name)


def test_in_a_stream_each_question_sees_only_earlier_times():
    events = busy_events()
    u, v = questions(events)
    t = np.random.default_rng(2).integers(-42, 280, len(u)) / 2  # half tie with events
    t[:2] = events.t[0]
    rows = [Past(events, now).features(a, b) for a, b, now in zip(u, v, t, strict=True)]
    assert_same(scores(Queries(events, u, v, t=t), LIVES), rows)


def test_about_a_window_all_events_count_and_the_busier_end_is_first():
    events = busy_events()
    past = Past(events, np.nextafter(events.t[-1], np.inf))
    assert sum(len(past.partners(a)) > PARTNERS for a in range(NODES)) == 3
    u, v = questions(events)
    pairs = [sorted(pair, key=lambda a: (-len(past.times(a)), a)) for pair in np.c_[u, v].tolist()]
    assert_same(scores(Queries(events, u, v), LIVES), [past.features(*pair) for pair in pairs])


@pytest.mark.parametrize(("dtype", "copies"), [(np.int32, 1), (np.int64, 25)])
def test_narrow_integers_and_threads_change_nothing(dtype, copies):
    events = busy_events()
    pairs = questions(events)
    plain = recency(Queries(events, *pairs), LIVES)
    other = recency(Queries(events, *np.tile(pairs, copies).astype(dtype)), LIVES)
    for name in NAMES:
        np.testing.assert_array_equal(other[name], np.tile(plain[name], copies), err_msg=name)


def test_half_lives_fall_by_fifths_from_half_the_span():
    events = lpr.load_events(pd.DataFrame({"u": 0, "v": [1, 2], "t": [50, 6300]}))
    assert half_lives(events) == pytest.approx((3125, 625, 125, 25, 5, 1))
    assert half_lives(events.before(60))[0] == half_lives(events.before(0))[0] == 0.5
