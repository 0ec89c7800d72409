"""One tool doing one job, in a process of its own: python contenders.py TOOL JOB FOLDER.

Each function prepares what loading a network would, outside the timer, and returns the call to
time. That call's answer is saved, so that peers.py can check that the tools agree.
"""

import json
import sys
from pathlib import Path

import numpy as np
import psutil
from common import peak_gb, seconds
from scipy import sparse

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


def run_lpr(job, matrix, pairs):
    import lpr

    net = lpr.load(matrix)
    if job == "string labels":
        import networkx as nx

        graph = nx.relabel_nodes(net.to_networkx(), "node{}".format)
        net = lpr.load(graph)
        pairs = net.labelled(*pairs.T)
    if job == "exact AUC":
        return lambda: lpr.evaluate(net, "aa", test=pairs).auc
    if job == "top 10":
        return lambda: lpr.recommend(net, "aa", k=10).score
    names = list(EIGHT) if job == "eight indices" else ["aa"]

    def call():
        table = lpr.score(net, pairs, names)
        return [table[name] for name in names]

    return call


def run_graph_tool(job, matrix, pairs):
    from graph_tool import Graph
    from graph_tool.topology import vertex_similarity

    graph = Graph(matrix.shape[0], directed=False)
    graph.add_edge_list(np.transpose(sparse.triu(matrix).nonzero()))
    kinds = list(EIGHT.values()) if job == "eight indices" else [EIGHT["aa"]]
    return lambda: [vertex_similarity(graph, kind, vertex_pairs=pairs) for kind in kinds]


def run_networkx(job, matrix, pairs):
    import networkx as nx

    graph, listed = nx.from_scipy_sparse_array(matrix), pairs.tolist()
    return lambda: [value for *_, value in nx.adamic_adar_index(graph, listed)]


def weighted(matrix):
    degree = np.diff(matrix.indptr)
    return (sparse.diags_array(1 / np.log(np.maximum(degree, 2))) @ matrix).tocsr()


def run_scipy(job, matrix, pairs):
    """Sparse products in row blocks, with the zeros counted."""
    n, (u, v) = matrix.shape[0], pairs.T

    def call():
        hidden = sparse.csr_array((np.ones(len(u)), (u, v)), shape=matrix.shape)
        training = matrix - hidden - hidden.T
        right = weighted(training)
        links = np.sort((training[u] * right.T.tocsr()[v]).sum(axis=1).round(11))
        wins = counted = 0
        for start in range(0, n, 2000):
            block = training[start : start + 2000] @ right
            block = sparse.triu(block - block * matrix[start : start + 2000], start + 1)
            values, counts = np.unique(block.data.round(11), return_counts=True)
            beaten = np.searchsorted(links, values, "left") + np.searchsorted(
                links, values, "right"
            )
            wins, counted = wins + counts @ (len(links) - beaten / 2), counted + counts.sum()
        non_links = n * (n - 1) // 2 - matrix.nnz // 2
        wins += (non_links - counted) * (len(links) - np.sum(links == 0) / 2)
        return wins / len(links) / non_links

    return call


def run_sparse_dot_topn(job, matrix, pairs):
    """A large negative term in the product strikes out each node and its neighbours."""
    from sparse_dot_topn import sp_matmul_topn

    def call():
        identity = sparse.eye_array(matrix.shape[0], format="csr")
        left = sparse.csr_matrix(sparse.hstack([matrix, identity], format="csr"))
        right = sparse.vstack([weighted(matrix), -1e9 * (matrix + identity)], format="csr")
        return sp_matmul_topn(left, sparse.csr_matrix(right), 10, 0.0, sort=True, n_threads=2).data

    return call


if __name__ == "__main__":
    tool, job, folder = sys.argv[1], sys.argv[2], Path(sys.argv[3])
    matrix, pairs = sparse.load_npz(folder / "network.npz"), np.load(folder / "pairs.npy")
    call = globals()["run_" + tool.replace("-", "_")](job, matrix, pairs)
    loaded = psutil.Process().memory_info().rss / 1e9
    time, answer = seconds(call)
    peak = peak_gb()
    np.save(folder / f"{tool}.npy", np.ravel(answer))
    print(json.dumps({"seconds": time, "gb": peak, "loaded": loaded}))
