"""A random network, written in a random way, comes back as itself or is asked about."""

import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import lpr
from lpr.data.space import KINDS

SYLLABLES = ["ka", "lo", "mi", "ren", "tu", "vas", "zo", "ë"]
HEADERS = {
    "one-mode": [("source", "target"), ("From", "To"), ("gene1", "gene2"), ("boss", "clerk")],
    "two-mode": [("user", "item"), ("Host", "Virus"), ("left", "right"), ("maker", "thing")],
}


def pick(rng, options):
    return options[rng.integers(len(options))]


def labels(rng, n, separator):
    style = pick(rng, ["count", "count from 1", "scattered", "long", "coded", "words", "names"])
    if style in ("words", "names"):
        space = " " if style == "names" and separator != " " else ""
        found = {
            "".join(rng.choice(SYLLABLES, 2)) + space + "".join(rng.choice(SYLLABLES, 3))
            for _ in range(3 * n)
        }
        return list(rng.permutation(sorted(found))[:n])
    numbers = {
        "count": np.arange(n),
        "count from 1": np.arange(n) + 1,
        "long": 10**9 + rng.choice(10**8, n, False),
    }.get(style, rng.choice(10**4, n, False))
    return [f"{'G' * (style == 'coded')}{each}" for each in numbers]


def random_links(rng, kind, separator):
    """Both sides' labels, and a matrix of small whole weights in which every node has a link."""
    n = int(rng.integers(6, 40))
    m = int(rng.integers(4, 40)) if kind == "two-mode" else n
    matrix = (rng.random((n, m)) < rng.uniform(0.05, 0.3)) * 1
    matrix[np.arange(max(n, m)) % n, (np.arange(max(n, m)) + 1) % m] = 1
    matrix *= rng.integers(1, pick(rng, [2, 6]), (n, m))
    if kind != "two-mode":
        np.fill_diagonal(matrix, 0)
    if kind == "undirected":
        matrix = np.maximum(matrix, matrix.T)
    rows = labels(rng, n, separator)
    return rows, labels(rng, m, separator) if kind == "two-mode" else rows, matrix


def as_list(rng, kind, left, right, matrix, is_clean):
    u, v = np.nonzero(np.triu(matrix) if kind == "undirected" else matrix)
    order = rng.permutation(len(u)) if rng.random() < 0.5 else np.arange(len(u))
    headers = HEADERS["two-mode" if kind == "two-mode" else "one-mode"]
    first, second = pick(rng, headers[:2] if is_clean else headers)
    columns = {first: [left[i] for i in u[order]], second: [right[j] for j in v[order]]}
    before = {
        "id": np.arange(len(u)),
        "record": 5000 + rng.permutation(3 * len(u))[: len(u)],
        "seen on": [f"2024-03-{day:02}" for day in rng.integers(1, 29, len(u))],
    }
    after = {
        "weight": matrix[u, v][order],
        "p": rng.random(len(u)).round(3),
        "method": rng.choice(["screen", "pulldown"], len(u)),
        "timestamp": 1_700_000_000 + rng.integers(10**6, size=len(u)),
    }
    if not is_clean and rng.random() < 0.4:
        name = pick(rng, list(before))
        columns = {name.replace(" ", "_"): before[name]} | columns
    columns |= {name: values for name, values in after.items() if rng.random() < 0.3}
    return [list(columns)] * (rng.random() < 0.7) + [
        list(row) for row in zip(*columns.values(), strict=True)
    ]


