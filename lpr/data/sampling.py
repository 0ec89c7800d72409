"""Folds of links, and samples of the pairs that are not linked."""

import numpy as np

from lpr.compute import Ints
from lpr.data.network import Network
from lpr.errors import InputError, check_count, check_seed


def link_folds(net: Network, folds: int, seed: int, repeat: int = 0) -> list[tuple[Ints, Ints]]:
    """The links, shuffled and dealt into folds whose sizes differ by one at most."""
    check_count("folds", folds, 2)
    check_seed(seed)
    if net.n_links < folds:
        raise InputError(f"{net.name} has {net.n_links} links, too few for {folds} folds.")
    u, v = net.links()
    order = np.random.default_rng([seed, repeat]).permutation(len(u))
    return [(u[fold], v[fold]) for fold in map(np.sort, np.array_split(order, folds))]


def sample_non_links(net: Network, size: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Distinct unlinked pairs of positions, drawn uniformly. Where there are no more, all."""
    # Draw spares for the pairs that turn out to be links, and more if those run out.
    wanted = size + min(net.n_links, 100 + 2 * size * net.n_links // max(net.n_non_links, 1))
    while True:
        u, v = net.space.sample(wanted, rng)
        keep = np.flatnonzero(~net.linked(u, v))[:size]
        if len(keep) == min(size, net.n_non_links):
            return u[keep], v[keep]
        wanted *= 2


def sample_wedges(net: Network, size: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """The ends of uniformly drawn two-step paths, so a pair's chance is in proportion to its CN."""
    wedges = net.degree * (net.degree - 1)
    centre = rng.choice(net.n_nodes, size, p=wedges / wedges.sum()) if wedges.any() else wedges[:0]
    k = net.degree[centre]
    first = rng.integers(k)
    ends = net.indices[net.indptr[centre] + np.array([first, (first + rng.integers(1, k)) % k])]
    return ends[0].astype(np.int64), ends[1].astype(np.int64)
