"""What several test modules share."""

from functools import cache
from itertools import combinations, permutations
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import lpr
from lpr.data.catalog import catalog, data_folder
from lpr.data.labels import two_sides
from lpr.data.network import from_links
from lpr.indices import INDICES

REPOSITORY = Path(__file__).parent.parent


@cache
def real(name, loader=lpr.load):
    """A publisher's data set, which tests never download."""
    if not (data_folder() / catalog().file[name]).exists():
        pytest.skip(f"{name} is absent: run `lpr data`")
    return loader(name)


def random_graph(seed, n=30):
    """Weighted and clustered. Odd seeds give several components and isolated nodes."""
    graph = nx.powerlaw_cluster_graph(n, 2 + seed % 3, 0.5, seed=seed)
    if seed % 2:
        graph = nx.disjoint_union_all(
            [nx.empty_graph(2), graph, nx.path_graph(4), nx.cycle_graph(3)]
        )
    rng = np.random.default_rng(seed)
    nx.set_edge_attributes(graph, {e: int(rng.integers(0, 12)) for e in graph.edges}, "weight")
    return graph


def indices_for(kind):
    return [name for name, index in INDICES.items() if kind in index.tags.kinds]


def random_network(kind, seed, n=30):
    """A weighted network of any kind, whose labels are its positions within each side."""
    graph, rng = random_graph(seed, n), np.random.default_rng(seed)
    u, v, weights = np.array(list(graph.edges(data="weight"))).T
    nodes, n_left = pd.RangeIndex(len(graph)), 0
    if kind == "directed":  # a third each way, and a third both ways
        ways = rng.integers(3, size=len(u))
        u, v = np.r_[u[ways != 1], v[ways > 0]], np.r_[v[ways != 1], u[ways > 0]]
        weights = np.r_[weights[ways != 1], weights[ways > 0]]
    if kind == "two-mode":
        n_left = len(graph) - 7
        nodes = two_sides(pd.RangeIndex(n_left), nodes)
        u, v, weights = np.r_[u, v] % n_left, np.r_[v, u] + n_left, np.r_[weights, weights]
    return from_links(nodes, u, v, weights, kind, n_left)


def candidates_of(net):
    """Every pair of positions that could be a link, from both ends, by a plain loop."""
    side = [net.kind == "two-mode" and x >= net.n_left for x in range(net.n_nodes)]
    pairs = permutations(range(net.n_nodes), 2)
    return np.array([(u, v) for u, v in pairs if net.kind != "two-mode" or side[u] != side[v]]).T


def all_pairs(nodes):
    return list(combinations(nodes, 2))


def random_events(seed, size=1500, nodes=40):
    """Contacts from time 0 to 100, mostly along the links of one hidden network."""
    rng = np.random.default_rng(seed)
    links = np.array(random_graph(0, nodes).edges)
    usual = rng.permuted(links[rng.integers(len(links), size=size)], axis=1)
    ends = np.where(rng.random((size, 1)) < 0.9, usual, rng.integers(nodes, size=(size, 2)))
    return pd.DataFrame({"u": ends[:, 0], "v": ends[:, 1], "t": np.sort(rng.random(size) * 100)})
