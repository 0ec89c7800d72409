"""OWA weights with a given orness: He et al.'s Eqs. 19-21, by Pyomo and Ipopt or by SciPy."""

import os
import shutil
import sys
from functools import cache
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from lpr.compute import Floats
from lpr.errors import InputError, check_choice, check_count

MODELS = ("mem", "mvm", "csm")  # maximum entropy, minimum variance, chi-square
SMALLEST_WEIGHT = 1e-12  # keeps Ipopt's logarithms and ratios defined


def owa_weights(n: int, orness: float, model: str = "mem", solver: str | None = None) -> Floats:
    """The most even n weights with this orness.

    Parameters
    ----------
    n : how many values are averaged
    orness : from 0, which takes their minimum, to 1, which takes their maximum
    model : what "even" means: "mem" (maximum entropy), "mvm" (least variance) or "csm" (chi-square)
    solver : "ipopt" or "scipy"
        By default it is Ipopt where that is installed. Within 0.005 of either end, where Ipopt can
        fail to converge, SciPy is always used.

    Returns
    -------
    array of float
        The largest value's weight first.

    Examples
    --------
    >>> lpr.owa_weights(3, 0.75, "mvm").round(4)
    array([0.5833, 0.3333, 0.0833])
    """
    check_weights(n, orness, model)
    solver = solver or default_solver()
    check_choice("solver", solver, ("ipopt", "scipy"))
    return _solve(int(n), float(orness), model, solver).copy()


def check_weights(n: int, orness: Any, model: str) -> None:
    check_count("The number of weights", n, 2)
    check_choice("weight model", model, MODELS)
    if not isinstance(orness, Real) or not 0 <= float(orness) <= 1:
        raise InputError(f"orness must be between 0 and 1, not {orness!r}.")
    if model == "csm" and orness in (0, 1):
        raise InputError(f"csm divides by its weights, so its orness cannot be {orness}.")


def ipopt_path() -> str | None:
    """Find Ipopt: beside the interpreter first, since its environment may not be activated.

    Returns
    -------
    str or None
        Its executable, or None if it is not installed.

    Examples
    --------
    >>> solver = "ipopt" if lpr.ipopt_path() else "scipy"
    >>> lpr.owa_weights(3, 0.5, solver=solver).round(2)
    array([0.33, 0.33, 0.33])
    """
    folders = [str(Path(sys.executable).parent), os.environ.get("PATH", "")]
    return shutil.which("ipopt", path=os.pathsep.join(folders))


def default_solver() -> str:
    return "ipopt" if ipopt_path() else "scipy"


def weight_model(n: int, orness: float, model: str) -> Any:
    """The unsolved Pyomo model."""
    import pyomo.environ as pyo

    m = pyo.ConcreteModel(model)
    m.ranks = pyo.RangeSet(n)
    m.w = pyo.Var(m.ranks, bounds=(0 if model == "mvm" else SMALLEST_WEIGHT, 1), initialize=1 / n)
    w = m.w
    m.total = pyo.Constraint(expr=sum(w[i] for i in m.ranks) == 1)
    m.orness = pyo.Constraint(expr=sum((n - i) / (n - 1) * w[i] for i in m.ranks) == orness)
    if model == "mem":
        unevenness = sum(w[i] * pyo.log(w[i]) for i in m.ranks)
    elif model == "mvm":
        # Eq. 20 times n²·10⁴: the same optimum, but Ipopt gets closer to the weights that are 0.
        unevenness = 1e4 * n * sum((w[i] - 1 / n) ** 2 for i in m.ranks)
    else:
        # Ipopt needs a start near the answer, and an objective that stays small near the ends.
        w.set_values(dict(enumerate(_solve(n, orness, "mem", "scipy").clip(1e-6), 1)))
        unevenness = pyo.log(1 + sum(w[i] / w[i + 1] + w[i + 1] / w[i] - 2 for i in range(1, n)))
    m.unevenness = pyo.Objective(expr=unevenness)
    return m


def solve_with_ipopt(model: Any) -> Floats:
    """Solve a Pyomo model whose weights are `w`, and insist that the solve ended at an optimum."""
    import pyomo.environ as pyo

    if not ipopt_path():
        raise InputError("Ipopt is not installed. Get it from conda-forge, or use solver='scipy'.")
    options = {"tol": 1e-10, "bound_relax_factor": 0}
    ipopt = pyo.SolverFactory("ipopt", executable=ipopt_path())
    result = ipopt.solve(model, options=options, load_solutions=False)
    if not pyo.check_optimal_termination(result):
        raise RuntimeError(f"Ipopt found no optimum of {model.name}: {result.solver.message}")
    model.solutions.load_from(result)
    return np.array([weight.value for weight in model.w.values()])


@cache
def _solve(n: int, orness: float, model: str, solver: str) -> Floats:
    if orness < 0.5:  # each model is the same read from either end
        return _solve(n, 1 - orness, model, solver)[::-1]
    if orness == 0.5:
        return np.full(n, 1 / n)
    if n == 2 or orness > 1 - SMALLEST_WEIGHT:  # the constraints leave no choice
        return np.array([orness, 1 - orness] + [0.0] * (n - 2))
    # Nearer to an end than this, the last weights of a long vector are below Ipopt's tolerances.
    if solver == "ipopt" and orness <= 0.995:
        return solve_with_ipopt(weight_model(n, orness, model))
    return {"mem": _geometric, "mvm": _clipped_line, "csm": _chi_square}[model](n, orness)


def orness_of(weights: Floats) -> float:
    return float(np.linspace(1, 0, len(weights)) @ weights)


def _with_orness(shape: Any, orness: float) -> Floats:
    """Search a family of weights, from even at shape(0) to all in the first at shape(1)."""
    from scipy.optimize import brentq

    def weights(steepness: float) -> Floats:
        return shape(steepness) / shape(steepness).sum()

    return weights(brentq(lambda s: orness_of(weights(s)) - orness, 0, 1, xtol=1e-16))


def _geometric(n: int, orness: float) -> Floats:
    return _with_orness(lambda s: (1 - s) ** np.arange(n), orness)


def _clipped_line(n: int, orness: float) -> Floats:
    return _with_orness(lambda s: np.maximum(1 - s * np.arange(n), 0), orness)


def _chi_square(n: int, orness: float) -> Floats:
    """In d = ln(wᵢ/wᵢ₊₁) the objective is Σ(2 cosh d − 2), and the weights need no bounds."""
    from scipy.optimize import minimize
    from scipy.special import softmax

    def weights(d: Floats) -> Floats:
        return softmax(-np.cumsum(np.r_[0, d]))

    def gap(d: Floats) -> float:  # in logarithms, to stay well scaled as orness nears 1
        return float(np.log(np.linspace(0, 1, n) @ weights(d) / (1 - orness)))

    def cost(d: Floats) -> float:
        return np.log1p(np.sum(4 * np.sinh(d / 2) ** 2))  # the same, without cancellation

    first, second = _geometric(n, orness)[:2]
    result = minimize(
        cost,
        np.full(n - 1, np.log(first / second)),
        method="SLSQP",
        jac="3-point",
        bounds=[(0, 50)] * (n - 1),
        constraints={"type": "eq", "fun": gap},
        options={"ftol": 1e-12, "maxiter": 1000},
    )
    if not result.success:
        raise RuntimeError(f"SLSQP found no optimum of csm: {result.message}")
    return weights(result.x)
