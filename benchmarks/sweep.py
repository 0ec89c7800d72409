"""Every method through every public call, on a small input, a large one and one with a hub."""

import sys
import time
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from common import heavy_tailed_events, powerlaw, save

import lpr

STATIC = list(lpr.methods().query("takes == 'network' and kinds.str.contains('undirected')").method)
ON_EVENTS = ["edgebank", "decay", "owa-events", "forecaster"]
# "cn-lda" stands for every single-index learner: they differ only in parts that are timed here.
ON_SNAPSHOTS = ["proxm", "cn-lda", "pwaf-lda", "pwaf-lr", "pwaf-xgb", "pwaf-rfc", "pwaf-nn"]
ON_SNAPSHOTS += ["lgq", "weak", "node2vec"]
HUB = 50_000


def inputs(name):
    """A table of links, and one of events."""
    n, m, events = (
        (300, 4, (5000, 300, 1500)) if name == "small" else (20_000, 3, (50_000, 3000, 10_000))
    )
    links = pd.DataFrame(
        np.transpose(lpr.load(powerlaw(n, m, seed=3)).links()), columns=["source", "target"]
    )
    events = heavy_tailed_events(*events, seed=3)
    if name == "hub":
        spokes = pd.DataFrame({"source": 0, "target": np.arange(1, HUB + 1)})
        times = np.random.default_rng(3).choice(events.time, HUB)
        links, events = pd.concat([links, spokes]), pd.concat([events, spokes.assign(time=times)])
    return links, events


def calls(links, events, folder):
    links.to_csv(f"{folder}/links.csv", index=False)
    events.to_csv(f"{folder}/events.csv", index=False)
    yield "load", "", lambda _: lpr.load(f"{folder}/links.csv")
    yield "load_events", "", lambda _: lpr.load_events(f"{folder}/events.csv")
    net, stream = lpr.load(links), lpr.load_events(events)
    pairs = np.random.default_rng(3).choice(net.nodes, (100_000, 2))
    pairs, test = pairs[pairs[:, 0] != pairs[:, 1]], lpr.split(net)[0][1]
    some, few = net.nodes[-2000:], stream.nodes[:200]
    for name in STATIC:  # `without` copies the network, so that no call finds anything cached
        yield "score", name, lambda m: lpr.score(net.without(*NONE), pairs, m)
        yield "evaluate", name, lambda m: lpr.evaluate(net, m, test=test)
        yield "recommend", name, lambda m: lpr.recommend(net.without(*NONE), m, nodes=some)
    for name in ON_EVENTS + ON_SNAPSHOTS:
        yield "evaluate_snapshots", name, lambda m: lpr.evaluate_snapshots(stream, m, repeats=1)
        yield "forecast", name, lambda m: lpr.forecast(stream, m, nodes=few)
    for name in ON_EVENTS:
        yield "evaluate_stream", name, lambda m: lpr.evaluate_stream(stream, m, repeats=1)


NONE = np.empty((2, 0), int)


def sweep(name):
    with TemporaryDirectory() as folder:
        for call, method, run in calls(*inputs(name), folder):
            if (name, method) == ("hub", "node2vec"):
                continue  # minutes, spent in gensim in proportion to the nodes
            start, refused = time.perf_counter(), ""
            try:
                run(method)
            except lpr.InputError as error:
                refused = str(error).split(" of memory")[0]
            row = {"input": name, "call": call, "method": method}
            row |= {"seconds": time.perf_counter() - start, "refused": refused}
            print(*row.values(), file=sys.stderr)
            yield row


if __name__ == "__main__":
    lpr.evaluate(lpr.load("karate"), STATIC, folds=2)  # loads the kernels and the libraries
    save([row for name in ("small", "large", "hub") for row in sweep(name)], "sweep")
