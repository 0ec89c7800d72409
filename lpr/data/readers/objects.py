"""Networks that are already in memory: networkx graphs, and our own."""

from typing import Any

import numpy as np
import pandas as pd

from lpr.compute import Ints
from lpr.data.events import Events
from lpr.data.labels import as_index
from lpr.data.network import Network
from lpr.data.readers.attributes import features
from lpr.data.readers.listing import LEFT, NO_SIDE, RIGHT, Listing
from lpr.data.space import DIRECTED, TWO_MODE
from lpr.errors import InputError

# A layout is computed from all the links, so it would give the hidden ones away.
DRAWING = {"viz", "graphics", "labelgraphics", "color", "colour", "shape", "shape_type", "layout"}
GEPHI_DRAWING = {"x", "y", "z", "size", "r", "g", "b"}
FLAGS = {"0": LEFT, "0.0": LEFT, "false": LEFT, "1": RIGHT, "1.0": RIGHT, "true": RIGHT}


def from_networkx(graph: Any, with_attributes: bool = True) -> Listing:
    position = {node: i for i, node in enumerate(graph)}
    links = list(graph.edges(data="weight", default=1))
    u = np.array([position[link[0]] for link in links], np.int64)
    v = np.array([position[link[1]] for link in links], np.int64)
    try:
        weights = np.array([link[2] for link in links], float)
    except (TypeError, ValueError) as error:
        raise InputError(f"A link's weight is not a number: {error}.") from None
    nodes, default = as_index(list(graph)), graph.graph.get("node_default", {})
    rows = [_without_drawing(default | data) for _, data in graph.nodes(data=True)]
    table = pd.DataFrame(rows, index=range(len(rows)), dtype=object)
    flag, sides = _declared_sides(table, u, v)
    table = features(table.drop(columns=flag or []), nodes) if with_attributes else pd.DataFrame()
    return Listing(
        "graph",
        nodes,
        u,
        v,
        weights,
        one_way=graph.is_directed(),
        sides=sides,
        two_mode_because=f"its nodes have the attribute {flag!r}" if flag else "",
        attributes=None if table.empty else table,
    )


def from_loaded(data: Network | Events, kind: str) -> Listing:
    """The links of a Network or Events again, to be built as another kind."""
    sides = np.where(np.arange(data.n_nodes) < data.n_left, LEFT, RIGHT)
    known: dict[str, Any] = {"sides": sides} if data.kind == TWO_MODE else {}
    if isinstance(data, Events):
        if kind == TWO_MODE and data.n_self_loops:
            raise InputError(
                f"{data.name} had self-loops, which lie within one side. "
                'Load its source with kind="two-mode".'
            )
        return Listing("graph", data.nodes, data.u, data.v, None, data.t, data.dated, **known)
    if kind == DIRECTED:
        raise InputError(
            f"{data.name} is {data.kind}, so its direction is gone. "
            'Load its source with kind="directed".'
        )
    known["attributes"] = data.node_data and data.node_data.table
    u, v = data.links()
    one_way = data.kind == DIRECTED
    return Listing("graph", data.nodes, u, v, data.weight(u, v), one_way=one_way, **known)


def _declared_sides(table: pd.DataFrame, u: Ints, v: Ints) -> tuple[str, Ints | None]:
    """The attribute that gives each node's side, if there is one, and the sides."""
    if "bipartite" in table:  # a projection keeps it, with one value
        words = table["bipartite"].astype("str").str.lower()
        sides, values = pd.factorize(words.replace({word: str(FLAGS[word]) for word in FLAGS}))
        if len(values) == 2:
            return "bipartite", np.where(sides == NO_SIDE, sides, sides ^ (values[0] == "1"))
    if "type" in table and len(u):  # igraph's flag, but a common name for other things too
        flags = table["type"].astype("str").str.lower().map(FLAGS)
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
