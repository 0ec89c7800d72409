"""What the notebooks share: their parameters, the printed figures, and where results go."""

import hashlib
import os
import re
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pandas as pd

from lpr.errors import check_choice
from lpr.parallel import run_jobs
from lpr.paths import ROOT, check_writable, replacing

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
LATEX = {letter: "\\" + letter for letter in "&%$#_{}"}
LATEX |= {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}


def output_folder() -> Path:
    """`lpr run` names the folder. Elsewhere it is `runs`, so that no committed file is touched."""
    return Path(os.environ.get("LPR_OUTPUT", "runs"))


def check_output() -> None:
    check_writable(output_folder(), "figures", "data/results")


def source_name(source: Any, where: Any = None) -> str:
    """What a source's results are named after. Files of one name differ in their checksum."""
    path = Path(str(source)).expanduser()
    name = re.sub(r"[^\w-]+", "-", path.stem if path.is_file() else path.name)[:50]
    if not path.is_file():
        return name
    with path.open("rb") as file:
        checksum = hashlib.file_digest(file, "sha256")
    checksum.update(str(where or "").encode())  # one file can hold several networks
    return f"{name}-{checksum.hexdigest()[:8]}"


def names(parameter: Any) -> list[str]:
    """A list of names, from a list or from the "a,b" that a command line gives."""
    listed = parameter if isinstance(parameter, list | tuple) else str(parameter).split(",")
    return [str(name).strip(" []()'\"") for name in listed]


def available(methods: Iterable[str]) -> list[str]:
    """Those of the methods that can run here. It says which it leaves out."""
    methods = list(methods)
    if "node2vec" in methods and find_spec("gensim") is None:
        print("node2vec is left out, since gensim is not installed.")
        methods.remove("node2vec")
    return methods


def reading_options(columns: Any, **others: Any) -> dict[str, Any]:
    """Arguments for a loader, from parameters that a command line may have given as text."""
    if isinstance(columns, str):
        columns = [int(name) if name.isdecimal() else name for name in names(columns)]
    flags = {
        name: flag(others[name]) for name in ("header", "temporal") if others[name] is not None
    }
    if isinstance(nodes := others.get("nodes"), str) and not os.path.exists(nodes) and "," in nodes:
        others["nodes"] = tuple(name or None for name in names(nodes))  # one for each side
    if isinstance(nodes, int | float):  # a file's name, which papermill took for a number
        others["nodes"] = str(nodes)
    if str(others.get("missing")).lower() == "false":
        flags["missing"] = False
    return {"columns": columns} | others | flags


def flag(parameter: Any) -> bool:
    """A yes or no. Plain papermill passes `-p full false` as text, which Python takes for true."""
    word = str(parameter).lower()
    check_choice("answer", word, ("true", "false", "1", "0"))
    return word in ("true", "1")


def for_each(
    job: Callable[[Any], pd.DataFrame],
    items: dict[str, Any],
    column: str,
    n_jobs: int | None = None,
) -> pd.DataFrame:
    """Run a job on each data set through joblib, and stack the tables, named in `column`."""
    tables = run_jobs(job, [(item,) for item in items.values()], n_jobs, f"{column}s")
    stacked = pd.concat(dict(zip(items, tables, strict=True)), names=[column])
    return stacked.reset_index(column).reset_index(drop=True)


def published(name: str) -> pd.DataFrame:
    """Printed results to compare with: the name of a file in data/published/."""
    return pd.read_csv(ROOT / f"data/published/{name}.csv", dtype={"table": str})


def timings(name: str) -> pd.DataFrame:
    """A table that `benchmarks/` wrote. Notebooks time nothing, so that reruns are identical."""
    return pd.read_csv(ROOT / f"benchmarks/results/{name}.csv")


def save_table(table: pd.DataFrame, name: str) -> None:
    write_csv(table, output_folder() / f"data/results/{name}.csv")


def write_csv(table: pd.DataFrame, path: str | Path) -> None:
    """Write a table whole or not at all, with ' before any text that a spreadsheet would run."""

    def as_text(value: Any) -> Any:
        is_formula = isinstance(value, str) and value.lstrip(" ").startswith(FORMULA_STARTS)
        return "'" + value if is_formula else value

    table = table.reset_index() if any(table.index.names) else table.copy()
    for column in table.select_dtypes(exclude=["number", "bool"]):
        table[column] = table[column].map(as_text)
    with replacing(Path(path)) as draft:
        table.rename(columns=as_text).to_csv(
            draft, index=False, float_format="%.10g", lineterminator="\n"
        )


def latex(table: pd.DataFrame, caption: str, formats: dict[str, str] | None = None) -> str:
    """A table of numbers for the booktabs package, with three decimals unless `formats` differ."""

    def text(label: Any) -> str:
        return "".join(LATEX.get(letter, letter) for letter in str(label))

    def line(label: Any, cells: list[str]) -> str:
        return " & ".join([text(label), *cells]) + r" \\"

    def number(name: str, value: float) -> str:
        return "--" if pd.isna(value) else format(value, (formats or {}).get(name, ".3f"))

    head = line(table.index.name or "", list(map(text, table.columns)))
    body = [line(label, [number(*cell) for cell in row.items()]) for label, row in table.iterrows()]
    top = (
        r"\begin{table}",
        rf"\caption{{{text(caption)}}}",
        rf"\begin{{tabular}}{{l{'r' * table.shape[1]}}}",
    )
    return "\n".join(
        [
            *top,
            r"\toprule",
            head,
            r"\midrule",
            *body,
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{table}",
        ]
    )


def save_figure(figure: Any, name: str) -> None:
    with replacing(output_folder() / f"figures/{name}.png") as draft:
        figure.savefig(draft, dpi=130, metadata={"Software": None})


def verdicts(claims: dict[str, pd.Series]) -> pd.DataFrame:
    """Mark each claim from whether it is true on each data set."""

    def verdict(holds: pd.Series) -> tuple[str, str]:
        word = "holds" if holds.all() else "holds in part" if holds.any() else "does not hold"
        fails = ", ".join(map(str, holds.index[~holds.astype(bool)]))
        return (word, fails) if len(holds) else ("not tested on these data", "")

    rows = [(claim, *verdict(holds)) for claim, holds in claims.items()]
    return pd.DataFrame(rows, columns=["claim", "verdict", "fails on"]).set_index("claim")
