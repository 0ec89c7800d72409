"""The boosted trees that the stack and the forecaster train."""

import json
import pickle
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from lpr.compute import Bools, Floats, Ints, kernel
from lpr.parallel import each_in_threads, openmp_threads

BINS = 64
ROWS, BLOCK = 4096, 128  # that are predicted together, and that go down a tree together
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
            saved = json.loads(self.booster.save_raw("json"))
        self.levels = _in_levels(saved["learner"]["gradient_booster"]["model"]["trees"], depth)

    def log_odds(self, rows: Floats) -> Floats:
        """What XGBoost's own prediction gives, several times as fast."""
        columns, out = np.ascontiguousarray(rows.T, np.float32), np.empty(len(rows))
        _descend(columns, *self.levels, out)
        return out

    def gains(self) -> Floats:
        """Each column's share of the loss that the trees removed."""
        with openmp_threads():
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


def _in_levels(trees: list[dict], depth: int) -> tuple[Ints, Floats]:
    """Complete trees, with node i above 2i and 2i + 1: its feature, and its cut or value."""
    shape = len(trees), 2 ** (depth + 1)
    features, values = np.zeros(shape, np.uint32), np.zeros(shape, np.float32)
    for tree, feature, value in zip(trees, features, values, strict=True):
        children = np.c_[tree["left_children"], tree["right_children"]]
        children = np.where(children < 0, np.arange(len(children))[:, None], children)  # leaves
        levels = [np.array([0])]
        for _ in range(depth):
            levels.append(children[levels[-1]].ravel())
        nodes = np.concatenate(levels)
        feature[1:] = np.array(tree["split_indices"])[nodes]
        value[1:] = np.array(tree["split_conditions"])[nodes]
    return features, values


@kernel
def _descend(columns: Floats, features: Ints, values: Floats, out: Floats) -> None:
    """With no branch to wait for, the processor takes several rows down a level at once."""
    block = np.zeros((len(columns), BLOCK), np.float32)
    node, total = np.empty(BLOCK, np.uint32), np.empty(BLOCK, np.float32)
    for start in range(0, len(out), BLOCK):
        size = min(BLOCK, len(out) - start)
        for j in range(len(columns)):
            for i in range(size):
                block[j, i] = columns[j, np.uint64(start + i)]
        total[:] = 0
        for t in range(len(features)):
            feature, value = features[t], values[t]
            root = block[feature[1]]
            for i in range(BLOCK):
                node[i] = 2 + (root[i] >= value[1])
            for _ in range(int(np.log2(len(value))) - 2):
                for i in range(BLOCK):
                    at = node[i]
                    node[i] = at + at + np.uint32(block[feature[at], i] >= value[at])
            for i in range(BLOCK):
                total[i] += value[node[i]]
        out[start : start + size] = total[:size]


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


def by_blocks(predict: Callable[[Floats], Floats], columns: dict[Any, Floats]) -> Floats:
    """`predict` of their rows, a few at a time so that they stay in the processor's cache."""

    def one(start: int) -> Floats:
        return predict(
            as_rows({name: each[start : start + ROWS] for name, each in columns.items()})
        )

    starts = range(0, len(next(iter(columns.values()))), ROWS)
    return np.concatenate([np.empty(0), *each_in_threads(one, starts)])


def probability(log_odds: Floats) -> Floats:
    """In double precision, since XGBoost's own probabilities would tie at 1."""
    return 1 / (1 + np.exp(-log_odds))
