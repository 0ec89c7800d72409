"""Paired differences between methods, with intervals that allow for overlapping folds."""

import numpy as np
import pandas as pd

from lpr.errors import InputError, check_choice, unknown

# Columns that tell one experiment from another. The last two do so only when they hold names.
SETTINGS = ("network", "dataset", "protocol", "windows", "among", "pairs", "negatives")
COUNTS = ("pairs", "negatives")
RUNS = ("repeat", "fold", "node")  # columns that tell one row of a method from another
ROUNDING = 1e-12  # measures that differ by no more are the same
GAPS_NOTE = (
    "Some runs have no {metric} for {methods}. Such a method has no mean, and each difference "
    "covers only the runs that both the method and the baseline have."
)


def compare(
    results: pd.DataFrame,
    baseline: str | None = None,
    metric: str | None = None,
    level: float = 0.95,
) -> pd.DataFrame:
    """Each method's mean, and its difference from the baseline with an interval.

    Folds share most of their training links, so the variance is Nadeau and Bengio's (2003).
    Temporal results have no folds, and their interval covers only the draw of pairs and seeds.
    In a backtest, each node is one observation. There is no interval where nothing was resampled:
    on one fixed split, or where a method and the baseline both gave the same in every run.

    Parameters
    ----------
    results : the table from `backtest`, `evaluate`, `evaluate_snapshots` or `evaluate_stream`
    baseline : a method's label; by default the one with the best mean, chosen in hindsight
    metric : a column; by default "auc", or "precision" where there is none
    level : of the interval

    Returns
    -------
    DataFrame
        `method`, its mean, and the `difference` with its `low` and `high`, best first. A method
        that lacks the metric in some runs has no mean, and `attrs["incomplete"]` says so.

    Examples
    --------
    >>> results = lpr.evaluate("les-miserables", ["ra", "pa"])
    >>> lpr.compare(results, baseline="ra").round(3)
      method    auc  difference    low   high
    0     ra  0.904       0.000  0.000  0.000
    1     pa  0.770      -0.134 -0.163 -0.104
    """
    is_table = isinstance(results, pd.DataFrame) and len(results) and "method" in results
    if not is_table or not {"repeat", "node"} & set(results):
        raise InputError("compare takes the table that backtest or an evaluate function returned.")
    numeric = list(results.select_dtypes("number"))
    settings = [s for s in SETTINGS if s in results and not (s in COUNTS and s in numeric)]
    if metric is None:
        metric = "auc" if "auc" in results else "precision"
    check_choice("metric", metric, [name for name in numeric if name not in (*settings, *RUNS)])
    if not 0 < level < 1:
        raise InputError(f"level must be between 0 and 1, not {level!r}.")
    held_out = results.attrs.get("held_out")  # the share of links, if each repeat drew its own
    if settings:
        groups = results.groupby(settings, sort=False, dropna=False)
        table = groups.apply(lambda group: _compare(group, baseline, metric, level, held_out))
        table = table.reset_index(settings).reset_index(drop=True)
    else:
        table = _compare(results, baseline, metric, level, held_out)
    if incomplete := table.method[table[metric].isna()].unique().tolist():
        table.attrs["incomplete"] = GAPS_NOTE.format(metric=metric, methods=incomplete)
    return table


def _compare(
    results: pd.DataFrame, baseline: str | None, metric: str, level: float, held_out: float | None
) -> pd.DataFrame:
    values = _observations(results, metric)
    means = values.mean(skipna=False).sort_values(ascending=False, kind="stable")
    if baseline is None:
        baseline = means.first_valid_index()
    elif baseline not in values:
        raise unknown("baseline", baseline, values, f"The results have {list(values)}.")
    values = values[means.index]
    base = pd.Series(np.nan, values.index) if baseline is None else values[baseline]
    gaps = values.sub(base, axis=0)
    folds = results.fold.nunique() if "fold" in results else 0
    # With one given split, repeats change only seeds, and say nothing of other test links.
    is_given = folds == 1 and not held_out
    resampled = (_varies(values.where(gaps.notna())) | _varies(gaps)) & (not is_given)
    share = held_out or (1 / folds if folds > 1 else 0)
    gap, margin = gaps.mean(), _margin(gaps, share, level).where(resampled)
    columns = {metric: means, "difference": gap, "low": gap - margin, "high": gap + margin}
    return pd.DataFrame(columns).reset_index()


def _observations(results: pd.DataFrame, metric: str) -> pd.DataFrame:
    """A column per method, and a row per run or node for which any method has a value."""
    runs = [name for name in RUNS if name in results and results[name].notna().any()]
    if not runs or results.duplicated(["method", *runs]).any():
        raise InputError("These results mix several runs. Tell them apart in a 'network' column.")
    if "node" in runs:  # labels of mixed types cannot be sorted
        results = results.assign(node=pd.factorize(results.node)[0])
    values = results.pivot(index=runs, columns="method", values=metric)[results.method.unique()]
    values = values.astype(float).dropna(how="all")
    if "node" in runs:  # a node that was tried under several seeds is still one observation
        return values.groupby("node").mean().mask(values.isna().groupby("node").any())
    return values


def _varies(values: pd.DataFrame) -> pd.Series:
    return values.max() - values.min() > ROUNDING


def _margin(gaps: pd.DataFrame, held_out: float, level: float) -> pd.Series:
    from scipy.special import stdtrit

    test_to_training = held_out / (1 - held_out)
    error = np.sqrt(gaps.var() * (1 / gaps.count() + test_to_training))
    return stdtrit(gaps.count() - 1, (1 + level) / 2) * error
