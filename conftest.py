"""Names for the docstrings' examples, and the rule that nothing skips where all data is present."""

import os

import numpy as np
import pytest

import lpr
from lpr.indices.pairs import Pairs


@pytest.fixture(autouse=True)
def _example_names(doctest_namespace):
    if not doctest_namespace:
        leaders = Pairs(lpr.load("karate"), np.array([0]), np.array([33]))
        doctest_namespace.update(lpr=lpr, np=np, leaders=leaders)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("LPR_NO_SKIPS"):
        report.outcome = "failed"
    return report
