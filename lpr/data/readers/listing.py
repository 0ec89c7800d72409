"""What a source lists, as every reader returns it, before the kind of network is decided."""

from dataclasses import dataclass, replace
from typing import Literal

import pandas as pd

from lpr.compute import Bools, Floats, Ints

LEFT, RIGHT, NO_SIDE = 0, 1, -1


@dataclass(frozen=True, eq=False)
class Listing:
    """Links from nodes[u] to nodes[v], with their repeats and self-loops.

    The shape says what a label is. In a "list" or a square "matrix" it is a word in one of two
    places, which may turn out to be two sides. In a "graph" it is one node, wherever it stands.
    """

    shape: Literal["list", "matrix", "graph"]
    nodes: pd.Index
    u: Ints
    v: Ints
    weights: Floats | None = None
    times: Floats | None = None
    dated: bool = False
    has_lone_nodes: bool = False  # some are listed first on a line, with no link
    from_text: bool = False  # the labels are a file's words, whose type is still open
    one_way: Bools | bool | None = None  # which links it calls directed; None if it does not say
    mirrored: bool = False  # each link is listed from both ends, as in a symmetric matrix
    sides: Ints | None = None  # each node's side, if it declares them. Both may use one label.
    two_mode_because: str = ""  # what it declares, in words
    end_names: tuple[str, str] | None = None  # the header's names for u and v
    attributes: pd.DataFrame | None = None  # a row for each of `nodes`
    notes: tuple[str, ...] = ()

    def take(self, links: Ints | Bools) -> "Listing":
        """Some of the links, on the same nodes."""
        per_link = {name: getattr(self, name) for name in ("u", "v", "weights", "times", "one_way")}
        taken = {name: each[links] for name, each in per_link.items() if hasattr(each, "__len__")}
        return replace(self, **taken)

    def noting(self, *notes: str) -> "Listing":
        return replace(self, notes=(*self.notes, *notes))
