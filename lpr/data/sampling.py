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
    """Draw distinct unlinked pairs, uniformly.

    Parameters
    ----------
    net : Network
        Its kind says which pairs could be links.
    size : int
        How many to draw. Where there are no more than that, all are returned.
    rng : numpy.random.Generator
        The source of randomness.

    Returns
    -------
    u, v : array of int
        The pairs' ends, as positions in `net.nodes`.

    Examples
    --------
    >>> import numpy as np
    >>> net = lpr.load([("ann", "bob"), ("bob", "eve")])
    >>> u, v = lpr.sample_non_links(net, 1, np.random.default_rng(0))
    >>> net.labelled(u, v).tolist()
    [['ann', 'eve']]
    """
    # Draw spares for the pairs that turn out to be links, and more if those run out.
    wanted = size + min(net.n_links, 100 + 2 * size * net.n_links // max(net.n_non_links, 1))
    while True:
        u, v = net.space.sample(wanted, rng)
        keep = np.flatnonzero(~net.linked(u, v))[:size]
        if len(keep) == min(size, net.n_non_links):
            return u[keep], v[keep]
        wanted *= 2


def sample_walks(
    net: Network, steps: int, size: int, rng: np.random.Generator
) -> tuple[Ints, Ints]:
    """The ends of random walks on an undirected network, each from a uniformly drawn arc."""
    if net.n_links == 0:
        return np.empty(0, np.int64), np.empty(0, np.int64)
    start = end = net.indices[rng.integers(len(net.indices), size=size)]
    for _ in range(steps):
        end = net.indices[net.indptr[end] + rng.integers(net.degree[end])]
    return start.astype(np.int64), end.astype(np.int64)
