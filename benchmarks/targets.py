"""Jobs whose time and memory matter, each in its own process: python targets.py [NAME...]."""

import json
import os
import subprocess
import sys
import time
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


def load_ten_million_links():
    time, net = once(lambda: lpr.load(SCRATCH / "ten-million.csv"))
    return time, f"{net.n_nodes:,} nodes"


def one_exact_fold_on_a_million_nodes():
    net = lpr.load(powerlaw(1_000_000, 5))
    test = net.labelled(
        *np.random.default_rng(0).permutation(net.links(), axis=1)[:, : net.n_links // 10]
    )
    time, results = once(lambda: lpr.evaluate(net, [*lpr.NINE, "owa"], test=test))
    results.to_csv(HERE / "results/million.csv", index=False, float_format="%.6f")
    return time, "nine indices and owa"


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
        ends = np.random.default_rng(0).integers(1_000_000, size=(10_000_000, 2))
        pd.DataFrame(ends, columns=["source", "target"]).to_csv(
            SCRATCH / "ten-million.csv", index=False
        )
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
    load_ten_million_links,
    one_exact_fold_on_a_million_nodes,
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
