"""Timed contacts between nodes, and the snapshots that they are cut into."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from lpr.compute import Floats, Ints, read_only
from lpr.data.labels import Labelled, as_index
from lpr.data.network import Network, counted, from_links, nodes_in_words
from lpr.data.readers.values import parse_dates
from lpr.data.space import TWO_MODE, UNDIRECTED
from lpr.errors import InputError, check_choice, check_count


@dataclass(frozen=True, eq=False, repr=False)
class Events(Labelled):
    """Timed contacts: u[i] contacts v[i] at t[i]. Make them with `lpr.load_events`.

    Attributes
    ----------
    nodes : Index
        The labels in order of first appearance, so no position depends on the future. In two-mode
        events that holds within each side.
    u, v : array of int
        Each event's ends, as positions in `nodes`. In two-mode events u is the left node.
    t : array of float
        The times, in increasing order.
    dated : bool
        Whether `t` holds dates, as seconds since 1970. `when` writes one out.
    kind : {"undirected", "directed", "two-mode"}
    n_nodes, n_events : int
        Self-loops count as events, but are kept apart, since only a stream uses them.

    Examples
    --------
    >>> import pandas as pd
    >>> calls = pd.DataFrame({"u": ["ann", "bob"], "v": ["bob", "eve"], "time": [5, 2]})
    >>> events = lpr.load_events(calls)
    >>> list(events.nodes), events.u, events.v, events.t
    (['bob', 'eve', 'ann'], array([0, 2]), array([1, 0]), array([2., 5.]))
    """

    nodes: pd.Index
    u: Ints
    v: Ints
    t: Floats
    dated: bool = False
    loops: tuple = ((), (), ())  # their rows among all events, their nodes and their times
    name: str = "events"
    notes: tuple[str, ...] = ()
    kind: str = UNDIRECTED
    n_left: int = 0

    def __post_init__(self) -> None:
        for array in self.u, self.v, self.t:
            read_only(array)

    def __setstate__(self, state: dict) -> None:
        vars(self).update(state)
        self.__post_init__()

    @property
    def n_self_loops(self) -> int:
        return len(self.loops[0])

    @property
    def n_events(self) -> int:
        """As publishers count them, self-loops included."""
        return len(self.t) + self.n_self_loops

    def take(self, rows: Any) -> "Events":
        return replace(self, u=self.u[rows], v=self.v[rows], t=self.t[rows], loops=((), (), ()))

    def with_loops(self) -> "Events":
        """With the self-loops back in the arrays, each in its place."""
        rows, nodes, times = self.loops
        at = np.array(rows, int) - np.arange(len(rows))
        u, v, t = (
            np.insert(self.u, at, nodes),
            np.insert(self.v, at, nodes),
            np.insert(self.t, at, times),
        )
        return replace(self, u=u, v=v, t=t, loops=((), (), ()))

    def between(self, start: float, end: float) -> "Events":
        """The events with start <= t < end, on the same nodes."""
        return self.take(slice(*np.searchsorted(self.t, [start, end])))

    def before(self, time: float) -> "Events":
        return self.between(-np.inf, time)

    def known_nodes(self) -> Ints:
        """The positions of all nodes but those that first appear after these events."""
        if self.kind == TWO_MODE:
            return np.r_[0 : self.u.max() + 1, self.n_left : self.v.max() + 1]
        return np.arange(max(self.u.max(), self.v.max()) + 1)

    def among(self, members: Ints) -> "Events":
        """The same events on the nodes at these increasing positions, which must hold them all."""
        position = positions_among(members, self.n_nodes)
        nodes, n_left = as_index(self.nodes[members]), int(np.searchsorted(members, self.n_left))
        return replace(self, nodes=nodes, u=position[self.u], v=position[self.v], n_left=n_left)

    def network(self) -> Network:
        """All nodes, with each pair weighed by its number of events."""
        net = from_links(self.nodes, self.u, self.v, None, self.kind, self.n_left)
        return replace(net, name=self.name, notes=(f"{counted(len(self.t), 'event')} merged",))

    def when(self, time: float) -> str:
        if self.dated:
            return f"{pd.Timestamp(round(time), unit='s'):%Y-%m-%d %H:%M}"
        return f"{time:.10g}"

    def __repr__(self) -> str:
        size = f"{nodes_in_words(self)}, {counted(self.n_events, 'event')}"
        span = [f"from {self.when(self.t[0])} to {self.when(self.t[-1])}"] if len(self.t) else []
        loops = f"{counted(self.n_self_loops, 'self-loop')} among them dropped"
        return "\n  ".join([f"{self.name}: {size}", *self.notes, "; ".join([*span, loops])])


def from_contacts(
    nodes: pd.Index,
    u: Ints,
    v: Ints,
    t: Floats,
    dated: bool,
    kind: str = UNDIRECTED,
) -> Events:
    """Events from listed contacts, in any order of time. Nodes with no contact are left out."""
    order, n_left = np.argsort(t, kind="stable"), 0
    if kind == TWO_MODE:
        (u, left), (v, right) = pd.factorize(u[order]), pd.factorize(v[order])
        first_seen, n_left, v = np.r_[left, right], len(left), v + len(left)
    else:
        ends, first_seen = pd.factorize(np.column_stack([u[order], v[order]]).ravel())
        u, v = ends[::2], ends[1::2]
    keep = u != v
    if not keep.any():
        raise InputError("There is no event between two different nodes.")
    contacts = as_index(nodes[first_seen]), u[keep], v[keep], t[order][keep]
    loops = np.flatnonzero(~keep), u[~keep], t[order][~keep]
    return Events(*contacts, dated, loops, kind=kind, n_left=n_left)


def positions_among(members: Ints, n_nodes: int) -> Ints:
    """Where each of the nodes is among the members, or -1."""
    position = np.full(n_nodes, -1)
    position[members] = np.arange(len(members))
    return position


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot(Network):
    """The network of one window's events. It has only the nodes that were active in it."""

    everyone: Events = field(kw_only=True)  # with all the nodes, and none of the events
    members: Ints = field(kw_only=True)  # where this snapshot's nodes are among them


