"""The catalogue's data sets, each read as its row says."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from lpr.compute import Ints
from lpr.data.catalog import ATTRIBUTES, COLLECTION, catalog, fetch
from lpr.data.readers.attributes import take_rows
from lpr.data.readers.graphs import from_networkx
from lpr.data.readers.listing import Listing
from lpr.data.readers.matrices import from_matrix
from lpr.data.readers.options import Options
from lpr.data.readers.sources import read_file
from lpr.errors import InputError


def read_named(name: str, with_attributes: bool) -> Listing:
    row = catalog().loc[name]
    if row.kind == ATTRIBUTES:
        raise InputError(f"{name} is a table of attributes, not a network. Give it as nodes=.")
    if row.kind == COLLECTION:
        raise InputError(f"{name} is many networks. Read it with lpr.load_collection.")
    if row.layout == "networkx":
        import networkx as nx

        return from_networkx(getattr(nx, row.file)(), Options(attributes=False))
    path = fetch(name)
    if row.layout:
        n_left, n = int(row.left), int(row.nodes)
        return from_matrix(INCIDENCE[row.layout](path, n_left, n - n_left) != 0)
    with_attributes &= bool(row.attributes)  # the papers' networks have none, as in the papers
    listing = read_file(path, Options(temporal=bool(row.events), attributes=with_attributes))
    if row.events and len(listing.u) != int(row.events):
        raise InputError(
            f"{path} has {len(listing.u):,} events, and {name} has {int(row.events):,}."
        )
    return _only(listing, KEEP[row.keep](listing), row.keep) if row.keep else listing


def _upper_block(path: Path, n_left: int, n_right: int) -> sparse.csr_array:
    """A square matrix over the left nodes and then the right ones."""
    return sparse.csr_array(sparse.load_npz(path))[:n_left, n_left : n_left + n_right]


def _partner_lists(path: Path, n_left: int, n_right: int) -> sparse.csr_array:
    """Each line is a left node and its partners."""
    lines = [list(map(int, line.split())) for line in path.read_text().splitlines()]
    u, v = np.array([(line[0], partner) for line in lines for partner in line[1:]]).T
    return sparse.csr_array((np.ones(len(u)), (u, v)), shape=(n_left, n_right))


def _linked(listing: Listing) -> Ints:
    is_link = listing.u != listing.v
    return np.union1d(listing.u[is_link], listing.v[is_link])


def _largest_component(listing: Listing) -> Ints:
    from scipy.sparse.csgraph import connected_components

    shape = (len(listing.nodes),) * 2
    matrix = sparse.coo_array((np.ones(len(listing.u)), (listing.u, listing.v)), shape)
    part = connected_components(matrix, directed=False)[1]
    return np.flatnonzero(part == np.bincount(part).argmax())


def _only(listing: Listing, members: Ints, what: str) -> Listing:
    u, v = (pd.Index(members).get_indexer(ends) for ends in (listing.u, listing.v))
    table = None if listing.attributes is None else take_rows(listing.attributes, members)
    note = f"kept its {what}: {len(members):,} of {len(listing.nodes):,}"
    kept = replace(listing, nodes=listing.nodes[members], u=u, v=v, attributes=table)
    return kept.take((u >= 0) & (v >= 0)).noting(note + " nodes")


INCIDENCE = {"upper block": _upper_block, "partner lists": _partner_lists}
KEEP = {"linked part": _linked, "largest component": _largest_component}
