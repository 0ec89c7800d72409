"""Which method is best across many networks, and whether its lead could be chance."""

import numpy as np
import pandas as pd

from lpr.compute import Floats
from lpr.errors import InputError, check_choice


def rank_methods(results: pd.DataFrame, metric: str = "ap") -> pd.DataFrame:
    """Rank methods across networks.

    On each network the best method has rank 1, and equal ones share their ranks and the win. `p`
    is from Wilcoxon's signed-rank test, with Holm's correction, as Demšar (2006) advises. A method
    with no result on a network is last there, and `attrs["missing"]` counts those.

    Parameters
    ----------
    results : the table from `evaluate` on a dict of networks
    metric : the column to rank by

    Returns
    -------
    DataFrame
        `method`, `mean`, `mean_rank`, `wins`, and `p` against the leader, best first.

    Examples
    --------
    >>> results = lpr.evaluate({name: name for name in ("karate", "les-miserables")}, ["cn", "ra"])
    >>> lpr.rank_methods(results, "auc").round(2)
      method  mean  mean_rank  wins    p
    0     ra  0.81        1.0   2.0  NaN
    1     cn  0.78        2.0   0.0  0.5
    """
    from scipy.stats import wilcoxon

    if not isinstance(results, pd.DataFrame) or not {"network", "method"} <= set(results):
        raise InputError("rank_methods takes what evaluate returns for a dict of networks.")
    check_choice("metric", metric, list(results.select_dtypes("number")))
    if "among" in results and results.among.nunique() > 1:
        raise InputError("These results are among two sets of nodes. Rank each set on its own.")
    by_pair = results.groupby(["network", "method"], sort=False)[metric]
    means = (
        by_pair.mean().where(by_pair.count() == by_pair.size()).unstack()[results.method.unique()]
    )
    means = means.dropna(how="all").round(12)
    if means.empty:
        raise InputError(f"No method has its {metric} on any network.")
    ranks = means.rank(axis=1, ascending=False, na_option="bottom")
    is_best = means.eq(means.max(axis=1), axis=0)
    wins = is_best.div(is_best.sum(axis=1), axis=0).sum()
    table = pd.DataFrame({"mean": means.mean(), "mean_rank": ranks.mean(), "wins": wins})
    table = table.sort_values("mean_rank", kind="stable")
    leads = [(means[table.index[0]] - means[other]).dropna() for other in table.index[1:]]
    table["p"] = [np.nan, *holm(np.array([wilcoxon(d).pvalue if d.any() else 1.0 for d in leads]))]
    table = table.rename_axis("method").reset_index()
    if missing := means.isna().sum().loc[lambda count: count > 0].to_dict():
        table.attrs["missing"] = missing
    return table


def holm(p: Floats) -> Floats:
    """The smallest p times the number of tests, the next times one fewer, and never falling."""
    order, corrected = np.argsort(p), np.empty(len(p))
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(corrected, 1)
