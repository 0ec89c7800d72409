"""lpr beside the fastest peer on each job, and beside networkx. Run it with `make peers`."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import HERE, in_new_process, powerlaw, save
from scipy import sparse

import lpr

MILLION = 1_000_000
NETWORKX_PAIRS = 50_000  # it gets the first of the pairs, and its time is scaled up


def sample_wedges(net, size, rng):
    """The ends of uniformly drawn two-step paths."""
    wedges = net.degree * (net.degree - 1)
    centre = rng.choice(net.n_nodes, size, p=wedges / wedges.sum())
    k = net.degree[centre]
    first = rng.integers(k)
    ends = net.indices[net.indptr[centre] + np.array([first, (first + rng.integers(1, k)) % k])]
    return ends[0].astype(np.int64), ends[1].astype(np.int64)


def jobs(net):
    rng = np.random.default_rng(0)
    u = rng.integers(net.n_nodes, size=MILLION)
    uniform = np.c_[u, (u + rng.integers(1, net.n_nodes, MILLION)) % net.n_nodes]
    yield "random pairs", uniform, ["graph-tool", "networkx"]
    yield "two-hop pairs", np.c_[sample_wedges(net, MILLION, rng)], ["graph-tool", "networkx"]
    yield "eight indices", uniform, ["graph-tool"]
    yield "string labels", uniform, ["graph-tool"]  # the peer still gets integers
    yield "exact AUC", lpr.split(net)[0][1], ["scipy"]
    yield "top 10", uniform[:0], ["sparse_dot_topn"]


def race(net, job, pairs, peers, their_python, folder):
    sparse.save_npz(folder / "network.npz", net.adjacency, compressed=False)
    np.save(folder / "pairs.npy", pairs)
    ours = in_new_process(sys.executable, HERE / "contenders.py", "lpr", job, folder)
    for peer in peers:
        size = NETWORKX_PAIRS if peer == "networkx" else None
        np.save(folder / "pairs.npy", pairs[:size])
        theirs = in_new_process(their_python, HERE / "contenders.py", peer, job, folder)
        answers = np.load(folder / "lpr.npy")[:size], np.load(folder / f"{peer}.npy")
        np.testing.assert_allclose(*answers, rtol=1e-7, err_msg=f"{job}: lpr and {peer} differ")
        time = theirs["seconds"] * (MILLION / size if size else 1)
        yield {
            "job": job,
            "peer": peer,
            "lpr s": ours["seconds"],
            "peer s": time,
            "ratio": time / ours["seconds"],
            "lpr GB": ours["gb"],
            "peer GB": theirs["gb"],
            "lpr GB at rest": ours["loaded"],
            "peer GB at rest": theirs["loaded"],
        }


if __name__ == "__main__":
    matrices = {
        "powerlaw 20k": powerlaw(20_000, 8),
        "powerlaw 200k": powerlaw(200_000, 5),
        "pb": lpr.load("pb").adjacency,
        "mathoverflow": lpr.load("mathoverflow").adjacency,
    }
    rows = []
    for name, matrix in matrices.items():
        active = np.flatnonzero(np.diff(matrix.indptr))  # graph-tool gives NaN for isolated nodes
        net = lpr.load(matrix[active][:, active])
        for job in jobs(net):
            with TemporaryDirectory() as folder:
                rows += [
                    {"network": name} | row for row in race(net, *job, sys.argv[1], Path(folder))
                ]
    save(rows, "peers")
