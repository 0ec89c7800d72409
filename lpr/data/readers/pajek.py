"""Pajek's .net and .paj files. networkx's reader loses *Edgeslist and needs every vertex line."""

import math
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from lpr.data.labels import TEXT
from lpr.data.limits import check_size
from lpr.data.readers.attributes import features
from lpr.data.readers.listing import LEFT, RIGHT, Listing
from lpr.errors import InputError

LINK_SECTIONS = ("*arcs", "*edges", "*arcslist", "*edgeslist", "*matrix")
OTHER_OBJECTS = ("*partition", "*vector", "*permutation", "*cluster", "*hierarchy")
PER_VERTEX = r"(?im)^\*(partition|vector)\b(.*)\n+\*vertices.*\n([^*]*)"
VERTEX = re.compile(r'\s*\S+\s+(?:"([^"]*)"|(\S+))')


def read_pajek(lines: list[str], with_attributes: bool) -> Listing:
    n: int | None = None
    labels: dict[int, str] = {}
    u, v, weights = array("q"), array("q"), array("d")
    one_way, n_left, row = array("b"), 0, 0
    for number, section, line in _network_lines(lines):
        words = line.split()
        try:
            if words[0].lower() == "*vertices":
                n, n_left = _vertex_counts(words, n)
            elif words[0].startswith("*"):
                row = 0
            elif n is None:
                raise InputError("A Pajek file begins with *Vertices.")
            elif section == "*vertices":
                match = VERTEX.match(line)
                labels[_position(words[0], n)] = (match and (match[1] or match[2])) or words[0]
            else:
                row += 1
                for source, target, weight in _links(section, words, n, n_left, row):
                    u.append(source)
                    v.append(target)
                    weights.append(weight)
                    one_way.append(not section.startswith("*edges"))
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
    if n is None:
        raise InputError("There is no *Vertices line.")
    links = pd.Index(np.arange(1, n + 1)), np.array(u), np.array(v), np.array(weights)
    listing = Listing("graph", *links, one_way=np.array(one_way, bool))
    if n_left:
        sides = np.repeat([LEFT, RIGHT], [n_left, n - n_left])
        listing = replace(listing, sides=sides, two_mode_because="its *Vertices line says so")
    listing = with_labels(listing, labels)
    if with_attributes and (columns := _partitions_and_vectors(lines, n)):
        table = features(pd.DataFrame(columns), listing.nodes)
        return replace(listing, attributes=None if table.empty else table)
    return listing


def with_labels(listing: Listing, labels: dict[int, str]) -> Listing:
    """Label nodes that are numbered from 1. Those of a side that share a label get their number."""
    if not labels:
        return listing
    n = len(listing.nodes)
    words = [labels.get(i, str(i + 1)) for i in range(n)]
    sides = [LEFT] * n if listing.sides is None else listing.sides.tolist()
    uses = Counter(zip(sides, words, strict=True))
    shared = [i for i in range(n) if uses[sides[i], words[i]] > 1]
    for i in shared:
        while (sides[i], words[i]) in uses:
            words[i] += f" #{i + 1}"
    listing = replace(listing, nodes=pd.Index(words, dtype=TEXT), from_text=True)
    note = f"{len(shared)} nodes share a label with another, so their numbers are added, as in "
    return listing.noting(note + repr(words[shared[0]])) if shared else listing


def _partitions_and_vectors(lines: list[str], n: int) -> dict[str, pd.Series]:
    """Those of a project file that have a value for each node. A partition is a category."""
    text = "\n".join(line.strip() for line in lines if not line.lstrip().startswith("%"))
    columns: dict[str, pd.Series] = {}
    for what, name, body in re.findall(PER_VERTEX, text):
        values = pd.Series(body.split())
        numbers = pd.to_numeric(values, errors="coerce")
        if len(values) == n and np.isfinite(numbers).all():
            name = name.strip(' \t"') or what.lower()
            name += f" {len(columns) + 1}" if name in columns else ""
            columns[name] = values if what.lower() == "partition" else numbers
    return columns


def _network_lines(lines: Iterable[str]) -> Iterator[tuple[int, str, str]]:
    """(number, section, line), without comments or a project file's partitions and vectors."""
    section, in_network = "", True
    for number, line in enumerate(lines, 1):
        line = line.strip()
        if line.startswith("*"):
            section = line.split()[0].lower()
            if section in (*OTHER_OBJECTS, "*network"):
                in_network = section == "*network"
            elif in_network and section not in (*LINK_SECTIONS, "*vertices"):
                raise InputError(f"line {number}: Unknown Pajek section {section!r}.")
        if line and not line.startswith("%") and in_network and section != "*network":
            yield number, section, line


def _vertex_counts(words: list[str], earlier: int | None) -> tuple[int, int]:
    """The number of nodes, and of left ones if it is a two-mode network."""
    if earlier is not None:
        raise InputError("A second network begins here. Save the one to read in a file of its own.")
    if len(words) < 2 or not re.fullmatch("[0-9]{1,30}", words[1]):
        raise InputError("*Vertices must be followed by their number.")
    check_size(n := int(words[1]), "nodes")
    n_left = int(words[2]) if len(words) > 2 and re.fullmatch("[0-9]{1,30}", words[2]) else 0
    if n_left and n_left >= n:
        raise InputError(f"The first side cannot have {n_left} of {n} vertices.")
    return n, n_left


def _links(
    section: str, words: list[str], n: int, n_left: int, row: int
) -> list[tuple[int, int, float]]:
    if section == "*matrix":  # of a two-mode network, it is left by right
        if len(words) != n - n_left or row > (n_left or n):
            raise InputError(f"A *Matrix has {n_left or n} rows of {n - n_left} numbers.")
        return [(row - 1, j, w) for j, w in enumerate(map(_weight, words), n_left) if w != 0]
    source = _position(words[0], n)
    if section.endswith("list"):
        return [(source, _position(word, n), 1.0) for word in words[1:]]
    if len(words) < 2:
        raise InputError("A link needs two nodes.")
    has_weight = len(words) > 2 and words[2][0] in "+-.0123456789"  # else a drawing option
    return [(source, _position(words[1], n), _weight(words[2]) if has_weight else 1.0)]


def _position(word: str, n: int) -> int:
    if not (word.isdecimal() and len(word) < 30 and 1 <= int(word) <= n):
        raise InputError(f"{word!r} is not a vertex number from 1 to {n}.")
    return int(word) - 1


def _weight(word: str) -> float:
    try:
        if math.isfinite(weight := float(word.replace(",", "."))):
            return weight
    except ValueError:
        pass
    raise InputError(f"The weight {word!r} is not a number.")
