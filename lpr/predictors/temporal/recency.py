"""One replay of the events that describes a pair at a time t from the events strictly before t.

Memory is a few numbers for each node and for each pair that ever met. Paths follow only a node's
latest partners, so a hub costs no more than any other node.
"""

import numpy as np

from lpr.compute import Floats, Ints, cached_on_owner, in_threads, kernel
from lpr.data.events import Events
from lpr.predictors.questions import Queries

SCALES = 6  # half-lives, each a fifth of the one before
PARTNERS = 40
NEVER = 1e30  # the age of what has not happened

# A tally is one stream of events: [last time, count, then the count decayed at each half-life].
TALLY = ["age", "count", *(f"decayed {j}" for j in range(SCALES))]
TALLIES = ["forth", "back", "u sent", "u got", "u met", "v sent", "v got", "v met", "spells"]
PAIR = ["age", "first age", "last gap", "u since", "v since", "u rank", "v rank", "u age", "v age"]
PATHS = ["cn", "ra", "two 0", "two 1", "two 2", "two age", "three", "three 1", "three 2", "three 3"]
NAMES = [f"{tally} {part}" for tally in TALLIES for part in TALLY] + PAIR + PATHS
WIDTH, FIRST_PAIR, FIRST_PATH = len(TALLY), NAMES.index("age"), NAMES.index("cn")


def half_lives(past: Events) -> tuple[float, ...]:
    """From half of the time that the events span, down to about a six-thousandth of it."""
    span = past.t[-1] - past.t[0] if len(past.t) else 0.0
    return tuple((span or 1.0) / 2 / 5.0 ** np.arange(SCALES))


@cached_on_owner
def recency(queries: Queries, lives: tuple[float, ...]) -> dict[str, Floats]:
    """Each of NAMES, for each question.

    "met" counts a node's first contacts with new partners. "spells" counts a pair's events, but a
    burst only once, since a habit says more than one long exchange.
    """
    events, u, v, t = queries.events, queries.u, queries.v, queries.t
    if t is None:
        # Ages count from the last event, so that a silence before the window ages nothing.
        t = np.full(len(u), np.nextafter(events.t[-1], np.inf))
        activity = np.bincount(np.r_[events.u, events.v], minlength=events.n_nodes)
        swap = (activity[v] > activity[u]) | ((activity[v] == activity[u]) & (v < u))
        u, v = np.where(swap, v, u), np.where(swap, u, v)
    keys, event_pair = np.unique(_keys(events.u, events.v), return_inverse=True)
    at = np.searchsorted(keys, _keys(u, v))
    pair = np.where(np.append(keys, -1)[at] == _keys(u, v), at, len(keys))  # a spare, blank pair
    order, out = np.argsort(t, kind="stable"), np.zeros((len(u), len(NAMES)), np.float32)
    history = events.u, events.v, events.t, event_pair, events.n_nodes, len(keys) + 1

    def run(part: int, parts: int) -> None:
        _replay(*history, np.array(lives), u, v, t, pair, order[part::parts].copy(), out)

    in_threads(run, worthwhile=len(u) > 5000)
    return dict(zip(NAMES, out.T, strict=True))


def _keys(u: Ints, v: Ints) -> Ints:
    return np.minimum(u, v) << 32 | np.maximum(u, v)


@kernel
def _replay(
    eu: Ints,
    ev: Ints,
    et: Floats,
    event_pair: Ints,
    n_nodes: int,
    n_pairs: int,
    lives: Floats,
    u: Ints,
    v: Ints,
    t: Floats,
    pair: Ints,
    order: Ints,
    out: Floats,
) -> None:
    nodes, pairs = np.zeros((n_nodes, 3, WIDTH)), np.zeros((n_pairs, 3, WIDTH))
    # Per pair: its first time, its last gap, and each end's event count at their last contact.
    marks, born = np.zeros((n_pairs, 4)), np.zeros(n_nodes)
    latest = np.zeros((n_nodes, PARTNERS, 2), np.int32)  # (partner, pair), newest first
    times, place = np.zeros((n_nodes, PARTNERS)), np.full(n_nodes, -1, np.int32)
    e = 0
    for row in order:
        while e < len(et) and et[e] < t[row]:
            x, y, p, now = eu[e], ev[e], event_pair[e], et[e]
            is_new = pairs[p, 0, 1] + pairs[p, 1, 1] == 0
            marks[p, 1] = min(_age(pairs[p, 0], now), _age(pairs[p, 1], now))
            marks[p, 0] = now if is_new else marks[p, 0]
            _add(pairs[p, int(x > y)], now, lives)
            if _age(pairs[p, 2], now) > lives[3]:
                _add(pairs[p, 2], now, lives)
            for role in range(2):
                a, b = (y, x) if role else (x, y)
                born[a] = now if nodes[a, 2, 1] == 0 else born[a]
                _add(nodes[a, role], now, lives)
                if is_new:
                    _add(nodes[a, 2], now, lives)
                marks[p, 2 + int(a > b)] = nodes[a, 0, 1] + nodes[a, 1, 1]
                _move_to_front(latest[a], times[a], _listed(nodes, a), b, p, now)
            e += 1
        x, y, p, now, mine = u[row], v[row], pair[row], t[row], out[row]
        has_met = pairs[p, 0, 1] + pairs[p, 1, 1] > 0
        for end in range(2):
            a, b = (y, x) if end else (x, y)
            _read(pairs[p, int(a > b)], now, lives, mine[end * WIDTH :])
            for role in range(3):
                _read(nodes[a, role], now, lives, mine[(2 + 3 * end + role) * WIDTH :])
            since = nodes[a, 0, 1] + nodes[a, 1, 1] - marks[p, 2 + int(a > b)]
            mine[FIRST_PAIR + 3 + end] = since if has_met else NEVER
            rank = _rank(latest[a], _listed(nodes, a), b)
            mine[FIRST_PAIR + 5 + end] = rank if rank < _listed(nodes, a) else PARTNERS
            mine[FIRST_PAIR + 7 + end] = now - born[a] if nodes[a, 2, 1] else -1
        _read(pairs[p, 2], now, lives, mine[8 * WIDTH :])
        mine[FIRST_PAIR] = min(mine[0], mine[WIDTH])
        mine[FIRST_PAIR + 1] = now - marks[p, 0] if has_met else NEVER
        mine[FIRST_PAIR + 2] = marks[p, 1] if has_met else NEVER
        _paths(nodes, pairs, latest, times, place, x, y, now, lives, mine[FIRST_PATH:])


