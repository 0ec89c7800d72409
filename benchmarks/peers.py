"""lpr beside the fastest peer on each job, and beside networkx. Run it with `make peers`."""

import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
from common import HERE, in_new_process, powerlaw, save
from pyarrow import csv
from scipy import sparse

import lpr

MILLION = 1_000_000
NETWORKX_PAIRS = 20_000  # it gets the first of the pairs, and its time is scaled up
UNQUOTED = csv.WriteOptions(quoting_header="none")


def sample_wedges(net, size, rng):
    """The ends of uniformly drawn two-step paths."""
    wedges = net.degree * (net.degree - 1)
    centre = rng.choice(net.n_nodes, size, p=wedges / wedges.sum())
    k = net.degree[centre]
    first = rng.integers(k)
    ends = net.indices[net.indptr[centre] + np.array([first, (first + rng.integers(1, k)) % k])]
    return ends[0].astype(np.int64), ends[1].astype(np.int64)


def without_isolated(matrix):
    active = np.flatnonzero(np.diff(matrix.indptr))  # graph-tool gives NaN for isolated nodes
    return lpr.load(matrix[active][:, active])


def jobs():
    """Each as (network, job, index, peers, matrix, pairs)."""
    rng, none = np.random.default_rng(0), np.empty((0, 2), int)
    matrices = {
        "powerlaw 20k": powerlaw(20_000, 8),
        "powerlaw 200k": powerlaw(200_000, 5),
        "pb": lpr.load("pb").adjacency,
        "mathoverflow": lpr.load("mathoverflow").adjacency,
    }
    for name, net in zip(matrices, map(without_isolated, matrices.values()), strict=True):
        u = rng.integers(net.n_nodes, size=MILLION)
        uniform = np.c_[u, (u + rng.integers(1, net.n_nodes, MILLION)) % net.n_nodes]
        close = np.c_[sample_wedges(net, MILLION, rng)]
        for job, index, peers, pairs in (
            ("random pairs", "aa", ["graph-tool", "networkx"], uniform),
            ("two-hop pairs", "aa", ["graph-tool"], close),
            ("random pairs", "eight indices", ["graph-tool"], uniform),
            ("string labels", "aa", ["graph-tool"], uniform),
            ("Python strings", "aa", ["graph-tool"], uniform),
            ("exact AUC and AP", "aa", ["scipy"], lpr.split(net)[0][1]),
            ("top 10", "aa", ["sparse_dot_topn"], none),
        ):
            yield name, job, index, peers, net.adjacency, pairs
    for name, n in {"powerlaw 5k": 5000, "powerlaw 20k": 20_000}.items():
        net = lpr.load(powerlaw(n, 8))
        yield name, "exact AUC and AP", "l3", ["scipy"], net.adjacency, lpr.split(net)[0][1]
        yield name, "top 10", "l3", ["scipy"], net.adjacency, none
    yield "powerlaw 5k", "top 10", "katz", ["scipy"], powerlaw(5000, 8), none
    yield "powerlaw 5k", "top 10", "ppr", ["igraph"], powerlaw(5000, 8), none
    yield "gowalla", "top 20", "knn", ["implicit"], gowalla("train"), none
    for name, size in {"a million links": MILLION, "ten million links": 10 * MILLION}.items():
        yield (
            name,
            "load",
            "",
            ["pandas"],
            sparse.eye_array(1),
            rng.integers(size // 10, size=(size, 2)),
        )


def gowalla(part):
    net = lpr.load(f"gowalla-{part}")
    users, places = net.labelled(*net.links()).T
    return sparse.csr_array((np.ones(len(users)), (users, places)), (len(net.left), len(net.right)))


def recall(lists):
    truth, (users, places) = gowalla("test"), lists.reshape(-1, 2).T
    hits = np.bincount(users, truth[users, places] * (places >= 0), truth.shape[0])
    return np.mean(hits / truth.sum(axis=1))


def race(network, job, index, peers, matrix, pairs, their_python, folder):
    sparse.save_npz(folder / "network.npz", matrix, compressed=False)
    if job == "load":
        csv.write_csv(pa.table(list(pairs.T), ["source", "target"]), folder / "links.csv", UNQUOTED)
        pairs = pairs[:0]
    np.save(folder / "pairs.npy", pairs)
    ours = in_new_process(sys.executable, HERE / "contenders.py", "lpr", job, index, folder)
    for peer in peers:
        np.save(folder / "pairs.npy", pairs[: NETWORKX_PAIRS if peer == "networkx" else None])
        theirs = in_new_process(their_python, HERE / "contenders.py", peer, job, index, folder)
        answer, their_answer = np.load(folder / "lpr.npy"), np.load(folder / f"{peer}.npy")
        time, detail = theirs["seconds"], ""
        if peer == "implicit":  # its lists are another method's, so their quality is compared
            detail = f"recall {recall(answer):.4f} against {recall(their_answer):.4f}"
        else:
            if peer in ("networkx", "igraph"):
                time, answer = time * len(answer) / len(their_answer), answer[: len(their_answer)]
            why = f"{job} by {index}: lpr and {peer} differ"
            np.testing.assert_allclose(answer, their_answer, rtol=1e-6, err_msg=why)
        yield {
            "network": network,
            "job": job,
            "index": index,
            "peer": peer,
            "lpr s": ours["seconds"],
            "peer s": time,
            "ratio": time / ours["seconds"],
            "lpr GB": ours["gb"],
            "peer GB": theirs["gb"],
            "lpr GB at rest": ours["loaded"],
            "peer GB at rest": theirs["loaded"],
            "detail": detail,
        }


if __name__ == "__main__":
    their_python, *only = sys.argv[1:]  # any further words choose jobs, which are only printed
    rows = []
    for each in jobs():
        if not only or any(re.search(word, " ".join(each[:3])) for word in only):
            with TemporaryDirectory() as folder:
                rows += race(*each, their_python, Path(folder))
            print(*rows[-1].values(), file=sys.stderr)
    if not only:
        save(rows, "peers")
