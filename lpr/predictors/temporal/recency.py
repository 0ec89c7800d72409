"""One replay of the events that describes a pair at a time t from the events strictly before t.

Memory is a few numbers for each node and for each pair that ever met. Paths follow only a node's
latest partners, so a hub costs no more than any other node.
"""

from typing import NamedTuple

import numba
import numpy as np

from lpr.compute import Floats, Ints, cached_on_owner, kernel
from lpr.data.events import Events
from lpr.data.space import UNDIRECTED
from lpr.parallel import in_threads
from lpr.predictors.questions import Queries
from lpr.predictors.temporal.tallies import (
    COUNT,
    NEVER,
    PARTS,
    SCALES,
    WIDTH,
    add,
    age,
    decayed,
    read,
)

PARTNERS = 40  # the latest of each node are listed
SPELL_SCALE = 3  # a spell lasts for this one of the half-lives
PATH_SCALES = 3  # half-lives at which paths are decayed
UNSEEN = -1  # the age of a node with no events

# The features, and the columns at which they start.
TALLIES = ["forth", "back", "u sent", "u got", "u met", "v sent", "v got", "v met", "spells"]
PAIR = ["age", "first age", "last gap", "u since", "v since", "u rank", "v rank", "u age", "v age"]
PATHS = ["cn", "ra", "two 0", "two 1", "two 2", "two age", "three", "three 1", "three 2", "three 3"]
NAMES = [f"{tally} {part}" for tally in TALLIES for part in PARTS] + PAIR + PATHS
AGE, FIRST_AGE, LAST_GAP, SPELLS = map(NAMES.index, ["age", "first age", "last gap", "spells age"])
CN, RA, TWO_DECAYED, TWO_AGE = map(NAMES.index, ["cn", "ra", "two 0", "two age"])
THREE, THREE_DECAYED = map(NAMES.index, ["three", "three 1"])
# These have one column for the end u, and one for v.
TO_OTHER = NAMES.index("forth age"), NAMES.index("back age")
OWN_TALLIES = NAMES.index("u sent age"), NAMES.index("v sent age")
SINCE = NAMES.index("u since"), NAMES.index("v since")
RANK = NAMES.index("u rank"), NAMES.index("v rank")
NODE_AGE = NAMES.index("u age"), NAMES.index("v age")

# The slots of the replay's memory.
SENT, GOT, MET = range(3)  # a node's tallies
LOWER, HIGHER, SPELL = range(3)  # a pair's: what its lower and its higher node sent, and its spells
PARTNER, PAIR_ID = range(2)  # an entry in a list of latest partners

# The replay's helpers are compiled into it, since passing arrays to each would cost a fifth more.
inlined = numba.njit(inline="always", error_model="numpy")


class Memory(NamedTuple):
    """What is kept of the events replayed so far."""

    nodes: Floats  # [node, SENT, GOT or MET]: a tally
    born: Floats  # [node]: the time of its first event
    latest: Ints  # [node, rank, PARTNER or PAIR_ID], newest first
    latest_time: Floats  # [node, rank]: when they last met
    pairs: Floats  # [pair, LOWER, HIGHER or SPELL]: a tally
    first_met: Floats  # [pair]: the time of its first event
    last_gap: Floats  # [pair]: the time between its last two events
    events_then: Floats  # [pair, LOWER or HIGHER]: that end's number of events when they last met


def half_lives(past: Events) -> tuple[float, ...]:
    """Each a fifth of the one before, from half of the time that the events span."""
    span = past.t[-1] - past.t[0] if len(past.t) else 0.0
    return tuple((span or 1.0) / 2 / 5.0 ** np.arange(SCALES))


