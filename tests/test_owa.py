import numpy as np
import pandas as pd
import pytest
from dense import dense_indices
from support import all_pairs, random_graph, real

import lpr
from lpr import study
from lpr.predictors import weights
from lpr.predictors.registry import NAMED


@pytest.mark.parametrize("model", weights.MODELS)
@pytest.mark.parametrize("n", [2, 3, 9, 15, 19, 50])
def test_weights_have_their_orness_by_either_route(model, n):
    for orness in (1e-7, 0.005, 0.3, 0.5, 0.50028, 0.7, 0.972, 0.978, 0.999):
        w = lpr.owa_weights(n, orness, model)
        assert (w.sum(), np.linspace(1, 0, n) @ w) == pytest.approx((1, orness), abs=1e-8)
        assert w.min() >= 0
        np.testing.assert_allclose(w, lpr.owa_weights(n, orness, model, "scipy"), atol=1e-5)


def test_known_weights():
    line = 1 / 9 + 6 * (2 * 0.6 - 1) / 90 * (5 - np.arange(1, 10))  # Fullér and Majlender's
    np.testing.assert_allclose(lpr.owa_weights(9, 0.6, "mvm"), line, atol=1e-8)
    np.testing.assert_allclose(lpr.owa_weights(3, 5 / 7, "mem"), [4 / 7, 2 / 7, 1 / 7], atol=1e-8)
    assert lpr.owa_weights(3, 1, "mem").tolist() == [1, 0, 0]
    assert lpr.owa_weights(3, 0, "mvm").tolist() == [0, 0, 1]


def test_without_ipopt_scipy_takes_over(monkeypatch):
    expected = lpr.owa_weights(7, 0.81, "csm")
    monkeypatch.setattr(weights, "ipopt_path", lambda: None)
    assert weights.default_solver() == "scipy"
    np.testing.assert_allclose(lpr.owa_weights(7, 0.81, "csm"), expected, atol=1e-5)


def test_a_failed_solve_gives_no_weights():
    with pytest.raises((RuntimeError, lpr.InputError), match=r"no optimum|not installed"):
        weights.solve_with_ipopt(weights.weight_model(5, 1.5, "mvm"))


@pytest.mark.parametrize(
    "arguments", [(9, 1.2), (9, np.nan), (9, "0.7"), (1, 0.5), (9, 1, "csm"), (9, 0.7, "men")]
)
def test_impossible_weights_are_refused(arguments):
    with pytest.raises(lpr.InputError):
        lpr.owa_weights(*arguments)


@pytest.mark.parametrize("shares", [True, False])
def test_owa_equals_its_dense_formula(shares):
    graph = random_graph(1)
    scores = lpr.score(graph, all_pairs(graph), {"owa": lpr.OWA(0.8, "csm", shares=shares)})
    dense, factor = dense_indices(graph), {"ra": 2, "aa": np.log(2)}
    values = [dense[i][scores.u, scores.v] * factor.get(i, 1) / (len(graph) - 2) for i in lpr.NINE]
    values = np.sort(values, axis=0)[::-1]
    values /= np.maximum(values.sum(axis=0), 1e-300) if shares else 1
    np.testing.assert_allclose(scores.owa, lpr.owa_weights(9, 0.8, "csm") @ values)


def test_the_papers_tables_are_reproduced():
    printed = study.published("owa").query("method != 'am'")
    methods = {
        row.Index: row.method
        if row.method in lpr.NINE
        else lpr.OWA(row.orness, row.weights, NAMED[row.method].indices)
        for row in printed.itertuples()
    }
    runs = [
        lpr.evaluate(real(name), {i: methods[i] for i in rows.index}, protocol="paper")
        for name, rows in printed.groupby("network")
    ]
    counts = ["n1", "n2", "n3"]
    ours = pd.concat(runs).groupby("method")[[*counts, "auc"]].mean()
    ours.loc[printed.network == "b97", counts] *= 2  # its file lists each link twice
    gaps = (ours - printed[list(ours)]).abs()
    count_gaps = gaps[counts].max(axis=1).dropna()
    assert len(count_gaps) == 296
    assert (count_gaps <= 1).sum() >= 294
    assert gaps.auc.max() <= 0.005
