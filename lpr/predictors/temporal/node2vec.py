"""node2vec (Grover and Leskovec 2016) with p = q = 1, whose walks are uniform."""

import numpy as np

from lpr.compute import Floats, Ints, cached_on_owner
from lpr.data.network import Network

DIMENSIONS, WALKS, LENGTH, WINDOW = 128, 10, 80, 10


def random_walks(net: Network, rng: np.random.Generator) -> Ints:
    """One row per walk: several from each node that has a link."""
    steps = [np.concatenate([rng.permutation(np.flatnonzero(net.degree)) for _ in range(WALKS)])]
    for _ in range(LENGTH - 1):
        steps.append(net.indices[net.indptr[steps[-1]] + rng.integers(net.degree[steps[-1]])])
    return np.column_stack(steps)


@cached_on_owner
def embedding(net: Network, seed: int = 0) -> Floats:
    """One vector per node. A snapshot is embedded once, and all repeats share that."""
    from gensim.models import Word2Vec

    walks = random_walks(net, np.random.default_rng(seed)).tolist()
    # More workers would race, and give other vectors on each run.
    options = {"window": WINDOW, "min_count": 1, "sg": 1, "epochs": 1, "workers": 1, "seed": seed}
    learned = Word2Vec(walks, vector_size=DIMENSIONS, **options).wv
    vectors = np.zeros((net.n_nodes, DIMENSIONS), np.float32)
    vectors[learned.index_to_key] = learned.vectors
    return vectors
