"""The named data sets: where they come from, and how their files are fetched and verified."""

import os
import time
import warnings
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any
from urllib.parse import urlsplit

import pandas as pd

from lpr.errors import InputError
from lpr.paths import ROOT

ATTRIBUTES = "attributes"  # the kind of a data set that is a table for nodes=, and no network
COLLECTION = "collection"  # and of one that is many networks
PAUSES = (0, 1, 3)  # seconds before each round of a data set's addresses


@cache
def catalog() -> pd.DataFrame:
    """One row per data set, with its counts, checksum, addresses, terms and credit."""
    return pd.read_csv(ROOT / "data/catalog.csv", index_col="name", dtype=str, na_filter=False)


def cache_folder() -> Path:
    """Nothing in it is needed: whatever is missing is downloaded or computed again."""
    return Path(os.environ.get("LPR_CACHE") or _pooch().os_cache("lpr")).expanduser()


def data_folder() -> Path:
    return Path(os.environ.get("LPR_DATA") or cache_folder()).expanduser()


def fetch(name: str) -> Path:
    """The verified file of a data set, downloaded unless it is already there."""
    pooch, row = _pooch(), catalog().loc[name]
    path = _in_package(row.file) if "/" in row.file else data_folder() / row.file
    if path.exists():
        if row.sha256 and pooch.file_hash(path) != row.sha256:
            raise InputError(
                f"{path} is not the catalogue's {name}: its SHA-256 checksum differs. "
                f"Move it away and run `lpr data {name}`."
            )
        return path
    if not row.urls:
        raise InputError(
            f"{name} cannot be downloaded, since its publisher's site is gone. "
            f"Save your own copy of {row.file} as {path}."
        )
    _download(row, path)
    return path


def _download(row: pd.Series, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise InputError(
            f"Cannot save {row.name} in {path.parent}: {error.strerror}. "
            "Set LPR_DATA to a folder that you can write to."
        ) from None
    failures = {}
    for pause in PAUSES:
        time.sleep(pause)
        for url in row.urls.split():
            try:
                # pooch moves the file into place only when it is whole and its checksum matches.
                _pooch().retrieve(url, row.sha256 or None, path.name, path.parent)
                return
            except (OSError, ValueError) as error:
                why = "other bytes" if type(error) is ValueError else type(error).__name__
                failures[url] = f"{urlsplit(url).netloc}: {why}"
    raise InputError(
        f"Could not download {row.name} in {len(PAUSES)} tries ({'; '.join(failures.values())}). "
        f"Get {row.file} from {' or '.join(failures)} and save it as {path}."
    )


def _pooch() -> Any:
    """pooch, kept quiet: what it printed would be stored in a notebook's first run only."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "IProgress not found")
        import pooch
    pooch.get_logger().setLevel("WARNING")
    return pooch


def _in_package(file: str) -> Path:
    package, _, inside = file.partition("/")
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise InputError(f"This data set comes with the {package} package, which is not installed.")
    return Path(spec.origin).parent / inside