@cached_on_owner
def recency(queries: Queries, lives: tuple[float, ...]) -> dict[str, Floats]:
    """Each of NAMES, for each query. About an undirected window, u is the busier end.

    "forth" tallies the events from u to v, and "back" those from v to u. "met" counts a node's
    first contacts with new partners. "spells" counts a pair's events, but none for a short while
    after each that it counts, since a habit says more than one burst. "since" is a node's number
    of events since the pair last met, and "rank" the other end's place among its latest partners.
    """
    events, u, v, t = queries.events, queries.u, queries.v, queries.t
    if t is None:
        # Ages count from the last event, so that a silence before the window ages nothing.
        t = np.full(len(u), np.nextafter(events.t[-1], np.inf))
        u, v = _busier_first(events, u, v) if events.kind == UNDIRECTED else (u, v)
    keys, event_pair = np.unique(_keys(events.u, events.v), return_inverse=True)
    at = np.searchsorted(keys, _keys(u, v))
    pair = np.where(np.append(keys, -1)[at] == _keys(u, v), at, len(keys))  # a spare, blank pair
    out = np.zeros((len(u), len(NAMES)), np.float32)
    history = events.u, events.v, event_pair, events.t
    if queries.paths_t is None:
        passes = [(t, True, True)]
    else:
        passes = [(t, True, False), (queries.paths_t, False, True)]

    def run(part: int, parts: int) -> None:
        for when, *wanted in passes:
            memory, order = (
                _blank_memory(events.n_nodes, len(keys) + 1),
                np.argsort(when, kind="stable"),
            )
            asked = u, v, pair, when
            _replay(
                memory,
                history,
                asked,
                order[part::parts].copy(),
                np.array(lives),
                tuple(wanted),
                out,
            )

    in_threads(run, worthwhile=len(u) > 5000)
    return dict(zip(NAMES, out.T, strict=True))


def _busier_first(events: Events, u: Ints, v: Ints) -> tuple[Ints, Ints]:
    activity = np.bincount(np.r_[events.u, events.v], minlength=events.n_nodes)
    swap = (activity[v] > activity[u]) | ((activity[v] == activity[u]) & (v < u))
    return np.where(swap, v, u), np.where(swap, u, v)


def _keys(u: Ints, v: Ints) -> Ints:
    return np.minimum(u, v, dtype=np.int64) << 32 | np.maximum(u, v)


def _blank_memory(n_nodes: int, n_pairs: int) -> Memory:
    return Memory(
        nodes=np.zeros((n_nodes, 3, WIDTH)),
        born=np.zeros(n_nodes),
        latest=np.zeros((n_nodes, PARTNERS, 2), np.int32),
        latest_time=np.zeros((n_nodes, PARTNERS)),
        pairs=np.zeros((n_pairs, 3, WIDTH)),
        first_met=np.zeros(n_pairs),
        last_gap=np.zeros(n_pairs),
        events_then=np.zeros((n_pairs, 2)),
    )


@kernel
def _replay(
    memory: Memory,
    history: tuple,
    asked: tuple,
    order: Ints,
    lives: Floats,
    wanted: tuple,
    out: Floats,
) -> None:
    """Fill the rows `order` of `out`, which are in order of time: its tallies, paths or both."""
    with_tallies, with_paths = wanted
    event_u, event_v, event_pair, event_t = history
    u, v, pair, t = asked
    rank_at_v = np.full(len(memory.nodes), -1, np.int32)
    e = 0
    for row in order:
        while e < len(event_t) and event_t[e] < t[row]:
            _record(memory, event_u[e], event_v[e], event_pair[e], event_t[e], lives)
            e += 1
        if with_tallies:
            _describe(memory, u[row], v[row], pair[row], t[row], lives, out[row])
        if with_paths:
            _paths(memory, rank_at_v, u[row], v[row], t[row], lives, out[row])


@inlined
def _record(memory: Memory, u: int, v: int, pair: int, now: float, lives: Floats) -> None:
    nodes, tallies = memory.nodes, memory.pairs[pair]
    is_new = _count_both_ways(tallies) == 0
    if is_new:
        memory.first_met[pair] = now
    memory.last_gap[pair] = _age_both_ways(tallies, now)
    add(tallies[_side(u, v)], now, lives)
    if age(tallies[SPELL], now) > lives[SPELL_SCALE]:
        add(tallies[SPELL], now, lives)
    for role in (SENT, GOT):
        node, other = (u, v) if role == SENT else (v, u)
        if nodes[node, MET, COUNT] == 0:
            memory.born[node] = now
        add(nodes[node, role], now, lives)
        if is_new and (u != v or role == SENT):  # in a self-loop, a node meets itself once
            add(nodes[node, MET], now, lives)
        memory.events_then[pair, _side(node, other)] = _count_both_ways(nodes[node])
        latest, times = memory.latest[node], memory.latest_time[node]
        _move_to_front(latest, times, _listed(nodes, node), other, pair, now)


