"""What the stack sees of the nodes' attributes.

Beside how alike the two ends are, it asks how alike each end is to the other's neighbours. That
also works across two sides, whose nodes have no attribute in common.
"""

import numpy as np
from scipy import sparse

from lpr.compute import Floats, cached_on_owner
from lpr.data.network import Network, from_links
from lpr.data.space import DIRECTED
from lpr.indices.kernels.products import Sparse, as_arrays
from lpr.indices.local import inverse_degree
from lpr.indices.pairs import Pairs
from lpr.predictors.stack.columns import Columns, both_ends, of_both_ends
from lpr.predictors.stack.encoding import Encoded, encode, one_hot

SHARPNESS = {"closest": 2.0, "close": 0.5}  # a like of rank r weighs r to the minus this


def attributes(pairs: Pairs) -> Columns:
    return _categories(pairs) | _numbers(pairs) | _vectors(pairs) | _likes(pairs)


def guide(net: Network) -> Network:
    """The links, and each node's likes: the way to candidates for a node with no link."""
    u, v = np.hstack([net.links(), _like_matrix(net, 0).nonzero()])
    return from_links(net.nodes, u, v)


def _encoded(net: Network) -> Encoded:
    assert net.node_data is not None
    return encode(net.node_data, net.n_left)


def _each_way(name: str, first: Sparse, last: Sparse, pairs: Pairs) -> Columns:
    return both_ends(name, pairs.product(first, last), pairs.product(last, first), pairs)


def _categories(pairs: Pairs) -> Columns:
    columns: Columns = {}
    for name, codes in _encoded(pairs.net).categories.items():
        x, y = codes[pairs.u], codes[pairs.v]
        own, around, mixing = _category_matrices(pairs.original, name)
        columns[f"same {name}"] = np.where((x < 0) | (y < 0), 0.5, x == y)
        columns[f"links between such {name}"] = pairs.product(own, mixing, own)
        columns |= _each_way(f"neighbours with the other's {name}", around, own, pairs)
    return columns


@cached_on_owner
def _category_matrices(net: Network, name: str) -> tuple[Sparse, Sparse, Sparse]:
    """Each node's category, its neighbours' shares of each, and the density between any two."""
    own = one_hot(_encoded(net).categories[name])
    per_member = sparse.diags_array(1 / (1 + own.sum(axis=0)))
    mixing = per_member @ own.T @ net.adjacency @ own @ per_member
    return as_arrays(own), as_arrays(_mean_over_neighbours(net) @ own), as_arrays(mixing)


def _numbers(pairs: Pairs) -> Columns:
    numbers, u, v = _encoded(pairs.net).numbers, pairs.u, pairs.v
    columns = of_both_ends(numbers, pairs)
    for name, values in numbers.items():
        usual, gap = _mean_over_neighbours(pairs.net) @ values, values[v] - values[u]
        columns[f"gap in {name}"] = np.abs(gap)
        if pairs.original.kind == DIRECTED:
            columns[f"rise in {name}"] = gap
        unusual = np.abs(values[v] - usual[u]), np.abs(values[u] - usual[v])
        columns |= both_ends(f"gap to the neighbours' {name}", *unusual, pairs)
    if len(numbers) > 1:
        columns["distance"] = np.sqrt(
            np.sum([columns[f"gap in {name}"] ** 2 for name in numbers], 0)
        )
    return columns


def _vectors(pairs: Pairs) -> Columns:
    columns = {}
    for name in _encoded(pairs.net).vectors:
        rows = _vector_rows(pairs.net, name)
        columns[f"cosine of {name}"] = pairs.product(rows, rows)
    smoothed = _smoothed(pairs.net)
    for i, near in enumerate(smoothed):
        columns[f"cosine at {i} steps"] = pairs.dots(near, near)[0]
        for j, far in enumerate(smoothed[i + 1 :], i + 1):
            each_way = pairs.dots(near, far)[0], pairs.dots(far, near)[0]
            columns |= both_ends(f"cosine of {i} and {j} steps", *each_way, pairs)
    return columns


@cached_on_owner
def _vector_rows(net: Network, name: str) -> Sparse:
    return as_arrays(_encoded(net).vectors[name])


@cached_on_owner
def _smoothed(net: Network) -> list[Floats]:
    """The embedding, and its mean over one step and over two, as unit rows."""
    rows, mean = [_encoded(net).embedding], _mean_over_neighbours(net)
    for _ in range(2):
        rows.append(mean @ rows[-1] + rows[-1] * inverse_degree(net)[:, None] / 2)
    return [
        (each / (np.linalg.norm(each, axis=1, keepdims=True) + 1e-9)).astype(np.float32)
        for each in rows
    ]


def _likes(pairs: Pairs) -> Columns:
    """Are the ends among each other's likes, and are their likes linked?"""
    columns: Columns = {}
    for name, power in SHARPNESS.items():
        likes, onward, backward, identity = _like_steps(pairs.original, power)
        columns |= _each_way(f"rank among the {name}", likes, identity, pairs)
        columns[f"shared {name}"] = pairs.product(likes, likes)
        linked = pairs.product(likes, backward), pairs.product(onward, likes)
        columns |= both_ends(f"{name} are linked to the other", *linked, pairs)
        columns[f"links between the {name}"] = pairs.product(likes, onward, likes)
    return columns


@cached_on_owner
def _like_steps(net: Network, power: float) -> tuple[Sparse, ...]:
    steps = _like_matrix(net, power), net.adjacency, net.adjacency.T, sparse.eye_array(net.n_nodes)
    return tuple(map(as_arrays, steps))


def _like_matrix(net: Network, power: float) -> sparse.csr_array:
    likes = _encoded(net).likes
    node, rank = np.nonzero(likes >= 0)
    shape = net.n_nodes, net.n_nodes
    return sparse.csr_array(((1.0 + rank) ** -power, (node, likes[node, rank])), shape=shape)


@cached_on_owner
def _mean_over_neighbours(net: Network) -> sparse.csr_array:
    return sparse.diags_array(inverse_degree(net.undirected)) @ net.undirected.adjacency
