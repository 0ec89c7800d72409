"""The package works where it is installed: read-only, or without gensim."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import lpr

FIRST_RESULT = """
import lpr
print(lpr.__file__)
print(len(lpr.evaluate({"club": lpr.load("karate")}, "cn")))
"""


def test_a_read_only_install_with_no_writable_home_gives_a_result(tmp_path):
    package = Path(lpr.__file__).parent
    shutil.copytree(package, tmp_path / "lpr", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "data").mkdir()
    shutil.copy(lpr.paths.ROOT / "data/catalog.csv", tmp_path / "data")
    # Permissions do not stop root, but a file where a folder should be stops everyone.
    for module in list(tmp_path.rglob("*.py")):
        (module.parent / "__pycache__").touch()
    (tmp_path / "home").touch()
    folders = "LPR_", "NUMBA_CACHE", "XDG_", "PYTHONPATH"
    environment = {name: x for name, x in os.environ.items() if not name.startswith(folders)}
    environment["HOME"] = str(tmp_path / "home")
    command = [sys.executable, "-c", FIRST_RESULT]
    printed = subprocess.check_output(command, cwd=tmp_path, env=environment, text=True)
    assert printed.splitlines() == [str(tmp_path / "lpr/__init__.py"), "10"]


def test_without_gensim_node2vec_names_the_package(monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    with pytest.raises(lpr.InputError, match="node2vec needs the gensim package"):
        lpr.evaluate(lpr.load("karate"), "node2vec")
