"""A small neural network. It is smooth where trees go in steps, and so complements them.

scikit-learn's takes no offset, which we need to undo a biased sample.
"""

import numpy as np

from lpr.compute import Bools, Floats, kernel
from lpr.parallel import one_blas_thread
from lpr.predictors.models import probability

UNITS, BATCH, RATE = 64, 512, 0.006
FEWEST_STEPS, MOST_STEPS, PASSES = 1000, 5000, 6
DECAY = 1500  # of the weights, over all steps


class Perceptron:
    """One hidden layer beside a linear term, on features whose long tails are drawn in."""

    def __init__(self, rows: Floats, answers: Bools, seed: int, offset: Floats) -> None:
        rng = np.random.default_rng(seed)
        some = rows[rng.permutation(len(rows))[:20_000]]
        knees = [0.3 * np.median(size[size > 0]) if size.any() else 1 for size in np.abs(some).T]
        self.knee = np.maximum(knees, 1e-20).astype(np.float32)
        usual = self._drawn_in(some)
        self.mean, self.scale = usual.mean(axis=0), 1 / (usual.std(axis=0) + np.float32(1e-3))
        with one_blas_thread():
            self.weights = _train(self._inputs(rows), answers, offset.astype(np.float32), rng)

    def log_odds(self, rows: Floats) -> Floats:
        out = np.empty(len(rows))
        _forward(self._inputs(rows), *self.weights, out)
        return out

    def _drawn_in(self, rows: Floats) -> Floats:
        return np.copysign(np.log(1 + np.abs(rows) / self.knee), rows)

    def _inputs(self, rows: Floats) -> Floats:
        standardised = (self._drawn_in(rows) - self.mean) * self.scale
        return np.ascontiguousarray(standardised.clip(-10, 10))


def _train(inputs: Floats, answers: Bools, offset: Floats, rng: np.random.Generator) -> tuple:
    """AdamW on the logistic loss, with a rate that falls to 0 over the second half."""
    width = inputs.shape[1]
    steps = int(np.clip(PASSES * len(inputs) // BATCH, FEWEST_STEPS, MOST_STEPS))
    start = rng.normal(0, width**-0.5, (width, UNITS)), rng.normal(0, 0.02, UNITS)
    weights = tuple(
        np.array(each, np.float32) for each in (*start, np.zeros(width), np.zeros(UNITS), [-1])
    )
    inner, outer, linear, inner_bias, bias = weights
    decays = [DECAY / steps * FEWEST_STEPS / steps] * 3 + [0, 0]
    means, squares = [0 * each for each in weights], [0 * each for each in weights]
    for step in range(1, steps + 1):
        batch = rng.integers(len(inputs), size=BATCH)
        x = inputs[batch]
        hidden = np.maximum(x @ inner + inner_bias, 0)
        log_odds = hidden @ outer + x @ linear + bias + offset[batch]
        error = (probability(log_odds.clip(-30, 30)) - answers[batch]) / BATCH
        back = error[:, None] * outer * (hidden > 0)
        gradients: tuple = x.T @ back, hidden.T @ error, x.T @ error, back.sum(axis=0), error.sum()
        rate = RATE * min(1, 2 * (1 - step / (steps + 1)))
        for w, g, mean, square, decay in zip(
            weights, gradients, means, squares, decays, strict=True
        ):
            mean += 0.1 * (g - mean)
            square += 0.01 * (g * g - square)
            w -= rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + decay * w)
            w[np.abs(w) < 1e-12] = 0  # a dead unit's weights would turn subnormal, which is slow
    return weights


@kernel
def _forward(
    inputs: Floats,
    inner: Floats,
    outer: Floats,
    linear: Floats,
    inner_bias: Floats,
    bias: Floats,
    out: Floats,
) -> None:
    """Not by BLAS, whose rounding depends on a row's place in its batch."""
    hidden = np.empty_like(inner_bias)
    for i in range(len(inputs)):
        total = np.float64(bias[0])
        for unit in range(len(hidden)):
            hidden[unit] = inner_bias[unit]
        for j in range(len(linear)):
            x, row = inputs[i, j], inner[j]
            total += x * linear[j]
            for unit in range(len(hidden)):
                hidden[unit] += x * row[unit]
        for unit in range(len(hidden)):
            total += max(hidden[unit], 0) * outer[unit]
        out[i] = total
