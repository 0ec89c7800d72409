"""What the stack sees of a pair, in families, and which of them a network's size allows."""

from collections.abc import Callable

import numpy as np

from lpr.compute import Floats, Ints, cached_on_owner
from lpr.data.network import Network
from lpr.indices import INDICES, laplacian
from lpr.indices.distance import components, connected, sp
from lpr.indices.local import inverse_degree
from lpr.indices.neighbourhood import clustering
from lpr.indices.pairs import Pairs, degree, one
from lpr.indices.walks import inverse_root_degree
from lpr.parallel import one_blas_thread

Columns = dict[str, Floats]
LOCAL = ("cn", "salton", "jaccard", "hpi", "lhn", "aa", "ra", "pa", "cclp", "nlc")
SHIFTS = {"forest": laplacian.FOREST, "near": (0.0, 0.25), "far": (0.0, 0.02)}
RANKS = (4, 12, 32)


def local(pairs: Pairs) -> Columns:
    return {name: INDICES[name].formula(pairs) for name in LOCAL}


def ends(pairs: Pairs) -> Columns:
    columns: Columns = {}
    for name, values in _node_traits(pairs.net).items():
        columns |= _both_ends(name, values[pairs.u], values[pairs.v], pairs)
    return columns


def component(pairs: Pairs) -> Columns:
    size = np.bincount(components(pairs.net))[components(pairs.net)].astype(float)
    x, y = size[pairs.u], size[pairs.v]
    return {
        "connected": connected(pairs) * 1.0,
        "smaller": np.minimum(x, y),
        "larger": np.maximum(x, y),
    }


def distance(pairs: Pairs) -> Columns:
    return {"sp": sp(pairs)}


def short_walks(pairs: Pairs) -> Columns:
    return _walks(pairs, range(3, 4))


def long_walks(pairs: Pairs) -> Columns:
    return _walks(pairs, range(4, 6))


def _walks(pairs: Pairs, lengths: range) -> Columns:
    sums = pairs.walk_sums((one, inverse_root_degree, inverse_degree), lengths)
    columns, expected = {}, np.maximum(pairs.ku * pairs.kv, 1)
    for steps, (plain, root, random) in zip(lengths, sums, strict=True):
        columns[f"{steps} steps, per degree"] = plain / expected
        columns[f"{steps} steps, √k"] = root
        columns[f"{steps} steps, √k, per degree"] = root / np.sqrt(expected)
        columns[f"{steps} steps, random"] = random
        columns[f"{steps} steps, random, per degree"] = random / expected
    return columns


def diffusion(pairs: Pairs) -> Columns:
    """Regularised inverses of the Laplacian. "near" and "far" are akin to rooted PageRank."""
    columns = {}
    for name, shift in SHIFTS.items():
        xy, xx, yy = laplacian.entries(pairs, shift)
        columns[name] = xy
        columns[f"{name}, by degree"] = xy * pairs.ku * pairs.kv
        columns[f"{name}, cosine"] = xy / np.sqrt(xx * yy)
        columns[f"{name}, resistance"] = xx + yy - 2 * xy
        columns |= _both_ends(f"{name}, return", xx * pairs.ku, yy * pairs.kv, pairs)
    return columns


def spectrum(pairs: Pairs) -> Columns:
    """The adjacency matrix as rebuilt from its largest eigenvalues, of either sign."""
    values, vectors = _leading_eigenvectors(pairs.net)
    products = vectors[pairs.u] * vectors[pairs.v]
    columns = {f"rank {r}": np.einsum("ij,j", products[:, :r], values[:r]) for r in RANKS}
    length = np.sqrt(np.einsum("ij,j", vectors**2, np.abs(values))) + np.float32(1e-6)
    lengths = length[pairs.u] * length[pairs.v]
    columns["cosine"] = columns[f"rank {RANKS[-1]}"] / lengths
    columns["likeness"] = np.einsum("ij,j", products, np.abs(values)) / lengths
    return columns


FAMILIES: dict[str, Callable[[Pairs], Columns]] = {
    "local": local,
    "ends": ends,
    "component": component,
    "spectrum": spectrum,
    "distance": distance,
    "short walks": short_walks,
    "long walks": long_walks,
    "diffusion": diffusion,
}


def affordable(net: Network) -> tuple[str, ...]:
    """The families whose cost suits this network."""
    families: tuple[str, ...] = ("local", "ends", "component")
    if net.n_links > 500_000:
        return families
    families += ("spectrum", "distance")
    if net.n_nodes * net.n_links <= 150_000_000:  # a long walk reaches every link from every node
        return (*families, "short walks", "long walks", "diffusion")
    return (*families, "short walks") if np.sum(net.degree**2) <= 10**9 else families


@cached_on_owner
def _node_traits(net: Network) -> Columns:
    around = (net.adjacency @ degree(net)) * inverse_degree(net)
    return {
        "degree": degree(net),
        "clustering": clustering(net),
        "neighbours' degree": around,
        "neighbours' attention": net.adjacency @ inverse_degree(net),
        "neighbours' clustering": (net.adjacency @ clustering(net)) * inverse_degree(net),
    }


def _both_ends(name: str, at_u: Floats, at_v: Floats, pairs: Pairs) -> Columns:
    """A trait of the less and of the better connected end, so the pair's order does not matter."""
    u_is_less = (pairs.ku < pairs.kv) | ((pairs.ku == pairs.kv) & (at_u < at_v))
    less, more = np.where(u_is_less, at_u, at_v), np.where(u_is_less, at_v, at_u)
    return {f"{name}, lesser end": less, f"{name}, greater end": more}


@cached_on_owner
def _leading_eigenvectors(net: Network) -> tuple[Floats, Floats]:
    """By subspace iteration. Degrees are damped, or the hubs would take every vector."""
    from scipy.linalg import eigh, qr

    damping = (degree(net) + degree(net).mean() + 1e-9) ** -0.25
    matrix = net.matrix(np.prod([damping[end] for end in net.arcs()], axis=0)).astype(np.float32)
    basis = np.random.default_rng(0).standard_normal((net.n_nodes, RANKS[-1] + 8), np.float32)
    with one_blas_thread():
        for _ in range(4):
            basis = qr(matrix @ (matrix @ basis), mode="economic", check_finite=False)[0]
        values, rotation = eigh(basis.T @ (matrix @ basis))
        leading: Ints = np.argsort(-np.abs(values))[: RANKS[-1]]
        return values[leading], (basis @ rotation[:, leading] / damping[:, None]).astype(np.float32)
