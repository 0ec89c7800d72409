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


def tables():
    names = "peers", "targets", "stack", "million", "sweep"
    peers, targets, stack, million, sweep = map(study.timings, names)
    race = [
        f"{theirs:g} / {ours:g} = **{ratio:g}×**"
        for ours, theirs, ratio in peers[["lpr s", "peer s", "ratio"]].to_numpy()
    ]
    by_network = peers.assign(race=race).pivot_table(
        "race", ["job", "peer"], "network", "first", sort=False
    )
    memory = peers.query(
        "network == 'powerlaw 200k' and peer != 'networkx' and job != 'string labels'"
    )
    slowest = sweep.fillna("").sort_values("seconds", ascending=False, kind="stable")
    slowest = slowest.groupby(["call", "input"])
    cells = slowest.apply(
        lambda rows: (
            f"{rows.seconds.median():.2g}"
            + "".join(
                f"; {row.method} {row.seconds:.2g}"
                for row in rows.head(1).itertuples()
                if row.method
            )
        )
    )
    return {
        "peers": by_network.reset_index(),
        "memory": memory[["job", "peer", "lpr GB at rest", "lpr GB", "peer GB at rest", "peer GB"]],
        "targets": targets.assign(job=targets.job.str.replace("_", " ")),
        "stack": stack,
        "million": million[["method", "auc", "ap", "precision"]].map(
            lambda x: x if isinstance(x, str) else f"{x:.4f}"
        ),
        "sweep": cells.unstack().loc[sweep.call.unique(), ["small", "large", "hub"]].reset_index(),
    }


def page():
    text = PAGE.read_text()
    for name, table in tables().items():
        text = re.sub(rf"(?<=<!-- {name} -->\n\n)(\|.*\n)*", markdown(table), text)
    return text


if __name__ == "__main__":
    PAGE.write_text(page())
