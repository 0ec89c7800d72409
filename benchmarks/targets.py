"""Jobs whose time and memory matter, each in its own process: python targets.py [NAME...]."""

import json
import os
import subprocess
import sys
import time
from dataclasses import replace
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from common import (
    HERE,
    SCRATCH,
    heavy_tailed_events,
    in_new_process,
    peak_gb,
    powerlaw,
    save,
    seconds,
)

import lpr
from lpr.data.catalog import catalog
from lpr.data.sampling import sample_non_links

FIRST_RESULT = "import lpr; lpr.evaluate(lpr.load('karate'), '{}')"
STATIC = catalog().query("events == '' and urls != '' and kind == 'undirected'").index


def once(call):
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def python(code, **environment):
    return subprocess.run([sys.executable, "-c", code], env=os.environ | environment, check=True)


def import_lpr():
    return seconds(lambda: python("import lpr"))[0], ""


def first_result_with_compiling():
    with TemporaryDirectory() as empty:
        return once(lambda: python(FIRST_RESULT.format("owa"), NUMBA_CACHE_DIR=empty))[0], "owa"


def first_result_in_a_later_process():
    return seconds(lambda: python(FIRST_RESULT.format("aa")), budget=5)[0], "aa"


def first_owa_in_a_later_process():
    return seconds(lambda: python(FIRST_RESULT.format("owa")), budget=5)[0], "imports Pyomo"


def ten_folds_of_nine_and_owa_on_pb():
    net = lpr.load("pb")
    return seconds(lambda: lpr.evaluate(net, [*lpr.NINE, "owa"]))[0], ""


def features(name):
    events = lpr.load_events(name)
    last = lpr.snapshots(events, 5)[-1]
    others = sample_non_links(last, 5 * last.n_links, np.random.default_rng(0))
    pairs = last.labelled(*np.hstack([last.links(), others]))
    time, _ = seconds(lambda: lpr.snapshot_features(lpr.snapshots(events, 5)[:4], pairs))
    return time, f"{len(pairs):,} pairs"


def features_on_eu_core():
    return features("eu-core")


def features_on_mathoverflow():
    return features("mathoverflow")


def pwaf_rfc_on_an_lkml_sized_stream():
    events = lpr.load_events(heavy_tailed_events(1_100_000, 28_000, 240_000))
    time, _ = once(lambda: lpr.evaluate_snapshots(events, "pwaf-rfc", repeats=1))
    return time, f"{events.n_nodes:,} nodes and {events.network().n_links:,} pairs"


def forecaster_on_the_collegemsg_stream():
    events = lpr.load_events("collegemsg")
    return once(lambda: lpr.evaluate_stream(events, "forecaster", repeats=1))[0], "one seed"


