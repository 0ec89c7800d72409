"""A listing's nodes as one set, or as two sides with the left one first."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from lpr.compute import Ints
from lpr.data.labels import as_index, labels_from_text, two_sides
from lpr.data.network import counted
from lpr.data.readers.attributes import take_rows
from lpr.data.readers.listing import LEFT, NO_SIDE, RIGHT, Listing
from lpr.errors import InputError

HOW_TO_SPLIT = (
    'Load the list of links itself with kind="two-mode", or give each node of a networkx graph '
    "the attribute bipartite, 0 or 1."
)


def as_one_set(listing: Listing) -> Listing:
    """A label is one node, even if the source has it on two sides."""
    if listing.sides is not None and not listing.nodes.is_unique:
        if listing.attributes is not None:
            raise InputError(
                "A label is on both sides, with two rows of attributes. Keep the sides with "
                'kind="two-mode", or drop the attributes with nodes=False.'
            )
        position, nodes = pd.factorize(listing.nodes)
        note = f"{counted(len(position) - len(nodes), 'label')} on both sides read as one node"
        u, v = position[listing.u], position[listing.v]
        listing = replace(listing, nodes=nodes, u=u, v=v, sides=None).noting(note)
    return replace(listing, nodes=_typed(listing.nodes, listing.from_text), from_text=False)


def as_two_sides(listing: Listing) -> tuple[Listing, int]:
    """With u on the left and v on the right, and the number of left nodes."""
    u, v, n = listing.u, listing.v, len(listing.nodes)
    if listing.sides is not None or listing.shape == "graph":
        sides = _sides_from_links(listing) if listing.sides is None else listing.sides
        _check_sides(listing, sides)
        left, right = np.flatnonzero(sides == LEFT), np.flatnonzero(sides == RIGHT)
        u, v = np.where(sides[u] == LEFT, u, v), np.where(sides[u] == LEFT, v, u)
    elif listing.shape == "matrix":
        left = right = np.arange(n)
    else:
        left, right = pd.unique(u), pd.unique(v)
        if listing.has_lone_nodes:
            left = np.r_[left, np.setdiff1d(np.arange(n), np.r_[u, v])]
    u, v = pd.Index(left).get_indexer(u), len(left) + pd.Index(right).get_indexer(v)
    nodes = two_sides(*(_typed(listing.nodes[side], listing.from_text) for side in (left, right)))
    table = listing.attributes
    table = None if table is None else take_rows(table, np.r_[left, right])
    return replace(listing, nodes=nodes, u=u, v=v, attributes=table, from_text=False), len(left)


def _typed(labels: pd.Index, from_text: bool) -> pd.Index:
    if from_text:
        return labels_from_text(labels)
    return as_index(labels.tolist() if labels.dtype == object else labels)


def _check_sides(listing: Listing, sides: Ints) -> None:
    advice = 'Read it as one set of nodes with kind="undirected" or kind="directed".'
    for label in listing.nodes[sides == NO_SIDE][:1].tolist():
        raise InputError(f"The node {label!r} has no side, and others have. Give it one. {advice}")
    for i in np.flatnonzero(sides[listing.u] == sides[listing.v])[:1]:
        pair = tuple(listing.nodes[[listing.u[i], listing.v[i]]].tolist())
        raise InputError(f"The link {pair} lies within one side. {advice}")


def _sides_from_links(listing: Listing) -> Ints:
    """The sides of a graph that declares none. The first link starts on the left."""
    from scipy.sparse.csgraph import connected_components

    u, v, n = listing.u, listing.v, len(listing.nodes)
    is_first, is_second = np.bincount(u, minlength=n) > 0, np.bincount(v, minlength=n) > 0
    if (is_first != is_second).all():
        return is_second.astype(np.int64)
    # Join each node to its partners' doubles. Two sides exist if no node reaches its own double.
    doubled = sparse.coo_array((np.ones(2 * len(u)), (np.r_[u, v], np.r_[v, u] + n)), (2 * n,) * 2)
    n_parts, part = connected_components(doubled, directed=False)
    if (part[:n] == part[n:]).any():
        raise InputError(f"However it is split, a link lies within one side. {HOW_TO_SPLIT}")
    if n_parts != 2 or not len(u):
        raise InputError(f"It is not connected, so its sides cannot be told. {HOW_TO_SPLIT}")
    return (part[:n] != part[u[0]]).astype(np.int64)
