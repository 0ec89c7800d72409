"""Paired differences between methods, with intervals that allow for overlapping folds."""

import numpy as np
import pandas as pd

from lpr.errors import InputError, check_choice, unknown

# Columns that tell one experiment from another, when they hold names.
SETTINGS = ("network", "dataset", "protocol", "windows", "pairs", "negatives")


def compare(
    results: pd.DataFrame, baseline: str | None = None, metric: str = "auc", level: float = 0.95
) -> pd.DataFrame:
    """Each method's mean, and its difference from the baseline with an interval, best first.

    Folds share most of their training links, so the variance is Nadeau and Bengio's (2003).
    Temporal results have no folds, and their interval covers only the draw of pairs and seeds.
    With no baseline, the best method is taken, in hindsight.

    >>> results = lpr.evaluate(lpr.load("les-miserables"), ["ra", "pa"])
    >>> compare(results, baseline="ra").round(1)
      method  auc  difference  low  high
    0     ra  0.9         0.0  0.0   0.0
    1     pa  0.8        -0.1 -0.2  -0.1
    """
    if not isinstance(results, pd.DataFrame) or not {"method", "repeat"} <= set(results):
        raise InputError("compare takes the table that one of the evaluate functions returned.")
    check_choice("metric", metric, list(results.select_dtypes("number")))
    if not 0 < level < 1:
        raise InputError(f"level must be between 0 and 1, not {level!r}.")
    settings = [name for name in SETTINGS if name in results.select_dtypes(exclude="number")]
    if not settings:
        return _compare(results, baseline, metric, level)
    groups = results.groupby(settings, sort=False)
    table = groups.apply(lambda group: _compare(group, baseline, metric, level))
    return table.reset_index(settings).reset_index(drop=True)


def _compare(
    results: pd.DataFrame, baseline: str | None, metric: str, level: float
) -> pd.DataFrame:
    from scipy.special import stdtrit

    runs = [name for name in ("repeat", "fold") if name in results]
    if results.duplicated(["method", *runs]).any():
        raise InputError("These results mix several runs. Tell them apart in a 'network' column.")
    values = results.pivot(index=runs, columns="method", values=metric)[results.method.unique()]
    means = values.mean().sort_values(ascending=False, kind="stable")
    if baseline is not None and baseline not in values:
        raise unknown("baseline", baseline, values, f"The results have {list(values)}.")
    gaps = values[means.index].sub(values[means.index[0] if baseline is None else baseline], axis=0)
    folds = results.fold.nunique() if "fold" in runs else 1
    test_to_training = 1 / (folds - 1) if folds > 1 else 0
    error = np.sqrt(gaps.var() * (1 / gaps.count() + test_to_training))
    margin = stdtrit(gaps.count() - 1, (1 + level) / 2) * error
    gap = gaps.mean()
    columns = {metric: means, "difference": gap, "low": gap - margin, "high": gap + margin}
    return pd.DataFrame(columns).reset_index()
