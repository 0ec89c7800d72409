"""Write the tables of docs/speed.md from benchmarks/results/."""

import re

import pandas as pd
from common import HERE

from lpr import study

PAGE = HERE.parent / "docs/speed.md"


def markdown(table):
    def cell(value):
        return "" if pd.isna(value) else f"{value:.3g}" if isinstance(value, float) else str(value)

    rows = [list(table), ["---"] * table.shape[1], *table.itertuples(index=False)]
    return "".join(f"| {' | '.join(map(cell, row))} |\n" for row in rows)


def races(peers):
    """A row for each job, and a column for each network."""
    cells = [
        f"{theirs:g} / {ours:g} = **{ratio:g}×**"
        for ours, theirs, ratio in peers[["lpr s", "peer s", "ratio"]].to_numpy()
    ]
    by_job = peers.assign(race=cells).set_index(["job", "index", "peer"])
    return by_job.pivot_table("race", by_job.index.names, "network", "first", sort=False)


def median_and_slowest(rows):
    slowest = rows.loc[rows.seconds.idxmax()]
    named = f"; {slowest.method} {slowest.seconds:.2g}" if len(rows) > 1 else ""
    return f"{rows.seconds.median():.2g}{named}"


def tables():
    names = "peers", "targets", "stack", "million", "sweep"
    peers, targets, stack, million, sweep = map(study.timings, names)
    is_local = peers["index"].isin(["aa", "eight indices"])
    others = peers[~is_local].drop(columns=["lpr GB at rest", "peer GB at rest"])
    memory = peers.query("network == 'powerlaw 200k' and peer != 'networkx'")
    cells = sweep.groupby(["call", "kind", "input"], sort=False).apply(median_and_slowest)
    by_call = cells.unstack()[["small", "large", "hub"]].loc[sweep.call.unique()]
    gigabytes = ["lpr GB at rest", "lpr GB", "peer GB at rest", "peer GB"]
    return {
        "peers": races(peers[is_local]).reset_index(),
        "walks": others,
        "memory": memory[["job", "index", *gigabytes]],
        "targets": targets.assign(job=targets.job.str.replace("_", " ")),
        "stack": stack,
        "million": million[["method", "auc", "ap", "precision"]].map(
            lambda x: x if isinstance(x, str) else f"{x:.4f}"
        ),
        "sweep": by_call.reset_index(),
    }


def page():
    text = PAGE.read_text()
    for name, table in tables().items():
        text = re.sub(rf"(?<=<!-- {name} -->\n\n)(\|.*\n)*", markdown(table), text)
    return text


if __name__ == "__main__":
    PAGE.write_text(page())
