"""The docs' examples run, their links lead somewhere, and their figures are the measured ones."""

import re
import subprocess
import sys

import nbformat
import numpy as np
import pandas as pd
import pytest
from support import REPOSITORY

import lpr
from lpr import study

PAGES = [
    REPOSITORY / "README.md",
    REPOSITORY / "data/README.md",
    *sorted(REPOSITORY.glob("docs/*.md")),
]
NOTEBOOKS = sorted(REPOSITORY.glob("notebooks/*.ipynb"))
README = PAGES[0].read_text()


def result(name, index):
    return pd.read_csv(REPOSITORY / f"data/results/{name}.csv", index_col=index)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if "```python" in p.read_text()], ids=lambda p: p.name
)
def test_examples_run_and_print_what_is_shown(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {}
    for code in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL):
        exec(code, names)
    assert capsys.readouterr().out in page.read_text()


@pytest.mark.parametrize("path", PAGES + NOTEBOOKS, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", path.read_text()):
        assert (path.parent / target).exists(), target


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.name)
def test_committed_notebooks_ran_cleanly_with_their_defaults(path):
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    assert [tag for cell in cells for tag in cell.metadata.get("tags", [])] == ["parameters"]
    assert not [out for cell in cells for out in cell.outputs if out.get("name") == "stderr"]


def test_every_public_name_is_in_the_api_page():
    page = (REPOSITORY / "docs/api.md").read_text()
    assert [name for name in lpr.__all__ if name not in page] == []


def test_the_speed_page_shows_the_benchmarks_results():
    check = "import report; assert report.page() == report.PAGE.read_text()"
    subprocess.run([sys.executable, "-c", check], cwd=REPOSITORY / "benchmarks", check=True)
    peers = study.timings("peers").query("network == 'powerlaw 200k' and peer != 'networkx'")
    for job in "random pairs", "exact AUC", "top 10":
        assert f"{peers.set_index('job').ratio[job]:.0f}×" in README


def test_what_we_say_of_owa():
    owa = result("04_held_out", ["method", "network"]).loc["owa9"]
    assert owa.index[owa.low > 0].tolist() == ["wsdp98"]
    assert owa.index[owa.high < 0].tolist() == ["c96", "b97"]


def test_what_we_say_of_pwaf():
    table = result("06_table_4_4", "method").loc[
        ["pwaf-rfc", "pwaf-lda", "pwaf-xgb", "lgq", "ra-rfc"]
    ]
    metrics = ["aupr", "f1", "ap", "balanced_accuracy", "auc"]
    distance = np.abs(
        table[metrics].to_numpy() - table[[f"printed {m}" for m in metrics]].to_numpy()
    )
    assert (
        distance.size == 150 and np.median(distance) <= 0.015 and np.mean(distance <= 0.05) >= 0.9
    )
    assert f"median distance of {np.median(distance):.3f}" in README
    without = result("06_ablation", ["method", "dataset"]).loc["no pwaf"]
    assert without.difference.drop("mit").min() > -0.01
    assert without.difference["mit"] > -0.02 and without.high["mit"] > 0


def test_what_we_say_of_the_stack():
    auc = result("07_comparison", ["method", "network"]).auc
    seal = study.published("seal").query("method == 'seal'").set_index("network").auc
    ratio = ((1 - auc["stack"]) / (1 - seal)).dropna()
    assert len(ratio) == 8 and (ratio < 1).all()
    assert f"{np.exp(np.log(ratio).mean()):.2f} of SEAL's" in README


def test_what_we_say_of_the_forecaster():
    ap = result("08_snapshots", ["pairs", "method", "dataset"]).ap["all"]["forecaster"]
    best = study.published("pwaf").query("metric == 'ap'").groupby("dataset").value.max()
    assert ap.index[ap < best[ap.index]].tolist() == ["radoslaw"]
    stream = result("08_stream", "method")[["random", "historical", "inductive"]]
    assert (stream.loc["forecaster"] > stream.loc["tpnet"]).all()
    for method in "forecaster", "tpnet", "pint":
        assert " | ".join(f"{value:.4f}" for value in stream.loc[method]) in README
