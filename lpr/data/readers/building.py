"""From what a source lists to a Network or Events of some kind, with notes on what that took."""

from dataclasses import replace

import numpy as np

from lpr.data.attributes import Attributes
from lpr.data.events import Events, from_contacts
from lpr.data.network import Network, counted, from_links
from lpr.data.readers.attributes import in_words
from lpr.data.readers.evidence import why_two_mode
from lpr.data.readers.listing import Listing
from lpr.data.readers.sides import as_one_set, as_two_sides
from lpr.data.space import DIRECTED, TWO_MODE, UNDIRECTED

DECLARED = "declared"  # in place of a kind: as with none, but a declared direction is kept
DIRECTION_DROPPED = 'direction dropped: kind="directed" keeps it'


def build(listing: Listing, kind: str | None) -> Network | Events:
    """Events if there are times. With no kind, two-mode where that is evident, else undirected."""
    if kind in (None, DECLARED) and (why := why_two_mode(listing)):
        kind, listing = TWO_MODE, listing.noting(f"two-mode, as {why}; kind= overrules")
    if kind == DECLARED:
        kind = DIRECTED if listing.one_way is not None and np.any(listing.one_way) else None
    kind = kind or UNDIRECTED
    listing, n_left = as_two_sides(listing) if kind == TWO_MODE else (as_one_set(listing), 0)
    if listing.mirrored and kind == UNDIRECTED:
        listing = listing.take(listing.u <= listing.v)
    direction = _direction_in_words(listing, kind)
    dropped = [DIRECTION_DROPPED] if _drops_direction(listing, kind) else []
    if kind == DIRECTED and listing.one_way is not None and not listing.mirrored:
        listing = _both_ways(listing)
    nodes, u, v = listing.nodes, listing.u, listing.v
    if listing.times is not None:
        events = from_contacts(nodes, u, v, listing.times, listing.dated, kind)
        return replace(events, notes=(*listing.notes, *dropped))
    net, loops = from_links(nodes, u, v, listing.weights, kind, n_left), int((u == v).sum())
    tidied = [*direction, f"{counted(len(u) - loops - net.n_links, 'repeat')} merged"]
    tidied += [] if kind == TWO_MODE else [f"{counted(loops, 'self-loop')} dropped"]
    net = replace(net, notes=(*listing.notes, ", ".join(tidied), *dropped))
    if (table := listing.attributes) is None:
        return net
    return replace(
        net, notes=(*net.notes, f"nodes: {in_words(table)}"), node_data=Attributes(table)
    )


def _drops_direction(listing: Listing, kind: str) -> bool:
    if kind == TWO_MODE:  # the order of a list or a matrix is kept, as the sides
        return listing.shape == "graph" and bool(np.any(listing.one_way))
    return kind == UNDIRECTED and (listing.one_way is None or bool(np.any(listing.one_way)))


def _direction_in_words(listing: Listing, kind: str) -> list[str]:
    is_link = listing.u != listing.v
    if listing.one_way is None:
        return [f"{counted(is_link.sum(), 'listed link')} read as undirected"] * (
            kind == UNDIRECTED
        )
    one_way = np.broadcast_to(listing.one_way, is_link.shape)
    if kind == UNDIRECTED:
        return [f"{counted(one_way.sum(), 'directed link')} made undirected"]
    mutual = int((is_link & ~one_way).sum()) // (2 if listing.mirrored else 1)
    return [f"{counted(mutual, 'undirected link')} read both ways"] * (
        kind == DIRECTED and mutual > 0
    )


def _both_ways(listing: Listing) -> Listing:
    """With the reverse of each link that the source calls undirected."""
    u, v = listing.u, listing.v
    back = np.flatnonzero(~np.asarray(listing.one_way) & (u != v))
    twice = listing.take(np.r_[np.arange(len(u)), back])
    return replace(twice, u=np.r_[u, v[back]], v=np.r_[v, u[back]])
