"""The boosted trees that the stack and the forecaster train."""

import pickle
from collections.abc import Sequence
from typing import Any

import numpy as np

from lpr.compute import Bools, Floats
from lpr.parallel import openmp_threads

BINS = 64
# Few features per split, as many of ours say nearly the same. Chosen on development splits.
SETTINGS = {"eta": 0.05, "colsample_bynode": 0.2, "subsample": 0.7, "lambda": 20, "max_bin": BINS}


class Trees:
    """Gradient-boosted trees. `offset` joins the log-odds in training, to undo a biased sample."""

    def __init__(
        self,
        rows: Floats,
        answers: Bools,
        depth: int,
        rounds: int,
        seed: int,
        offset: Any = None,
        settings: dict | None = None,
    ) -> None:
        import xgboost

        task = {"objective": "binary:logistic", "base_score": 0.5, "max_depth": depth, "seed": seed}
        with openmp_threads():
            data = xgboost.QuantileDMatrix(rows, answers, base_margin=offset, max_bin=BINS)
            self.booster = xgboost.train(SETTINGS | task | (settings or {}), data, rounds)

    def log_odds(self, rows: Floats) -> Floats:
        if len(rows) == 0:
            return np.empty(0)
        with openmp_threads():
            return self.booster.inplace_predict(rows, predict_type="margin").astype(float)

    def gains(self) -> Floats:
        """Each column's share of the loss that the trees removed."""
        gain = self.booster.get_score(importance_type="total_gain")
        each = np.array([gain.get(f"f{j}", 0.0) for j in range(self.booster.num_features())])
        return each / max(each.sum(), 1e-300)

    # XGBoost also uses OpenMP to save and load, as when a model is sent to a worker.
    def __getstate__(self) -> bytes:
        with openmp_threads():
            return pickle.dumps(vars(self))

    def __setstate__(self, state: bytes) -> None:
        import xgboost  # noqa: F401  # loads its OpenMP, so that the limit finds it

        with openmp_threads():
            vars(self).update(pickle.loads(state))


def contributions(
    booster: Any, rows: Floats, families: Sequence[str], log_odds: Floats, say: float = 1.0
) -> dict[str, Floats]:
    """XGBoost's SHAP values, summed over each family's columns, and the rest of the log-odds.

    `say` is the trees' weight in those log-odds, where a perceptron has the rest.
    """
    import xgboost

    with openmp_threads():
        shap = say * booster.predict(xgboost.DMatrix(rows), pred_contribs=True)[:, :-1]
    added = {
        f"trees, from {family}": shap[:, np.equal(families, family)].sum(axis=1, dtype=float)
        for family in dict.fromkeys(families)
    }
    rest = "base rate" if say == 1 else "base rate and perceptron"
    return added | {rest: log_odds - sum(added.values())}


def as_rows(columns: dict[Any, Floats]) -> Floats:
    return np.array(list(columns.values()), np.float32).T


def probability(log_odds: Floats) -> Floats:
    """In double precision, since XGBoost's own probabilities would tie at 1."""
    return 1 / (1 + np.exp(-log_odds))
