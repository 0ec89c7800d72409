"""Every index as a dense formula, written from its definition and sharing no code with lpr."""

import networkx as nx
import numpy as np


def over(a, b):
    return np.divide(a, b, out=np.zeros(np.broadcast(a, b).shape), where=b != 0)


def dense_indices(graph):
    A = nx.to_numpy_array(graph, weight=None)
    k = A.sum(axis=1)
    kx, ky, CN = k[:, None], k[None, :], A @ A
    P, q, root = over(A, kx), kx / k.sum(), np.diag(over(1, np.sqrt(k)))
    walks = [q * np.linalg.matrix_power(P, t) for t in (1, 2, 3)]
    L = np.diag(k) - A
    plus, hops = (
        np.linalg.pinv(L, 1e-10, hermitian=True),
        nx.floyd_warshall_numpy(graph, weight=None),
    )
    joined, own = np.isfinite(hops), np.diag(plus)
    C = np.array(list(nx.clustering(graph).values()))
    around, per_link = A * (A @ np.diag(C) @ A), A * CN * over(C, k - 1)
    W = nx.to_numpy_array(graph)
    common = A[:, None, :] * A[None, :, :]
    return {
        "sp": over(1, hops),
        "cosp": np.where(joined, over(plus, np.sqrt(np.abs(np.outer(own, own)))), -1),
        "act": joined * over(1, own[:, None] + own - 2 * plus),
        "mfi": np.linalg.inv(np.eye(len(A)) + L),
        "cclp": A @ np.diag(C) @ A,
        "cclp2": around @ A + A @ around.T,
        "nlc": per_link @ A + A @ per_link.T,
        "carcn": CN * ((common @ A) * common).sum(axis=2) / 2,
        "pwaf": np.where(A, 1, np.minimum(1, over(W @ A + A @ W, 10 * np.sqrt(2 * CN)))),
        "cn": CN,
        "salton": over(CN, np.sqrt(kx * ky)),
        "jaccard": over(CN, kx + ky - CN),
        "sorensen": over(2 * CN, kx + ky),
        "hpi": over(CN, np.minimum(kx, ky)),
        "hdi": over(CN, np.maximum(kx, ky)),
        "lhn": over(CN, kx * ky),
        "aa": A @ np.diag(over(1, np.log(np.maximum(k, 1)))) @ A,
        "ra": A @ np.diag(over(1, k)) @ A,
        "pa": kx * ky,
        "lp": CN + 0.05 * CN @ A,
        "l3": A @ root @ A @ root @ A,
        "lrw": walks[2] + walks[2].T,
        "srw": sum(walk + walk.T for walk in walks),
    }
