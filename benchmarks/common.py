"""What the benchmarks share: generated inputs, the clock, and where results are written."""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from scipy import sparse

HERE = Path(__file__).parent
SCRATCH = HERE.parent / "runs/benchmarks"
IGRAPH_NODES = 250  # it ranks for the first of the nodes, and its time is scaled up


def seconds(call, budget=1.0, most=15):
    """The median time of a call and its result. A first run warms it up, unless that is slow."""
    times = []
    while len(times) <= most and (sum(times) < budget or (len(times) < 2 and times[0] < 6)):
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
    return float(np.median(times[1:] or times)), result


def peak_gb():
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e9
    # Linux's own counter, since getrusage inherits the parent's peak.
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1e6


def in_new_process(*command, **options):
    """Run a script that prints JSON last, so that its peak memory is its own."""
    done = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True, **options)
    return json.loads(done.stdout.splitlines()[-1])


def powerlaw(n, m, seed=2):
    """networkx's powerlaw_cluster_graph(n, m, 0.5) as a matrix, kept on disk as it is slow."""
    path = SCRATCH / f"powerlaw-{n}-{m}-{seed}.npz"
    if not path.exists():
        import networkx as nx

        SCRATCH.mkdir(parents=True, exist_ok=True)
        graph = nx.powerlaw_cluster_graph(n, m, 0.5, seed=seed)
        sparse.save_npz(path, nx.to_scipy_sparse_array(graph), compressed=False)
    return sparse.load_npz(path)


def heavy_tailed_events(size, nodes, pairs, seed=0):
    """A stream whose nodes differ widely in activity, and whose pairs talk in bursts."""
    import pandas as pd

    rng = np.random.default_rng(seed)
    activity = (np.arange(nodes) + 10.0) ** -1.1
    ends = rng.choice(nodes, (pairs, 2), p=activity / activity.sum())
    ends[:nodes, 0] = np.arange(nodes)
    talk = rng.pareto(1.5, pairs) + 0.2
    pair = np.r_[np.arange(pairs), rng.choice(pairs, size - pairs, p=talk / talk.sum())]
    t = (rng.random(pairs)[pair] + rng.exponential(0.03, size)) % 1
    u, v = rng.permuted(ends[pair], axis=1).T
    return pd.DataFrame({"source": u, "target": v, "time": 10**9 + (t * 2.5e8).astype(int)})


def save(rows, name):
    import pandas as pd

    table = pd.DataFrame(rows)
    table.to_csv(HERE / f"results/{name}.csv", index=False, float_format="%.3g")
    print(table.to_string(index=False, float_format="%.3g"), flush=True)
