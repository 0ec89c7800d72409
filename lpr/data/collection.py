"""Many networks at once: the catalogue's 550, a folder, or a list of files."""

import io
import os
import zipfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from lpr.data.catalog import COLLECTION, catalog, fetch
from lpr.data.loading import load
from lpr.data.network import Network
from lpr.data.readers.files import DAMAGED, NOT_DATA
from lpr.errors import InputError

ICON_NETWORKS = 550


def load_collection(source: Any, **options: Any) -> dict[str, Network]:
    """Read many networks.

    Parameters
    ----------
    source : str, path or list
        "icon550", a folder, or a list of files or catalogue names.
    **options
        Passed to `load` for each network.

    Returns
    -------
    dict of str to Network
        A file's name, less its endings, names its network.

    Examples
    --------
    >>> nets = lpr.load_collection(["karate", "les-miserables"])
    >>> {name: net.n_links for name, net in nets.items()}
    {'karate': 78, 'les-miserables': 254}
    """
    if isinstance(source, str) and source in catalog().index[catalog().kind == COLLECTION]:
        return _icon(source, options)
    if isinstance(source, str | os.PathLike):
        if not (folder := Path(source).expanduser()).is_dir():
            raise InputError(f"{source} is neither a folder nor a collection, such as 'icon550'.")
        source = [p for p in sorted(folder.iterdir()) if p.is_file() and not NOT_DATA.match(p.name)]
    listed = list(source) if isinstance(source, Iterable) else []
    if not listed or not all(isinstance(each, str | os.PathLike) for each in listed):
        raise InputError("A collection needs one or more files, or names from the catalogue.")
    paths = list(map(Path, listed))
    # The shortest names that tell them apart.
    ways = [p.name.partition(".")[0] for p in paths], [p.name for p in paths], list(map(str, paths))
    names = next((way for way in ways if len(set(way)) == len(way)), None)
    if names is None:
        raise InputError("A file is listed twice.")
    return {name: load(each, **options) for name, each in zip(names, listed, strict=True)}


def domains(collection: str = "icon550") -> pd.Series:
    """The domain of each of a collection's networks.

    Parameters
    ----------
    collection : str
        Its name in the catalogue. It is downloaded on first use.

    Returns
    -------
    Series
        The domains, indexed by the names that `load_collection` gives.

    Examples
    --------
    >>> sorted(set(lpr.domains("icon550")))
    ['Biological', 'Economic', 'Informational', 'Social', 'Technological', 'Transportation']
    """
    from scipy.io import loadmat

    about = loadmat(io.BytesIO(_members(collection)["networks_info"]), simplify_cells=True)
    return pd.Series(about["domains"], pd.Index(about["networks"], name="network"), name="domain")


def _icon(name: str, options: dict[str, Any]) -> dict[str, Network]:
    from scipy.io import loadmat

    files, nets = _members(name), {}
    for each in domains(name).index:
        matrix = loadmat(io.BytesIO(files[each]), spmatrix=False)["x"]
        nets[each] = replace(load(matrix, **options), name=each)
    # Copies differ in their other files, so the counts stand in for a checksum.
    found = len(nets), sum(net.adjacency.nnz // 2 for net in nets.values())
    if found != (ICON_NETWORKS, int(catalog().links[name])) and not options:
        raise InputError(
            f"{fetch(name)} has {found[0]} networks and {found[1]:,} links, so it is not {name}."
        )
    return nets


def _members(name: str) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(fetch(name)) as archive:
            wanted = [each for each in archive.namelist() if each.endswith(".mat")]
            return {Path(each).stem: archive.read(each) for each in wanted}
    except DAMAGED as error:
        raise InputError(
            f"{fetch(name)} cannot be opened: {error}. Move it away, and try again."
        ) from None
