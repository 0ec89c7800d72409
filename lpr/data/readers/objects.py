"""Networks that are already in memory: matrices and networkx graphs."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from lpr.data.labels import as_index
from lpr.data.limits import check_size
from lpr.data.network import Network
from lpr.data.readers.building import listed_network
from lpr.errors import InputError

TWO_MODE = "This is a two-mode network, whose sides must not be mixed. Project it onto one side."


def from_matrix(matrix: Any, nodes: pd.Index | None = None, keep_zeros: bool = False) -> Network:
    """A nonzero entry is a link. A symmetric matrix lists each link once."""
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(
            f"An adjacency matrix is square, and this one is {matrix.shape}. Give a list of links "
            "as a DataFrame. A two-mode network is not read, since its sides must not be mixed."
        )
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"An adjacency matrix holds real numbers, not {matrix.dtype}.")
    check_size(matrix.shape[0], "nodes")
    matrix = sparse.csr_array(matrix.astype(float))
    matrix.sum_duplicates()
    if not keep_zeros:
        matrix.eliminate_zeros()
    symmetric = (matrix != matrix.T).nnz == 0
    listed = sparse.triu(matrix) if symmetric else matrix.tocoo()
    nodes = pd.RangeIndex(matrix.shape[0]) if nodes is None else nodes
    return listed_network(
        nodes, listed.row, listed.col, listed.data, 0 if symmetric else listed.nnz
    )


def from_networkx(graph: Any) -> Network:
    position = {node: i for i, node in enumerate(graph)}
    links = list(graph.edges(data="weight", default=1))
    u = np.array([position[link[0]] for link in links], np.int64)
    v = np.array([position[link[1]] for link in links], np.int64)
    try:
        weights = np.array([link[2] for link in links], float)
    except (TypeError, ValueError) as error:
        raise InputError(f"A link's weight is not a number: {error}.") from None
    return listed_network(as_index(list(graph)), u, v, weights, len(u) * graph.is_directed())
