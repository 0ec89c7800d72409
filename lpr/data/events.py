"""Timed contacts between nodes, and the snapshots that they are cut into."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from lpr.compute import Floats, Ints, read_only
from lpr.data.labels import as_index
from lpr.data.network import Network, counted, from_links
from lpr.errors import InputError, check_choice, check_count


@dataclass(frozen=True, eq=False, repr=False)
class Events:
    """u[i] contacts v[i] at t[i], in order of time. Make one with `lpr.load_events`.

    Nodes are in order of first appearance, so no position depends on the future. Dates are held
    as seconds since 1970. Self-loops are counted, and are in none of the arrays.
    """

    nodes: pd.Index
    u: Ints
    v: Ints
    t: Floats
    dated: bool = False
    n_self_loops: int = 0
    name: str = "events"
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for array in self.u, self.v, self.t:
            read_only(array)

    def __setstate__(self, state: dict) -> None:
        vars(self).update(state)
        self.__post_init__()

    @property
    def n_nodes(self) -> int:
        return len(self.nodes)

    @property
    def n_events(self) -> int:
        """As publishers count them, self-loops included."""
        return len(self.t) + self.n_self_loops

    def take(self, rows: Any) -> "Events":
        return replace(self, u=self.u[rows], v=self.v[rows], t=self.t[rows], n_self_loops=0)

    def between(self, start: float, end: float) -> "Events":
        """The events with start <= t < end, on the same nodes."""
        return self.take(slice(*np.searchsorted(self.t, [start, end])))

    def before(self, time: float) -> "Events":
        return self.between(-np.inf, time)

    def known_nodes_only(self) -> "Events":
        """Without the nodes that first appear after these events, which are last in order."""
        return replace(self, nodes=self.nodes[: max(self.u.max(), self.v.max()) + 1])

    def network(self) -> Network:
        """All nodes, with each pair weighed by its number of events."""
        return replace(from_links(self.nodes, self.u, self.v, directed=None), name=self.name)

    def when(self, time: float) -> str:
        if self.dated:
            return f"{pd.Timestamp(round(time), unit='s'):%Y-%m-%d %H:%M}"
        return f"{time:.10g}"

    def __repr__(self) -> str:
        size = f"{counted(self.n_nodes, 'node')}, {counted(self.n_events, 'event')}"
        span = [f"from {self.when(self.t[0])} to {self.when(self.t[-1])}"] if len(self.t) else []
        loops = f"{counted(self.n_self_loops, 'self-loop')} among them dropped"
        return "\n  ".join([f"{self.name}: {size}", *self.notes, "; ".join([*span, loops])])


def from_contacts(
    nodes: pd.Index, u: Ints, v: Ints, t: Floats, dated: bool, notes: tuple[str, ...] = ()
) -> Events:
    order = np.argsort(t, kind="stable")
    ends, first_seen = pd.factorize(np.column_stack([u[order], v[order]]).ravel())
    keep = ends[::2] != ends[1::2]
    if not keep.any():
        raise InputError("There is no event between two different nodes.")
    u, v, t = ends[::2][keep], ends[1::2][keep], t[order][keep]
    return Events(as_index(nodes[first_seen]), u, v, t, dated, int((~keep).sum()), notes=notes)


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot(Network):
    """The network of one window's events. It has only the nodes that were active in it."""

    everyone: pd.Index = field(kw_only=True)  # the labels of all the events' nodes
    members: Ints = field(kw_only=True)  # where this snapshot's nodes are among them


def snapshots(events: Events, windows: int | Iterable = 5, by: str = "time") -> list[Snapshot]:
    """Cut events into networks: windows of equal "time" or event "count", or between given edges.

    A window is closed on the left, and the last on both sides. A pair weighs its number of events.

    >>> [each.n_links for each in snapshots(lpr.load_events("collegemsg-minutes"), 2, by="count")]
    [7..., 7...]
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
    members, position = np.flatnonzero(active), active.cumsum() - 1
    nodes = as_index(events.nodes[members])
    net = from_links(nodes, position[window.u], position[window.v], directed=None)
    name = f"{events.name} from {events.when(start)} to {events.when(end)}"
    parts = net.nodes, net.indptr, net.indices, net.weights, name, net.notes
    return Snapshot(*parts, everyone=events.nodes, members=members)


def _instant(time: Any) -> float:
    if pd.api.types.is_number(time):
        return float(time)
    try:
        return pd.to_datetime(time, format="ISO8601").timestamp()  # 03/04 could be either way round
    except (TypeError, ValueError, AttributeError):
        raise InputError(f"{time!r} is neither a number nor a date like '2026-03-04'.") from None
