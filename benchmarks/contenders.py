"""One tool doing one job, in a process of its own: python contenders.py TOOL JOB INDEX FOLDER.

Each function prepares what loading a network would, outside the timer, and returns the call to
time. That call's answer is saved, so that peers.py can check that the tools agree.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path

import in_scipy
import numpy as np
import psutil
from common import IGRAPH_NODES, peak_gb, seconds
from scipy import sparse

BY_NAME = ("string labels", "Python strings")
# graph-tool's names for ours. Its two hub indices are the other way round.
EIGHT = {
    "aa": "inv-log-weight",
    "ra": "resource-allocation",
    "salton": "salton",
    "jaccard": "jaccard",
    "sorensen": "dice",
    "hpi": "hub-suppressed",
    "hdi": "hub-promoted",
    "lhn": "leicht-holme-newman",
}


def named(matrix, pairs, job):
    """The nodes' names, and the pairs by name: as `read_csv` gives them, or as Python's strings."""
    import pandas as pd

    names = [f"node{x}" for x in range(matrix.shape[0])]
    words = np.array([f"node{x}" for x in pairs.ravel()], object).reshape(-1, 2)
    return names, words if job == "Python strings" else pd.DataFrame(words, dtype="str")


def run_lpr(job, matrix, pairs, index):
    import lpr

    if job == "load":
        return lambda: lpr.load(FOLDER / "links.csv").n_links
    net = lpr.load(matrix)
    if job in BY_NAME:
        import networkx as nx

        names, pairs = named(matrix, pairs, job)
        net = lpr.load(nx.relabel_nodes(net.to_networkx(), dict(enumerate(names))))
    # `replace` gives a network with nothing cached, so that every call prepares and fits anew.
    if job == "exact AUC and AP":
        return lambda: lpr.evaluate(net, index, test=pairs)[["auc", "ap"]]
    if job == "top 10":
        return lambda: lpr.recommend(replace(net), index, k=10).score
    if job == "top 20":
        return lambda: lpr.recommend(replace(net), index, k=20)[["node", "candidate"]]
    names = list(EIGHT) if index == "eight indices" else [index]

    def call():
        table = lpr.score(net, pairs, names)
        return [table[name] for name in names]

    return call


def run_graph_tool(job, matrix, pairs, index):
    from graph_tool import Graph
    from graph_tool.topology import vertex_similarity

    graph = Graph(matrix.shape[0], directed=False)
    graph.add_edge_list(np.transpose(sparse.triu(matrix).nonzero()))
    kinds = list(EIGHT.values()) if index == "eight indices" else [EIGHT[index]]
    if job not in BY_NAME:
        return lambda: [vertex_similarity(graph, kind, vertex_pairs=pairs) for kind in kinds]
    import pandas as pd

    names, pairs = named(matrix, pairs, job)
    nodes = pd.Index(names, dtype=object)

    def call():
        words = pd.Index(np.asarray(pairs, object).ravel(), dtype=object)
        positions = nodes.get_indexer(words).reshape(-1, 2)
        return vertex_similarity(graph, kinds[0], vertex_pairs=positions)

    return call


def run_networkx(job, matrix, pairs, index):
    import networkx as nx

    graph, listed = nx.from_scipy_sparse_array(matrix), pairs.tolist()
    return lambda: [value for *_, value in nx.adamic_adar_index(graph, listed)]


def run_scipy(job, matrix, pairs, index):
    if job == "exact AUC and AP":
        return lambda: in_scipy.auc_and_ap(matrix, pairs, index)
    return lambda: in_scipy.top_ten(matrix, index)


def run_pandas(job, matrix, pairs, index):
    import pandas as pd

    def call():
        codes, labels = pd.factorize(pd.read_csv(FOLDER / "links.csv").to_numpy().ravel())
        ends = codes.astype(np.int32).reshape(-1, 2)
        del codes
        u, v = ends[ends[:, 0] != ends[:, 1]].T
        links = sparse.csr_array((np.ones(len(u)), (u, v)), shape=(len(labels),) * 2)
        return (links + links.T).nnz // 2

    return call


def run_igraph(job, matrix, pairs, index):
    """πx(y) + πy(x) is πx(y)·(1 + kx / ky) without direction, so one solve gives a whole row."""
    import igraph

    graph = igraph.Graph(matrix.shape[0], np.transpose(sparse.triu(matrix).nonzero()))
    degree = np.diff(matrix.indptr)

    def best(x):
        row = np.array(graph.personalized_pagerank(reset_vertices=x)) * (1 + degree[x] / degree)
        row[x] = row[matrix.indices[matrix.indptr[x] : matrix.indptr[x + 1]]] = 0
        return np.sort(np.partition(row, -10)[-10:])[::-1]

    return lambda: [best(x) for x in range(IGRAPH_NODES)]


def run_implicit(job, matrix, pairs, index):
    from implicit.nearest_neighbours import CosineRecommender

    users, matrix = np.arange(matrix.shape[0]), sparse.csr_matrix(matrix)

    def call():
        model = CosineRecommender(num_threads=2)
        model.fit(matrix, show_progress=False)
        return np.c_[users.repeat(20), model.recommend(users, matrix, N=20)[0].ravel()]

    return call


def run_sparse_dot_topn(job, matrix, pairs, index):
    """A large negative term in the product strikes out each node and its neighbours."""
    from sparse_dot_topn import sp_matmul_topn

    def call():
        identity = sparse.eye_array(matrix.shape[0], format="csr")
        left = sparse.csr_matrix(sparse.hstack([matrix, identity], format="csr"))
        right = sparse.vstack(
            [in_scipy.factors(matrix, index)[-1], -1e9 * (matrix + identity)], format="csr"
        )
        return sp_matmul_topn(left, sparse.csr_matrix(right), 10, 0.0, sort=True, n_threads=2).data

    return call


if __name__ == "__main__":
    (tool, job, index), FOLDER = sys.argv[1:4], Path(sys.argv[4])
    matrix, pairs = sparse.load_npz(FOLDER / "network.npz"), np.load(FOLDER / "pairs.npy")
    call = globals()["run_" + tool.replace("-", "_")](job, matrix, pairs, index)
    loaded = psutil.Process().memory_info().rss / 1e9
    time, answer = seconds(call)
    peak = peak_gb()
    np.save(FOLDER / f"{tool}.npy", np.ravel(answer))
    print(json.dumps({"seconds": time, "gb": peak, "loaded": loaded}))