@inlined
def _describe(
    memory: Memory, u: int, v: int, pair: int, now: float, lives: Floats, out: Floats
) -> None:
    """The features of TALLIES and PAIR."""
    nodes, tallies = memory.nodes, memory.pairs[pair]
    has_met = _count_both_ways(tallies) > 0
    for end in range(2):
        node, other = (v, u) if end else (u, v)
        side, listed = _side(node, other), _listed(nodes, node)
        read(tallies[side], now, lives, out[TO_OTHER[end] :])
        for role in (SENT, GOT, MET):
            read(nodes[node, role], now, lives, out[OWN_TALLIES[end] + role * WIDTH :])
        since = _count_both_ways(nodes[node]) - memory.events_then[pair, side]
        out[SINCE[end]] = since if has_met else NEVER
        rank = _rank(memory.latest[node], listed, other)
        out[RANK[end]] = rank if rank < listed else PARTNERS
        out[NODE_AGE[end]] = now - memory.born[node] if listed else UNSEEN
    read(tallies[SPELL], now, lives, out[SPELLS:])
    out[AGE] = _age_both_ways(tallies, now)
    out[FIRST_AGE] = now - memory.first_met[pair] if has_met else NEVER
    out[LAST_GAP] = memory.last_gap[pair] if has_met else NEVER


@inlined
def _paths(
    memory: Memory, rank_at_v: Ints, u: int, v: int, now: float, lives: Floats, out: Floats
) -> None:
    """The features of PATHS: u - a - v and u - a - b - v. `rank_at_v` is all -1 between calls."""
    nodes, pairs, latest, times = memory.nodes, memory.pairs, memory.latest, memory.latest_time
    for i in range(_listed(nodes, v)):
        rank_at_v[latest[v, i, PARTNER]] = i
    rank_at_v[u], out[TWO_AGE] = -1, NEVER
    for i in range(_listed(nodes, u)):
        a, first_age = latest[u, i, PARTNER], now - times[u, i]
        if a == v:
            continue
        if rank_at_v[a] >= 0:
            out[CN] += 1
            out[RA] += 1 / nodes[a, MET, COUNT]
            for j in range(PATH_SCALES):
                left = _decayed_both_ways(pairs[latest[u, i, PAIR_ID]], now, lives, j)
                right = _decayed_both_ways(pairs[latest[v, rank_at_v[a], PAIR_ID]], now, lives, j)
                middle = _decayed_both_ways(nodes[a], now, lives, j)
                out[TWO_DECAYED + j] += np.sqrt(left * right) / (1 + middle)
            out[TWO_AGE] = min(out[TWO_AGE], max(first_age, now - times[v, rank_at_v[a]]))
        for k in range(_listed(nodes, a)):
            b = latest[a, k, PARTNER]
            if rank_at_v[b] >= 0:
                share = 1 / np.sqrt(nodes[a, MET, COUNT] * nodes[b, MET, COUNT])
                ages = first_age + (now - times[a, k]) + (now - times[v, rank_at_v[b]])
                out[THREE] += share
                for j in range(PATH_SCALES):
                    life = lives[j + 1]  # the undecayed sum stands in for the longest
                    out[THREE_DECAYED + j] += share * (life / (life + ages)) ** 2
    for i in range(_listed(nodes, v)):
        rank_at_v[latest[v, i, PARTNER]] = -1


@inlined
def _side(node: int, other: int) -> int:
    return HIGHER if node > other else LOWER


# These three take a node's tallies or a pair's: SENT and GOT are the slots of LOWER and HIGHER.
@inlined
def _count_both_ways(tallies: Floats) -> float:
    return tallies[SENT, COUNT] + tallies[GOT, COUNT]


@inlined
def _age_both_ways(tallies: Floats, now: float) -> float:
    return min(age(tallies[SENT], now), age(tallies[GOT], now))


@inlined
def _decayed_both_ways(tallies: Floats, now: float, lives: Floats, j: int) -> float:
    return decayed(tallies[SENT], now, lives, j) + decayed(tallies[GOT], now, lives, j)


@inlined
def _listed(nodes: Floats, node: int) -> int:
    return min(int(nodes[node, MET, COUNT]), PARTNERS)


@inlined
def _rank(latest: Ints, size: int, partner: int) -> int:
    """The partner's place among the first `size`, or else `size`."""
    for i in range(size):
        if latest[i, PARTNER] == partner:
            return i
    return size


@inlined
def _move_to_front(
    latest: Ints, times: Floats, size: int, partner: int, pair: int, now: float
) -> None:
    # `size` already counts a new partner, who takes the last place before moving up.
    for i in range(_rank(latest, size - 1, partner), 0, -1):
        latest[i, PARTNER], latest[i, PAIR_ID] = latest[i - 1, PARTNER], latest[i - 1, PAIR_ID]
        times[i] = times[i - 1]
    latest[0, PARTNER], latest[0, PAIR_ID], times[0] = partner, pair, now
