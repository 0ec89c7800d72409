import json
import sys

import nbformat
import pytest

from lpr.cli import main

CELLS = [
    "word = 'a'\nfail = ''",
    "import sys, lpr, pandas as pd\nfrom lpr import study\nprint(sys.executable)",
    "study.save_table(pd.DataFrame({'word': [word]}), 'words')",
    "if fail: lpr.load(fail)",
]


@pytest.fixture
def notebook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in CELLS])
    book.cells[0].metadata.tags = ["parameters"]
    book.metadata.kernelspec = {"name": "python3", "display_name": "Python", "language": "python"}
    nbformat.write(book, "tiny.ipynb")
    return "tiny.ipynb"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_rerun_is_identical_and_ignores_the_users_kernel(notebook, tmp_path, monkeypatch, capsys):
    kernel = tmp_path / "jupyter/kernels/python3/kernel.json"
    kernel.parent.mkdir(parents=True)
    kernel.write_text(json.dumps({"argv": ["false"], "display_name": "x", "language": "python"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    assert main(["run", notebook]) == 0
    first = contents(tmp_path / "runs")
    assert sys.executable in (tmp_path / "runs/notebooks/tiny.ipynb").read_text()
    assert str(tmp_path / "runs") in capsys.readouterr().out
    assert main(["run", notebook]) == 0
    assert contents(tmp_path / "runs") == first


def test_a_failure_names_the_cell_and_damages_nothing(notebook, tmp_path, capsys):
    assert main(["run", notebook, "-p", "word", "first"]) == 0
    assert (tmp_path / "runs/data/results/words.csv").read_text() == "word\nfirst\n"
    before = contents(tmp_path)
    assert main(["run", notebook, "-p", "word", "second", "-p", "fail", "karat"]) == 1
    error = capsys.readouterr().err
    assert "tiny.ipynb failed in cell [5]" in error and "Did you mean 'karate'" in error
    assert "Traceback" not in error
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "04", "-p", "repeat", "2"], "Did you mean 'repeats'"),
        (["run", "owa_ensemble"], "Did you mean 'owa_ensembles'"),
        (["run", "--bundled", "--in-place"], "would overwrite"),
        (["data", "usairr"], "Did you mean 'usair'"),
    ],
)
def test_mistakes_stop_the_command(arguments, message, capsys):
    assert main(arguments) == 1
    assert message in capsys.readouterr().err
