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
    return {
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