def snapshots(events: Events, windows: int | Iterable = 5, by: str = "time") -> list[Snapshot]:
    """Cut events into one network for each window of time.

    Parameters
    ----------
    events : Events
        From `load_events`.
    windows : int or list
        The number of windows, or their edges as numbers or dates like "2026-03-04". A window is
        closed on the left, and the last on both sides.
    by : {"time", "count"}
        Whether a number of windows have equal lengths, or equal numbers of events.

    Returns
    -------
    list of Network
        Each has the nodes that were active in its window. A pair weighs its number of events.

    Examples
    --------
    >>> events = lpr.load_events("collegemsg-minutes")
    >>> [each.n_links for each in lpr.snapshots(events, 2, by="count")]
    [7474, 7391]
    """
    edges = window_edges(events, windows, by)
    return [snapshot(events, *edges[i : i + 2]) for i in range(len(edges) - 1)]


def window_edges(events: Events, windows: int | Iterable, by: str = "time") -> Floats:
    """The times at which windows open, and last a time just after the final one closes."""
    if not isinstance(events, Events):
        raise InputError(f"Expected events from lpr.load_events, not {type(events).__name__}.")
    check_choice("way to cut", by, ("time", "count"))
    t = events.t
    if isinstance(windows, str):
        raise InputError(f"windows must be a whole number or a list of edges, not {windows!r}.")
    if not isinstance(windows, Iterable):
        check_count("The number of windows", windows, 1)
        if windows > len(t):
            raise InputError(f"{len(t)} events cannot fill {windows} windows. Use fewer.")
        steps = np.arange(windows + 1)
        by_count = t[np.minimum(steps * len(t) // windows, len(t) - 1)]
        edges = by_count if by == "count" else np.linspace(t[0], t[-1], len(steps))
        # An event at 0.3 is on the edge that rounding puts at 0.30000000000000004.
        edges[1:-1] -= 4 * np.spacing(np.abs(t[[0, -1]]).max()) if by == "time" else 0
    else:
        edges = np.array([_instant(each) for each in windows])
        if len(edges) < 2 or not (np.diff(edges) > 0).all():
            raise InputError("Window edges must be two or more increasing times.")
    edges[-1] = np.nextafter(edges[-1], np.inf)
    for i in np.flatnonzero(np.diff(np.searchsorted(t, edges)) == 0):
        raise InputError(
            f"Window {i + 1} of {len(edges) - 1}, from {events.when(edges[i])} to "
            f"{events.when(edges[i + 1])}, has no events. {OTHER_WINDOWS}"
        )
    return edges


OTHER_WINDOWS = "Use fewer snapshots, cut them by='count', or give their edges."


def snapshot(events: Events, start: float, end: float) -> Snapshot:
    window = events.between(start, end)
    active = np.zeros(events.n_nodes, bool)
    active[window.u] = active[window.v] = True
    members = np.flatnonzero(active)
    net = window.among(members).network()
    name = f"{events.name} from {events.when(start)} to {events.when(end)}"
    parts = net.nodes, net.indptr, net.indices, net.weights, name, net.notes, net.kind, net.n_left
    return Snapshot(*parts, everyone=events.take(slice(0)), members=members)


def _instant(time: Any) -> float:
    if pd.api.types.is_number(time):
        return float(time)
    date = parse_dates(pd.Series([str(time)]), "ISO8601")[0]  # 03/04 could be either way round
    if pd.isna(date):
        raise InputError(f"{time!r} is neither a number nor a date like '2026-03-04'.")
    return date.timestamp()
