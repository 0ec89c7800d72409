"""Names for the docstrings' examples, and the rule that nothing skips where all data is present."""

import os

import numpy as np
import pandas as pd
import pytest

import lpr
from lpr.data.catalog import data_folder
from lpr.data.network import from_links
from lpr.indices.pairs import Pairs


@pytest.fixture(autouse=True)
def _example_names(doctest_namespace):
    if not doctest_namespace:
        leaders = Pairs(lpr.load("karate"), np.array([0]), np.array([33]))
        papers = from_links(
            pd.RangeIndex(5), *np.array([[0, 1, 0, 4, 4], [1, 2, 3, 3, 2]]), kind="directed"
        )

        def citing(u, v):
            return Pairs(papers, np.array([u]), np.array([v]))

        doctest_namespace.update(lpr=lpr, np=np, leaders=leaders, citing=citing)


@pytest.fixture(autouse=True)
def _own_cache(tmp_path_factory, monkeypatch):
    """No test reads the user's cached results. The data stay where they are."""
    monkeypatch.setenv("LPR_DATA", str(data_folder()))
    monkeypatch.setenv("LPR_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))


def pytest_runtest_setup(item):
    """The one example that needs a download skips without it, as tests do."""
    is_absent = not (data_folder() / "icon550.zip").exists()
    if item.name == "lpr.data.collection.domains" and is_absent:
        pytest.skip("icon550 is absent: run `lpr data`")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("LPR_NO_SKIPS"):
        report.outcome = "failed"
    return report