@kernel
def _paths(
    nodes: Floats,
    pairs: Floats,
    latest: Ints,
    times: Floats,
    place: Ints,
    x: int,
    y: int,
    now: float,
    lives: Floats,
    out: Floats,
) -> None:
    """Paths of two and of three steps from x to y, plain and decayed, in the order of PATHS."""
    for i in range(_listed(nodes, y)):
        place[latest[y, i, 0]] = i
    place[x], out[5] = -1, NEVER
    for i in range(_listed(nodes, x)):
        a, first = latest[x, i, 0], now - times[x, i]
        if a == y:
            continue
        if place[a] >= 0:
            out[0] += 1
            out[1] += 1 / nodes[a, 2, 1]
            for j in range(3):
                left = _both_ways(pairs[latest[x, i, 1]], now, lives, j)
                right = _both_ways(pairs[latest[y, place[a], 1]], now, lives, j)
                out[2 + j] += np.sqrt(left * right) / (1 + _both_ways(nodes[a], now, lives, j))
            out[5] = min(out[5], max(first, now - times[y, place[a]]))
        for k in range(_listed(nodes, a)):
            b = latest[a, k, 0]
            if place[b] >= 0:
                share = 1 / np.sqrt(nodes[a, 2, 1] * nodes[b, 2, 1])
                age = first + (now - times[a, k]) + (now - times[y, place[b]])
                out[6] += share
                for j in range(1, 4):
                    out[6 + j] += share * (lives[j] / (lives[j] + age)) ** 2
    for i in range(_listed(nodes, y)):
        place[latest[y, i, 0]] = -1


@kernel
def _age(tally: Floats, now: float) -> float:
    return now - tally[0] if tally[1] else NEVER


@kernel
def _decayed(tally: Floats, now: float, lives: Floats, j: int) -> float:
    halvings = _age(tally, now) / lives[j]
    return tally[2 + j] * np.exp2(-halvings) if halvings < 100 else 0.0


@kernel
def _both_ways(tallies: Floats, now: float, lives: Floats, j: int) -> float:
    return _decayed(tallies[0], now, lives, j) + _decayed(tallies[1], now, lives, j)


@kernel
def _add(tally: Floats, now: float, lives: Floats) -> None:
    for j in range(SCALES):
        tally[2 + j] = _decayed(tally, now, lives, j) + 1
    tally[0], tally[1] = now, tally[1] + 1


@kernel
def _read(tally: Floats, now: float, lives: Floats, out: Floats) -> None:
    out[0], out[1] = _age(tally, now), tally[1]
    for j in range(SCALES):
        out[2 + j] = _decayed(tally, now, lives, j)


@kernel
def _listed(nodes: Floats, x: int) -> int:
    return min(int(nodes[x, 2, 1]), PARTNERS)


@kernel
def _rank(latest: Ints, size: int, partner: int) -> int:
    for i in range(size):
        if latest[i, 0] == partner:
            return i
    return size


@kernel
def _move_to_front(
    latest: Ints, times: Floats, size: int, partner: int, pair: int, now: float
) -> None:
    # `size` already counts a new partner, who takes the last place before moving up.
    for i in range(_rank(latest, size - 1, partner), 0, -1):
        latest[i, 0], latest[i, 1], times[i] = latest[i - 1, 0], latest[i - 1, 1], times[i - 1]
    latest[0, 0], latest[0, 1], times[0] = partner, pair, now
