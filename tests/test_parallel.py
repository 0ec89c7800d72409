import numba
import pandas as pd
from distributed import Client, LocalCluster
from joblib import parallel_config
from support import indices_for, random_events, random_graph, random_network

import lpr
from lpr import study


def everything(n_jobs):
    events, net = lpr.load_events(random_events(0, 500)), lpr.load("les-miserables")
    methods = ["ra", "owa", "cosp", "stack"]
    return [
        lpr.evaluate(net, methods, folds=2, n_jobs=n_jobs),
        lpr.evaluate_snapshots(events, ["pwaf-rfc", "forecaster"], repeats=2, n_jobs=n_jobs),
        lpr.evaluate_stream(events, "forecaster", repeats=2, n_jobs=n_jobs),
        study.for_each(lambda each: lpr.evaluate(each, "aa"), {"a": net, "b": net}, "name", n_jobs),
    ]


def test_a_dask_cluster_gives_the_serial_results():
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with LocalCluster(processes=True, **options) as cluster, Client(cluster) as client:
        with parallel_config(backend="dask"):
            remote = everything(-1)
        assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    for ours, serial in zip(remote, everything(1), strict=True):
        pd.testing.assert_frame_equal(ours, serial, check_exact=True)


def test_results_do_not_depend_on_the_number_of_threads(monkeypatch):
    def results(threads):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        net = lpr.load(random_graph(1, 700))
        wide = random_network("directed", 2, 3000)
        test = lpr.split(net)[0][1]
        return [
            lpr.evaluate(
                net, [*indices_for("undirected"), "owa", "stack"], test=test, negatives=20_000
            ),
            lpr.evaluate(net, ["aa", "owa", "nlc"], test=test),
            *(lpr.recommend(net, name) for name in ("aa", "l3")),
            lpr.score(wide, [(0, 7), (9, 2)], ["katz", "ppr", "knn"]),
            lpr.forecast(random_events(0, 500, 100)),
        ]

    for one, three in zip(results(1), results(3), strict=True):
        pd.testing.assert_frame_equal(one, three, check_exact=True)