def written(rng, kind, is_clean):
    """The rows of a file, its separator, and the links that it holds."""
    separator = pick(rng, ",;\t ")
    left, right, matrix = random_links(rng, kind, separator)
    shape = pick(
        rng,
        ["list", "list", "list", "named matrix", "bare matrix", "adjacency list"][
            : 5 if is_clean else 6
        ],
    )
    if shape == "list":
        rows = as_list(rng, kind, left, right, matrix, is_clean)
    elif shape == "named matrix":
        corner = [pick(rng, ["", "id", "name"])] if separator != " " else []
        rows = [corner + right] + [[name, *row] for name, row in zip(left, matrix, strict=True)]
    elif shape == "bare matrix":
        rows, left, right = matrix.tolist(), range(len(left)), range(len(right))
    else:
        rows = [
            [name, *(right[j] for j in np.flatnonzero(row))]
            for name, row in zip(left, matrix, strict=True)
        ]
    return rows, separator, {(str(left[i]), str(right[j])) for i, j in np.argwhere(matrix)}


def links_of(net):
    found = {tuple(map(str, pair)) for pair in net.labelled(*net.links()).tolist()}
    return found | {pair[::-1] for pair in found} if net.kind == "undirected" else found


def outcome(seed, kind, is_clean, folder):
    rng = np.random.default_rng([seed, KINDS.index(kind), is_clean])
    rows, separator, links = written(rng, kind, is_clean)
    lines = [separator.join(map(str, row)) for row in rows]
    if not is_clean:
        lines = [*pick(rng, [[], ["# exported today"], ["Contacts", ""]]), *lines]
    encoding = pick(rng, ["utf-8", "utf-8-sig", "utf-16"])
    (folder / "x.txt").write_text(pick(rng, ["\n", "\r\n"]).join(lines), encoding, newline="")
    return "read" if links_of(settled(folder / "x.txt", kind, links)) == links else lines


def settled(path, kind, links, depth=0, **options):
    """The network, if need be by the one of the offered readings that a user would choose."""
    try:
        return lpr.load(path, kind=kind, **options)
    except lpr.InputError as error:
        settled.questions += depth == 0
        for reading in re.findall(r"(?m)^  (\w+=.*?)  # ", str(error)) if depth < 3 else ():
            try:
                net = settled(path, kind, links, depth + 1, **options | eval(f"dict({reading})"))
            except lpr.InputError:
                continue
            if links_of(net) == links:
                return net
        raise


@pytest.mark.parametrize("is_clean", [True, False])
@pytest.mark.parametrize("kind", KINDS)
def test_a_file_gives_its_network_or_a_question_that_leads_to_it(kind, is_clean, tmp_path):
    settled.questions = 0
    for seed in range(150):
        assert outcome(seed, kind, is_clean, tmp_path) == "read", seed
    assert settled.questions <= (6 if is_clean else 50)


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("suffix", ["xlsx", "parquet", "frame"])
def test_a_workbook_or_a_frame_follows_the_same_rule(seed, suffix, tmp_path):
    rng, kind = np.random.default_rng(seed), KINDS[seed % 3]
    left, right, matrix = random_links(rng, kind, ",")
    links = {(left[i], right[j]) for i, j in np.argwhere(matrix)}
    table = pd.DataFrame(matrix, left, right)
    if seed % 2:
        rows = as_list(rng, kind, left, right, matrix, is_clean=True)
        table = (
            pd.DataFrame(rows[1:], columns=rows[0])
            if rows[0][0] not in left
            else pd.DataFrame(rows)
        )
    source = tmp_path / f"x.{suffix}"
    if suffix == "xlsx":
        table.to_excel(source, index=not seed % 2, header=isinstance(table.columns[0], str))
    elif suffix == "parquet":
        table.to_parquet(source)
    settled.questions = 0
    assert links_of(settled(table if suffix == "frame" else source, kind, links)) == links
    assert seed % 2 or settled.questions == 0


def test_pairs_in_memory():
    graph = nx.les_miserables_graph()
    for source in list(graph.edges), graph.edges, np.array(graph.edges), iter(graph.edges):
        assert links_of(lpr.load(source)) == links_of(lpr.load(graph))
    assert lpr.load(list(graph.edges(data="weight"))).weights.sum() == 2 * graph.size("weight")
    assert links_of(lpr.load([(0, 1), (1, 0)], kind="directed")) == {("0", "1"), ("1", "0")}
