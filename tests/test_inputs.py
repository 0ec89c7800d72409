"""Each sample file stands for a kind that people bring. It is read rightly, or asked about."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest
from support import REPOSITORY

import lpr
from lpr.cli import main

INPUTS = REPOSITORY / "tests/inputs"


def advice(error):
    """The arguments of the first reading that an error offers."""
    first = re.search(r"(?m)^  (\w+=.*?)  # ", str(error))[1]
    return eval(f"dict({first})")


def read(name, loader=lpr.load, asked=False):
    if not asked:
        return loader(INPUTS / name)
    with pytest.raises(lpr.InputError, match="It begins:\n  line") as question:
        loader(INPUTS / name)
    return loader(INPUTS / name, **advice(question.value))


def pairs(net):
    return {"-".join(map(str, pair)) for pair in net.labelled(*net.links()).tolist()}


NETWORKS = {  # nodes on each side, and links
    "header.csv": (4, 4),
    "spreadsheet.csv": (4, 4),
    "snap_loops_big_ids.txt": (4, 4),
    "lookalike_labels.csv": (4, 4),
    "no_vertex_lines.net": (5, 4),
    "sections.net": (4, 4),
    "one_percent.mtx": (4, 4),
    "out.two_mode": (2, 2, 3),
    "record_id_first.tsv": (6, 5),
    "second_column_named_id.csv": (6, 5),
    "long_user_ids.csv": (3, 3, 5),
    "row_numbers.csv": (34, 78),
    "short_header.csv": (4, 4),
    "header_repeated.tsv": (9, 5),
    "word_pairs.csv": (10, 7),
    "hash_labels.txt": (5, 5),
    "label_column.csv": (4, 3),
    "missing_written_NA.csv": (3, 2),
    "float_ids.csv": (3, 3),
    "nbsp.csv": (3, 3),
    "nan_weight.csv": (3, 3),
    "nan_weight.graphml": (3, 2),
    "incidence_matrix.csv": (5, 4, 9),
    "bare_matrix.txt": (5, 6, 10),
    "matrix_no_row_names.csv": (5, 6),
    "matrix_with_gaps.csv": (4, 3),
    "matrix_800.csv.gz": (800, 2391),
    "adjacency_list.txt": (6, 9),
    "regulators.sif": (12, 9),
    "node_link.json": (3, 2),
    "three_tables.csv.zip": (5, 4),
    "www_namespace.gexf": (3, 2),
    "capital_type.graphml": (3, 2),
    "nested.graphml": (7, 4),
    "out.mixed_spaces": (4, 4),
    "out.deletions": (4, 3),
    "any_number_is_time.csv": (4, 5),
    "amount.csv": (3, 3),
}
ASKED = ("row_numbers.csv", "label_column.csv", "missing_written_NA.csv", "adjacency_list.txt")


@pytest.mark.parametrize("name", NETWORKS)
def test_networks(name):
    net = read(name, asked=name in ASKED)
    sides = (len(net.left), len(net.right)) if net.kind == "two-mode" else (net.n_nodes,)
    assert (*sides, net.n_links) == NETWORKS[name]


@pytest.mark.parametrize(
    ("name", "link"),
    [
        ("record_id_first.tsv", "11-21"),
        ("second_column_named_id.csv", "101-7001"),
        ("short_header.csv", "1-2"),
        ("word_pairs.csv", "head-tail"),
        ("three_tables.csv.zip", "ola-pim"),
        ("www_namespace.gexf", "Ola-Pim"),
        ("out.deletions", "1-4"),
        ("incidence_matrix.csv", "Redcap-Bee beta"),
    ],
)
def test_labels(name, link):
    assert link in pairs(read(name))


@pytest.mark.parametrize(
    ("name", "weights"),
    [
        ("default_weight.graphml", [5, 2]),
        ("value_weights.gml", [8, 3]),
        ("nan_weight.csv", [1, 1, 2]),
        ("nan_weight.graphml", [1, 2]),
        ("out.mixed_spaces", [1, 2, 4, 1]),
    ],
)
def test_weights(name, weights):
    net = read(name)
    assert net.weight(*net.links()).tolist() == weights


def seconds(*dates):
    return [pd.Timestamp(each).timestamp() for each in dates]


EVENTS = {  # nodes, and times
    "events_time_first.tsv": (3, [140, 160, 500, 520]),
    "header_one_short.csv": (6, [3, 8, 15, 21, 40, 44]),
    "header_several_short.csv": (6, [3, 8, 15, 21, 40, 44]),
    "two_mode_shared_ids.csv": (6, [1700000000 + 10 * i for i in range(1, 7)]),
    "out.deletions": (4, [1100000000, 1100000010, 1100000020, 1100000040]),
    "month_day.csv": (3, [1, 2, 3]),
    "two_digit_year.csv": (4, seconds("1965-03-15", "1968-03-20", "1972-04-01", "1975-04-02")),
    "js_dates.csv": (3, seconds("2001-05-14 14:39", "2001-05-14 15:39")),
    "years.csv": (4, [2017, 2017, 2017, 2018, 2019, 2020]),
}


@pytest.mark.parametrize("loader", [lpr.load_events, lpr.load_any])
@pytest.mark.parametrize("name", EVENTS)
def test_events(name, loader):
    events = read(name, loader, asked=name in ("events_time_first.tsv", "month_day.csv"))
    assert (events.n_nodes, events.t.tolist()) == EVENTS[name]


@pytest.mark.parametrize("name", ["any_number_is_time.csv", "amount.csv"])
def test_a_named_amount_is_no_time(name):
    assert isinstance(read(name, lpr.load_any), lpr.Network)
    with pytest.raises(lpr.InputError, match="which column is the time"):
        read(name, lpr.load_events)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: read("space_in_first_name.txt"), "line 1 has 3 cells"),
        (
            lambda: lpr.load(INPUTS / "space_in_first_name.txt", shape="list"),
            "line 1: 'Pim' is one",
        ),
        (
            lambda: lpr.load_any(INPUTS / "events_time_first.tsv", columns=(1, 2, 0)),
            "temporal=True",
        ),
        (lambda: lpr.backtest(INPUTS / "epoch0.csv", "decay"), "1970-01-01 00:00 is far"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(lpr.InputError, match=message):
        call()


def test_the_last_year_is_scored_alone():
    table = lpr.backtest(INPUTS / "years.csv", "decay", horizon=1)
    assert table.set_index("node").partners["a"] == 1


@pytest.mark.parametrize("name", [n for n in NETWORKS if n.endswith(("csv", "tsv", "txt"))])
def test_the_display_accounts_for_every_line(name):
    shown = repr(read(name, asked=name in ASKED))
    total, *parts = map(int, re.findall(r"\d+", re.search(r"\d+ lines: .*", shown)[0]))
    assert total == sum(parts) == len((INPUTS / name).read_bytes().splitlines())
    if "matrix" not in shown and "adjacency" not in shown:
        used = re.findall(r"(\d+) (?:links?\n|repeats? merged|self-loops? dropped)", shown)
        assert sum(map(int, used)) == parts[0]


def test_the_advice_works_through_the_command(tmp_path, capsys):
    rng = np.random.default_rng(0)
    rows = [
        f"{20 * i}\t{1100 + u}\t{1100 + v}\tMED\tADM"
        for i, (u, v) in enumerate(rng.integers(12, size=(60, 2)))
    ]
    (tmp_path / "contacts.tsv").write_text("\n".join(rows))
    command = ["run", "09", "-p", "source", str(tmp_path / "contacts.tsv"), "--out", str(tmp_path)]
    assert main(command) == 1
    flags = capsys.readouterr().err.split("With lpr run, write:\n")[1].splitlines()[0]
    assert main(command + shlex.split(flags)) == 0
    (written,) = tmp_path.glob("data/results/*predictions.csv")
    predictions = pd.read_csv(written)
    assert "seen" in predictions and set(predictions.node) <= set(range(1100, 1112))
