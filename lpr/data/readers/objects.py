"""A Network or Events that is loaded again, as another kind."""

from typing import Any

import numpy as np

from lpr.data.events import Events
from lpr.data.network import Network
from lpr.data.readers.listing import LEFT, RIGHT, Listing
from lpr.data.space import DIRECTED, TWO_MODE
from lpr.errors import InputError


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
