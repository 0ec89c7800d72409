"""The `lpr` command: run the notebooks, or fetch the data."""

import argparse
import sys
from pathlib import Path
from typing import Any

from lpr.agreement import report
from lpr.data.catalog import ATTRIBUTES, COLLECTION, catalog, data_folder, fetch
from lpr.data.collection import load_collection
from lpr.data.loading import load_any
from lpr.errors import InputError, check_choice
from lpr.paths import IS_CHECKOUT, ROOT


def main(arguments: list[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        return options.command(options)
    except InputError as error:
        return _fail(error)
    except KeyboardInterrupt:
        return _fail("Interrupted. Results already there are as they were.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="lpr", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    run = commands.add_parser("run", help="run notebooks")
    run.add_argument("notebooks", nargs="*", help="a number such as 04, or a name; default: all")
    run.add_argument(
        "-p", nargs=2, action="append", default=[], metavar=("NAME", "VALUE"), help="a parameter"
    )
    run.add_argument("--bundled", action="store_true", help="use networks that need no download")
    place = run.add_mutually_exclusive_group()
    place.add_argument("--out", type=Path, default=Path("runs"), help="default: runs")
    place.add_argument("--in-place", action="store_true", help="refresh the committed results")
    run.set_defaults(command=_run)

    data = commands.add_parser("data", help="download and verify data sets")
    data.add_argument("names", nargs="*", help="default: all that the notebooks use")
    data.set_defaults(command=_data)
    return parser


def _run(options: argparse.Namespace) -> int:
    from lpr.runner import NotebookError, find_notebooks, run

    notebooks = find_notebooks(options.notebooks)
    if options.in_place and not IS_CHECKOUT:
        raise InputError("--in-place needs a clone of the repository. Use --out.")
    if options.in_place and options.bundled:
        raise InputError("--in-place would overwrite the papers' results with --bundled ones.")
    out = ROOT if options.in_place else options.out
    sources = {path.resolve().parent for path in notebooks}
    if not options.in_place and (out / "notebooks").resolve() in sources:
        raise InputError(f"--out {out} would overwrite the notebooks. Choose another folder.")
    try:
        written = run(notebooks, dict(options.p), out, options.bundled)
    except NotebookError as error:
        return _fail(error)
    if len(notebooks) == 1:
        print(*written, sep="\n")
    print(f"The results are in {out.resolve()}: see notebooks/, figures/ and data/results/.")
    if options.in_place:
        print(report(written))
    return 0


def _data(options: argparse.Namespace) -> int:
    table = catalog()
    for name in options.names:
        check_choice("data set", name, list(table.index))
    status = 0
    for name in options.names or table.index[(table.sha256 != "") | (table.kind == COLLECTION)]:
        try:
            if table.kind[name] == ATTRIBUTES:
                print(f"{name}: attributes for nodes=, in {fetch(name).name}")
            elif table.kind[name] == COLLECTION:
                print(f"{name}: {len(load_collection(name))} networks")
            else:
                print(repr(load_any(name)).splitlines()[0])
        except InputError as error:
            status = _fail(error)
    print(f"The data folder is {data_folder()}.")
    return status


def _fail(reason: Any) -> int:
    print(f"lpr: {reason}", file=sys.stderr)
    return 1
