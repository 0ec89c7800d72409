"""Sources that list nodes and links as records, each with a dict of attributes."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lpr.compute import Ints
from lpr.data.labels import TEXT, as_index
from lpr.data.readers.attributes import features
from lpr.data.readers.listing import LEFT, NO_SIDE, RIGHT, Listing
from lpr.data.readers.lists import weights
from lpr.data.readers.names import role_of
from lpr.data.readers.options import Options
from lpr.data.readers.values import times
from lpr.errors import InputError

# A layout is computed from all the links, so it would give the hidden ones away.
DRAWING = {"viz", "graphics", "labelgraphics", "color", "colour", "shape", "shape_type", "layout"}
GEPHI_DRAWING = {"x", "y", "z", "size", "r", "g", "b"}
FLAGS = {"0": LEFT, "0.0": LEFT, "false": LEFT, "1": RIGHT, "1.0": RIGHT, "true": RIGHT}


class Link(NamedTuple):
    source: Any
    target: Any
    data: dict
    is_directed: bool


def from_networkx(
    graph: Any, options: Options, weight_names: tuple[str, ...] = ("weight",)
) -> Listing:
    node_default, link_default = (
        graph.graph.get(f"{each}_default", {}) for each in ("node", "edge")
    )
    nodes = {node: node_default | data for node, data in graph.nodes(data=True)}
    is_directed = graph.is_directed()
    links = [Link(u, v, link_default | data, is_directed) for u, v, data in graph.edges(data=True)]
    return from_records(nodes, links, options, weight_names)


def from_records(
    nodes: dict[Any, dict],
    links: list[Link],
    options: Options,
    weight_names: tuple[str, ...] = ("weight",),
) -> Listing:
    """With times only if `options.temporal` asks for them."""
    position = {node: i for i, node in enumerate(nodes)}
    try:
        u, v = (np.array([position[link[end]] for link in links], np.int64) for end in (0, 1))
    except KeyError as error:
        raise InputError(f"A link ends at {error}, which is not among the nodes.") from None
    labels = as_index(list(nodes))
    table = pd.DataFrame(
        [_without_drawing(data) for data in nodes.values()], range(len(nodes)), dtype=object
    )
    flag, sides = _declared_sides(table, u, v)
    table = (
        features(table.drop(columns=flag or []), labels) if options.attributes else pd.DataFrame()
    )
    listing = Listing(
        "graph",
        labels,
        u,
        v,
        one_way=np.array([link.is_directed for link in links], bool),
        sides=sides,
        two_mode_because=f"its nodes have the attribute {flag!r}" if flag else "",
        attributes=None if table.empty else table,
    )
    names = list(dict.fromkeys(name for link in links for name in link.data))
    if options.temporal:
        t, dated = times(_column(links, _time_name(names, options)), options.time_format)
        return replace(listing, times=t, dated=dated)
    found = [name for wanted in weight_names for name in names if str(name).casefold() == wanted]
    return replace(listing, weights=weights(_column(links, found[0])) if found else None)


def labels_of(nodes: Iterable[tuple[Any, dict]]) -> dict[int, str]:
    """Each node's label or name, or else its id."""
    found = ((node, data.get("label", data.get("name"))) for node, data in nodes)
    return {i: str(node if label in (None, "") else label) for i, (node, label) in enumerate(found)}


def _column(links: list[Link], name: Any) -> pd.Series:
    return pd.Series(
        [link.data.get(name) for link in links], pd.RangeIndex(1, len(links) + 1, name="link")
    )


def _time_name(names: list, options: Options) -> Any:
    if (
        isinstance(options.columns, list | tuple)
        and options.columns
        and options.columns[-1] in names
    ):
        return options.columns[-1]
    found = [name for name in names if role_of(name) == "time"]
    found = found or [name for name in names if role_of(name) == "period"]
    if len(found) == 1:
        return found[0]
    if not names:
        raise InputError("Its links have no times. Read it with lpr.load.")
    raise InputError(
        f"Cannot tell which column is the time among the links' attributes {names[:10]}. "
        f"If one is, name it, as in columns=('source', 'target', {(found or names)[0]!r})."
    )


def _declared_sides(table: pd.DataFrame, u: Ints, v: Ints) -> tuple[str, Ints | None]:
    """The attribute that gives each node's side, if there is one, and the sides."""
    if "bipartite" in table:  # a projection keeps it, with one value
        words = table["bipartite"].astype(TEXT).str.lower()
        sides, values = pd.factorize(words.replace({word: str(FLAGS[word]) for word in FLAGS}))
        if len(values) == 2:
            return "bipartite", np.where(sides == NO_SIDE, sides, sides ^ (values[0] == "1"))
    if "type" in table and len(u):  # igraph's flag, but a common name for other things too
        flags = table["type"].astype(TEXT).str.lower().map(FLAGS)
        sides = flags.fillna(NO_SIDE).to_numpy(np.int64)
        if flags.notna().all() and (sides[u] != sides[v]).all():
            return "type", sides
    return "", None


def _without_drawing(data: dict) -> dict:
    is_gephi, is_yed = {"x", "y", "size", "r", "g", "b"} <= set(data), "shape_type" in data
    drawing = DRAWING | (GEPHI_DRAWING if is_gephi else {"x", "y"} if is_yed else set())
    return {
        name: value
        for name, value in data.items()
        if str(name).lower() not in drawing and not isinstance(value, dict)
    }
