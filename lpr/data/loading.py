"""From whatever the user has to a Network."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from lpr.data.catalog import catalog, fetch
from lpr.data.network import Network
from lpr.data.readers.objects import from_matrix, from_networkx
from lpr.data.readers.pajek import read_pajek
from lpr.errors import InputError, unknown

FROM_NETWORKX = {"karate": "karate_club_graph", "les-miserables": "les_miserables_graph"}


def load(source: Any) -> Network:
    """A network from a catalogue name, a Pajek or .mat file, a networkx graph or a matrix."""
    if isinstance(source, Network):
        return source
    if isinstance(source, str) and source in catalog().index:
        return replace(_named(source), name=source)
    if isinstance(source, str | Path):
        path = Path(source)
        if not path.exists():
            raise unknown("data set or file", str(source), catalog().index)
        if path.suffix == ".mat":
            from scipy.io import loadmat

            return from_matrix(loadmat(path, spmatrix=False)["net"])
        return read_pajek(path.read_text("utf-8-sig").splitlines())
    if sparse.issparse(source) or isinstance(source, np.ndarray):
        return from_matrix(source)
    if hasattr(source, "is_directed"):
        return from_networkx(source)
    raise InputError(f"Cannot read a network from {type(source).__name__}.")


def _named(name: str) -> Network:
    if name in FROM_NETWORKX:
        import networkx as nx

        return from_networkx(getattr(nx, FROM_NETWORKX[name])())
    net = load(fetch(name))
    # He et al. dropped b97's one isolated node.
    return net.subnetwork(np.flatnonzero(net.degree)) if name == "b97" else net
