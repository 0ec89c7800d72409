"""What several test modules share."""

from functools import cache
from itertools import combinations
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import lpr
from lpr.data.catalog import catalog, data_folder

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


def all_pairs(nodes):
    return list(combinations(nodes, 2))


def random_events(seed, size=1500, nodes=40):
    """Contacts from time 0 to 100, mostly along the links of one hidden network."""
    rng = np.random.default_rng(seed)
    links = np.array(random_graph(0, nodes).edges)
    usual = rng.permuted(links[rng.integers(len(links), size=size)], axis=1)
    ends = np.where(rng.random((size, 1)) < 0.9, usual, rng.integers(nodes, size=(size, 2)))
    return pd.DataFrame({"u": ends[:, 0], "v": ends[:, 1], "t": np.sort(rng.random(size) * 100)})