def a_million_nodes():
    """The network, and a tenth of its links."""
    net = lpr.load(powerlaw(1_000_000, 5))
    return net, np.random.default_rng(0).permutation(net.links(), axis=1)[:, : net.n_links // 10]


def one_exact_fold_on_a_million_nodes():
    net, hidden = a_million_nodes()
    test = net.labelled(*hidden)
    time, results = once(lambda: lpr.evaluate(net, [*lpr.NINE, "owa"], test=test))
    results.to_csv(HERE / "results/million.csv", index=False, float_format="%.6f")
    return time, "nine indices and owa"


def stack_and_top_10_on_100k_links():
    net = lpr.load(powerlaw(20_000, 5))
    time, lists = once(lambda: lpr.recommend(net, "stack"))
    return time, f"{lists.attrs['share_kept']:.1%} of the true lists"


def stack_and_top_10_on_a_million_nodes():
    net, hidden = a_million_nodes()
    training = net.without(*hidden)
    time, ours = once(lambda: lpr.recommend(training, "stack"))
    stack, aa = (
        net.linked(lists.node.to_numpy(copy=True), lists.candidate.to_numpy(copy=True)).sum()
        for lists in (ours, lpr.recommend(training, "aa"))
    )
    return time, f"{stack:,} held-out hits, and {aa:,} by aa"


def one_nodes_whole_list(n):
    net, times = lpr.load(powerlaw(n, 5)), {}
    for method in "ra", "l3", "pa", "ppr":
        call = lambda: lpr.recommend(replace(net), method, k=n, nodes=[5])  # noqa: B023, E731
        times[method] = seconds(call)[0]
    return times.pop("l3"), "l3; " + ", ".join(f"{m} {time:.2g}" for m, time in times.items())


def all_candidates_of_one_node_among_20k():
    return one_nodes_whole_list(20_000)


def all_candidates_of_one_node_among_200k():
    return one_nodes_whole_list(200_000)


def cosp_on_60k_nodes():
    net = lpr.load(powerlaw(60_000, 3))
    pairs = net.labelled(*sample_non_links(net, 100_000, np.random.default_rng(0)))
    return once(lambda: lpr.score(net, pairs, "cosp"))[0], "100,000 pairs"


def one_fold_of_cclp2_beside_a_hub():
    spokes = [(0, x) for x in range(1, 50_001)]
    net = lpr.load([*zip(*lpr.load(powerlaw(20_000, 3, seed=3)).links(), strict=True), *spokes])
    return once(lambda: lpr.evaluate(net, "cclp2", test=0.1))[0], "a hub of 50,000 links"


def notebook_09(file):
    command = ["run", "09", "-p", "source", str(SCRATCH / file), "--out", str(SCRATCH / file[:-4])]
    return once(lambda: python(f"import lpr.cli; exit(lpr.cli.main({command}))"))[0], ""


def notebook_09_on_100k_links():
    return notebook_09("links.csv")


def notebook_09_on_100k_events():
    return notebook_09("events.csv")


def stack():
    """Seconds per fold, against all non-links or to within 3% of that."""
    rows = []
    for name in STATIC:
        net = lpr.load(name)
        test = lpr.split(net)[0][1]
        rows.append({"network": name})
        for method in "ra", "owa", "stack":
            call = lambda: lpr.evaluate(net, method, test=test)  # noqa: B023, E731
            rows[-1][method] = seconds(call, budget=0.5, most=0 if method == "stack" else 15)[0]
    save(rows, "stack")


def write_inputs():
    powerlaw(1_000_000, 5)
    if not (SCRATCH / "events.csv").exists():
        links = np.transpose(lpr.load(powerlaw(20_000, 5)).links())
        np.savetxt(SCRATCH / "links.csv", links, "user%d", ",", header="from,to", comments="")
        heavy_tailed_events(100_000, 20_000, 80_000).to_csv(SCRATCH / "events.csv", index=False)


TARGETS = [
    import_lpr,
    first_result_with_compiling,
    first_result_in_a_later_process,
    first_owa_in_a_later_process,
    ten_folds_of_nine_and_owa_on_pb,
    features_on_eu_core,
    features_on_mathoverflow,
    pwaf_rfc_on_an_lkml_sized_stream,
    forecaster_on_the_collegemsg_stream,
    one_exact_fold_on_a_million_nodes,
    stack_and_top_10_on_100k_links,
    stack_and_top_10_on_a_million_nodes,
    all_candidates_of_one_node_among_20k,
    all_candidates_of_one_node_among_200k,
    cosp_on_60k_nodes,
    one_fold_of_cclp2_beside_a_hub,
    notebook_09_on_100k_links,
    notebook_09_on_100k_events,
]
IN_A_CHILD = ("import", "first", "notebook")  # their memory is not this process's

if __name__ == "__main__":
    if sys.argv[1:2] == ["--one"]:
        took, detail = globals()[sys.argv[2]]()
        gb = None if sys.argv[2].startswith(IN_A_CHILD) else peak_gb()
        print(json.dumps({"seconds": took, "peak GB": gb, "detail": detail}))
        sys.exit()
    write_inputs()
    wanted = sys.argv[1:] or [*(target.__name__ for target in TARGETS), "stack"]
    path = HERE / "results/targets.csv"
    rows = (
        {row["job"]: row for row in pd.read_csv(path).to_dict("records")} if path.exists() else {}
    )
    for name in [name for name in wanted if name != "stack"]:
        rows[name] = {"job": name} | in_new_process(sys.executable, __file__, "--one", name)
    save([rows[target.__name__] for target in TARGETS if target.__name__ in rows], "targets")
    if "stack" in wanted:
        stack()
