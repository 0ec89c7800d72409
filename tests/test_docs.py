"""The docs' examples run, their links lead somewhere, and their figures are the measured ones."""

import inspect
import os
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
    tags = [tag for cell in cells for tag in cell.metadata.get("tags", [])]
    assert tags in (["parameters", "recipe"], ["parameters", "recipe", "recipe"])
    assert not [out for cell in cells for out in cell.outputs if out.get("name") == "stderr"]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.name)
def test_each_recipe_runs_alone_and_the_readme_lists_it(path, tmp_path):
    cells = nbformat.read(path, 4).cells
    recipes = [cell.source for cell in cells if "recipe" in cell.metadata.get("tags", [])]
    assert recipes and f"(notebooks/{path.name})" in README.split("## Recipes")[1].split("##")[0]
    alone = {"PYTHONPATH": str(REPOSITORY), "LPR_DATA": str(tmp_path), "MPLBACKEND": "agg"}
    for recipe in recipes:
        subprocess.run(
            [sys.executable, "-c", recipe], cwd=tmp_path, env=os.environ | alone, check=True
        )


@pytest.mark.parametrize("name", [name for name in lpr.__all__ if name.islower()])
def test_every_public_function_has_its_parameters_result_and_a_real_example(name):
    function = getattr(lpr, name)
    text, _, example = inspect.getdoc(function).partition("Examples\n---")
    listed = text.partition("Parameters\n---")[2]
    assert [each for each in inspect.signature(function).parameters if each not in listed] == []
    assert "Returns\n---" in text and ">>> " in example and "..." not in example


def test_every_public_name_is_in_the_api_page():
    page = (REPOSITORY / "docs/api.md").read_text()
    assert [name for name in lpr.__all__ if name not in page] == []


def test_the_speed_page_shows_the_benchmarks_results():
    check = "import report; assert report.page() == report.PAGE.read_text()"
    subprocess.run([sys.executable, "-c", check], cwd=REPOSITORY / "benchmarks", check=True)
    peers = study.timings("peers")
    headlines = re.findall(r"\| (\S+) \| ([\d.]+)× \|", README)
    measured = {(row.peer.lower(), f"{row.ratio:.1f}") for row in peers.itertuples()}
    assert headlines and {(peer.lower(), ratio) for peer, ratio in headlines} <= measured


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
    lead = result("07_lead", "network").ratio
    assert f"{np.exp(np.log(lead[ratio.index]).mean()):.2f} times" in README
    assert lead.index[lead < 1].tolist() == ["wsdp98", "b97", "yeast"]


def test_what_we_say_of_the_forecaster():
    ap = result("08_snapshots", ["pairs", "method", "dataset"]).ap["all"]["forecaster"]
    best = study.published("pwaf").query("metric == 'ap'").groupby("dataset").value.max()
    assert ap.index[ap < best[ap.index]].tolist() == ["radoslaw"]
    stream = result("08_stream", ["source", "method", "dataset"]).sort_index()
    published = stream.loc["published"].groupby("dataset").max()
    default, as_published = (
        stream.loc["ours", m] for m in ("forecaster", "forecaster, random only")
    )
    assert (default > published).all(axis=None) and (as_published < published).to_numpy().sum() == 3
    for row in pd.concat([published, default, as_published]).to_numpy():
        assert " | ".join(f"{value:.4f}" for value in row) in README


def test_what_we_say_of_direction_and_sides():
    hits = result("11_directed", ["method", "network"])["hits@100"]
    for value in *hits["stack, links only"], *hits["best published, with words"]:
        assert f"{value:.3f}" in README
    recall = result("11_gowalla", ["source", "method"])["recall@20"]
    assert f"{recall['ours', 'stack']:.3f} against {recall['published'].max():.3f}" in README
    ap = result("11_two_mode", ["network", "method"]).difference.unstack()
    assert (ap["stack"] > 0).all() and (ap.drop(columns="stack") <= 0).all(axis=None)


def test_what_we_say_of_many_networks():
    ranks = result("10_by_domain", ["among", "measure", "domain"])
    assert len(ranks) == 2 * 2 * 6 and (ranks["stack"] < ranks["its rank"]).all()
    assert f"{len(result('10_ranks', 'method'))} methods" in README
    printed = (REPOSITORY / "notebooks/10_many_networks.ipynb").read_text()
    wins, losses = re.search(r"member on (\d+) networks, and loses on (\d+)", printed).groups()
    assert f"wins {wins} and loses {losses}" in README
