import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import random_events

import lpr

NAN = np.nan


def runs(column="fold", **values):
    """A table of results, from each method's AUC in each fold or repeat."""
    rows = [
        {"method": method, "repeat": 0, column: i, "auc": auc}
        for method, aucs in values.items()
        for i, auc in enumerate(aucs)
    ]
    return pd.DataFrame(rows)


def by_method(*arguments, **options):
    return lpr.compare(*arguments, **options).set_index("method")


def test_folds_get_the_corrected_variance():
    results = lpr.evaluate(lpr.load("karate"), ["ra", "cn"], folds=5, repeats=3)
    gap = results.query("method == 'cn'").auc.to_numpy() - results.query("method == 'ra'").auc
    margin = stats.t.ppf(0.975, 14) * np.sqrt(gap.var() * (1 / 15 + 1 / 4))
    row = by_method(results, "ra").loc["cn"]
    assert (row.low, row.high) == pytest.approx((gap.mean() - margin, gap.mean() + margin))


@pytest.mark.parametrize("negatives", ["all", 50])
def test_one_fixed_split_has_no_interval(negatives):
    net = lpr.load("karate")
    test = lpr.split(net)[0][1]
    table = lpr.compare(lpr.evaluate(net, ["ra", "pa"], test=test, repeats=3, negatives=negatives))
    assert table[["low", "high"]].isna().all(axis=None)
    assert table.difference.tolist() == pytest.approx([0, table.auc[1] - table.auc[0]])


def test_identical_repeats_have_no_interval():
    results = runs("repeat", a=[0.9] * 3, b=[0.3, 0.1 + 0.2, 0.3], c=[0.5, 0.6, 0.8])
    table = by_method(results)
    assert table.loc[["a", "b"], ["low", "high"]].isna().all(axis=None)
    expected = stats.ttest_rel([0.5, 0.6, 0.8], [0.9] * 3).confidence_interval()
    assert (table.low.c, table.high.c) == pytest.approx(expected)
    assert by_method(results, "c").low.a == pytest.approx(-expected.high)


def test_methods_that_tie_on_different_folds_do_have_an_interval():
    table = lpr.compare(runs(a=[0.5, 0.7, 0.6], b=[0.5, 0.7, 0.6]))
    assert (table[["low", "high"]] == 0).all(axis=None)


def test_each_node_of_a_backtest_is_one_observation():
    rows = lpr.backtest(random_events(0, 500), ["decay", "pa"], 3, horizon=20)
    decay, pa = (rows.precision[rows.method == name] for name in ("decay", "pa"))
    expected = [pa.mean(), *stats.ttest_rel(pa, decay).confidence_interval(0.9)]
    for table in (
        rows,
        rows.sample(frac=1, random_state=0),
        rows.assign(node=[node if node % 2 else str(node) for node in rows.node]),
        rows.assign(repeat=rows.groupby("method").cumcount()),
        pd.concat([rows.assign(repeat=0), rows.assign(repeat=1)]),
    ):
        found = by_method(table, "decay", level=0.9).loc["pa", ["precision", "low", "high"]]
        assert found.tolist() == pytest.approx(expected)


def test_auc_comes_before_precision():
    assert lpr.compare(runs(a=[0.5, 0.7]).assign(precision=0.1)).auc[0] == pytest.approx(0.6)


@pytest.mark.parametrize("column", ["network", "dataset", "windows"])
@pytest.mark.parametrize("names", [("y", "x"), (7, 3), (0.5, NAN)])
def test_any_kind_of_value_names_a_setting(column, names):
    parts = runs(a=[0.9, 0.7], b=[0.5, 0.5]), runs(a=[0.1, 0.3], b=[0.6, 0.8])
    named = [part.assign(**{column: name}) for part, name in zip(parts, names, strict=True)]
    table = lpr.compare(pd.concat(named))
    np.testing.assert_array_equal(table[column], np.repeat(names, 2))
    assert table.method.tolist() == ["a", "b", "b", "a"]
    assert table.difference.tolist() == pytest.approx([0, -0.3, 0, -0.5])


def test_a_count_of_negatives_is_no_setting():
    table = lpr.compare(runs(a=[0.9, 0.7], b=[0.5, 0.5]).assign(negatives=[99, 99, 10, 10]))
    assert table.difference.tolist() == pytest.approx([0, -0.3])


def test_a_mean_over_some_folds_is_not_ranked_with_the_others():
    results = runs(none=[NAN] * 3, some=[NAN, 0.8, 0.9], full=[0.1, 0.7, 0.7])
    for given in (results, results.drop(index=3)):
        table = by_method(given)
        assert table.index.tolist() == ["full", "none", "some"]
        assert table.auc.tolist() == pytest.approx([0.5, NAN, NAN], nan_ok=True)
        assert table.difference.tolist() == pytest.approx([0, NAN, 0.15], nan_ok=True)
        assert "['none', 'some']" in table.attrs["incomplete"]


@pytest.mark.parametrize("a", [[NAN, NAN], [0.5, NAN]])
def test_no_mean_no_default_baseline(a):
    table = by_method(runs(a=a, b=[NAN, a[0]]))
    assert table.shape == (2, 4) and table.isna().all(axis=None)


def test_a_fold_that_no_method_has_is_left_out():
    table = lpr.compare(runs(a=[0.9, NAN, 0.7], b=[0.5, NAN, 0.7]))
    assert table.auc.tolist() == pytest.approx([0.8, 0.6]) and not table.attrs


@pytest.mark.parametrize(
    ("results", "options", "message"),
    [
        (runs(a=[0.5]).iloc[:0], {}, "takes the table"),
        (runs(a=[0.5]).drop(columns="repeat"), {}, "takes the table"),
        (pd.concat([runs(a=[0.5])] * 2), {}, "mix several runs"),
        (runs(a=[0.5]), {"metric": "fold"}, "Unknown metric"),
        (runs(a=[0.5]), {"baseline": "b"}, "Unknown baseline"),
        (runs(a=[0.5]), {"level": 95}, "between 0 and 1"),
    ],
)
def test_misuse_is_explained(results, options, message):
    with pytest.raises(lpr.InputError, match=message):
        lpr.compare(results, **options)


def test_random_hold_outs_are_resampled_and_overlap():
    results = lpr.evaluate("karate", ["ra", "cn"], test=0.2, repeats=6)
    gap = results.query("method == 'cn'").auc.to_numpy() - results.query("method == 'ra'").auc
    margin = stats.t.ppf(0.975, 5) * np.sqrt(gap.var() * (1 / 6 + 1 / 4))
    row = lpr.compare(results, "ra").set_index("method").loc["cn"]
    assert (row.low, row.high) == pytest.approx((gap.mean() - margin, gap.mean() + margin))
