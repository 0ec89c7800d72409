"""From the links that a source lists to a network, with notes on what that took."""

from dataclasses import replace

import pandas as pd

from lpr.compute import Floats, Ints
from lpr.data.network import Network, counted, from_links


def listed_network(
    nodes: pd.Index,
    u: Ints,
    v: Ints,
    weights: Floats | None = None,
    directed: int | None = 0,
    notes: tuple[str, ...] = (),
) -> Network:
    """`directed` is how many links the source called directed, or None if it does not say."""
    net, listed = from_links(nodes, u, v, weights), int((u != v).sum())
    direction = (
        f"{counted(listed, 'listed link')} read as undirected"
        if directed is None
        else f"{counted(directed, 'directed link')} made undirected"
    )
    tidied = (
        f"{direction}, {counted(listed - net.n_links, 'repeat')} merged, "
        f"{counted(len(u) - listed, 'self-loop')} dropped"
    )
    return replace(net, notes=(*notes, tidied))
