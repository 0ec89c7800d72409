"""Every method through every public call and kind, on small, large and hub-heavy inputs."""

import sys
import time
from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from common import heavy_tailed_events, powerlaw, save

import lpr

# The other indices read any network as undirected, so they are timed on that kind alone.
ANY_KIND = ["l3", "knn", "pa", "katz", "ppr", "ease", "svd", "stack"]
STATIC = {
    "undirected": [
        *lpr.methods().query("takes == 'network' and kinds.str.contains('undirected')").method
    ],
    "directed": [*lpr.methods().query("family == 'directed'").method, *ANY_KIND],
    "two-mode": ANY_KIND,
}
ON_EVENTS = ["edgebank", "decay", "owa-events", "forecaster"]
# "cn-lda" stands for every single-index learner: they differ only in parts that are timed here.
ON_SNAPSHOTS = ["proxm", "cn-lda", "pwaf-lda", "pwaf-lr", "pwaf-xgb", "pwaf-rfc", "pwaf-nn"]
ON_SNAPSHOTS += ["lgq", "weak"]
SLOW = [
    "ease",
    "node2vec",
    "spm",
]  # a minute or more on the larger inputs. The first is timed once.
HUB = 10_000


def inputs(name):
    """A table of links, and one of events."""
    n, m, events = (
        (300, 4, (5000, 300, 1500)) if name == "small" else (10_000, 3, (30_000, 2000, 6000))
    )
    rng = np.random.default_rng(4)
    ends = rng.permuted(np.transpose(lpr.load(powerlaw(n, m, seed=4)).links()), axis=1)
    links = pd.DataFrame(ends, columns=["source", "target"])
    events = heavy_tailed_events(*events, seed=4)
    if name == "hub":
        spokes = pd.DataFrame({"source": 0, "target": np.arange(1, HUB + 1)})
        times = rng.choice(events.time, HUB)
        links, events = pd.concat([links, spokes]), pd.concat([events, spokes.assign(time=times)])
    return links, events


def static_calls(net):
    """`replace` copies the network, so that no call finds anything cached."""
    pairs = net.labelled(*lpr.sample_non_links(net, 100_000, np.random.default_rng(4)))
    test, some = lpr.split(net)[0][1], net.left[-1000:]
    yield "score", lambda m: lpr.score(replace(net), pairs, m)
    yield "evaluate", lambda m: lpr.evaluate(net, m, test=test)
    yield "recommend", lambda m: lpr.recommend(replace(net), m, nodes=some)
    yield "top_links", lambda m: lpr.top_links(replace(net), m)
    yield "explain", lambda m: lpr.explain(net, pairs[:20], m)


def calls(links, events, folder, size):
    links.to_csv(f"{folder}/links.csv", index=False)
    events.to_csv(f"{folder}/events.csv", index=False)
    yield "load", "undirected", "", lambda _: lpr.load(f"{folder}/links.csv")
    yield "load_events", "undirected", "", lambda _: lpr.load_events(f"{folder}/events.csv")
    for kind, methods in STATIC.items():
        for call, run in static_calls(lpr.load(links, kind=kind)):
            slow = [] if size == "small" else SLOW[(call, size) == ("score", "large") :]
            yield from ((call, kind, m, run) for m in methods if m not in slow)
    for kind in STATIC:
        stream = lpr.load_events(events, kind=kind)
        few = stream.left[:200]
        for m in ON_EVENTS + (ON_SNAPSHOTS + ["node2vec"] * (size == "small")) * (
            kind == "undirected"
        ):
            yield "evaluate_snapshots", kind, m, partial(lpr.evaluate_snapshots, stream, repeats=1)
            yield "forecast", kind, m, partial(lpr.forecast, stream, nodes=few)
        for m in ON_EVENTS * (kind == "undirected"):
            yield "evaluate_stream", kind, m, partial(lpr.evaluate_stream, stream, repeats=1)


def sweep(name):
    with TemporaryDirectory() as folder:
        for call, kind, method, run in calls(*inputs(name), folder, name):
            start, refused = time.perf_counter(), ""
            try:
                run(method)
            except lpr.InputError as error:
                refused = str(error).split(" of memory")[0]
            row = {"input": name, "call": call, "kind": kind, "method": method}
            row |= {"seconds": time.perf_counter() - start, "refused": refused}
            print(*row.values(), file=sys.stderr)
            yield row


if __name__ == "__main__":
    for kind, methods in STATIC.items():  # loads the kernels and the libraries
        lpr.evaluate(lpr.load(inputs("small")[0], kind=kind), methods, test=0.1, k=3)
    save([row for name in ("small", "large", "hub") for row in sweep(name)], "sweep")
