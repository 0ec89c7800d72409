"""Folds of links, and samples of the pairs that are not linked."""

from collections.abc import Iterator

import numpy as np

from lpr.compute import Ints
from lpr.data.loading import load
from lpr.data.network import Network
from lpr.errors import InputError, check_count


def link_folds(net: Network, folds: int, seed: int, repeat: int = 0) -> list[tuple[Ints, Ints]]:
    """The links, shuffled and dealt into folds whose sizes differ by one at most."""
    check_count("folds", folds, 2)
    check_count("seed", seed, 0)
    if net.n_links < folds:
        raise InputError(f"{net.name} has {net.n_links} links, too few for {folds} folds.")
    u, v = net.links()
    order = np.random.default_rng([seed, repeat]).permutation(len(u))
    return [(u[fold], v[fold]) for fold in map(np.sort, np.array_split(order, folds))]


def split(net: Network, folds: int = 10, seed: int = 0) -> list[tuple[Network, np.ndarray]]:
    """For each fold that `evaluate` uses, the training network and the test links' labels.

    >>> training, test = lpr.split(lpr.load("karate"))[0]
    >>> training.n_links, len(test)
    (70, 8)
    """
    net = load(net)
    return [(net.without(u, v), net.labelled(u, v)) for u, v in link_folds(net, folds, seed)]


def all_non_links(net: Network, block: int = 1_000_000) -> Iterator[tuple[Ints, Ints]]:
    """Every unlinked pair u < v, in blocks of bounded size."""
    nodes = np.arange(net.n_nodes)
    for rows in np.array_split(nodes, min(net.n_nodes, net.n_nodes**2 // (2 * block) + 1)):
        row, v = np.nonzero(rows[:, None] < nodes)
        unlinked = ~net.linked(rows[row], v)
        yield rows[row][unlinked], v[unlinked]


def sample_non_links(net: Network, size: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Distinct unlinked pairs, drawn uniformly. Where there are no more than `size`, all."""
    n, pairs = net.n_nodes, net.n_non_links + net.n_links
    # Draw spares for the pairs that turn out to be links, and more if those run out.
    wanted = size + min(net.n_links, 100 + 2 * size * net.n_links // max(net.n_non_links, 1))
    while True:
        number = rng.choice(pairs, min(wanted, pairs), replace=False)
        # Pair number i joins i mod n to the node (i div n) + 1 places on, round a circle.
        u, v = number % n, (number % n + number // n + 1) % n
        keep = np.flatnonzero(~net.linked(u, v))[:size]
        if len(keep) == min(size, net.n_non_links):
            return np.minimum(u, v)[keep], np.maximum(u, v)[keep]
        wanted *= 2


def sample_wedges(net: Network, size: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """The ends of uniformly drawn two-step paths, so a pair's chance is in proportion to its CN."""
    wedges = net.degree * (net.degree - 1)
    centre = rng.choice(net.n_nodes, size, p=wedges / wedges.sum()) if wedges.any() else wedges[:0]
    k = net.degree[centre]
    first = rng.integers(k)
    ends = net.indices[net.indptr[centre] + np.array([first, (first + rng.integers(1, k)) % k])]
    return ends[0].astype(np.int64), ends[1].astype(np.int64)
