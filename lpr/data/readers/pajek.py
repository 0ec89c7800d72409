"""Pajek's .net and .paj files. networkx's reader loses *Edgeslist and needs every vertex line."""

import math
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from lpr.data.labels import labels_from_text
from lpr.data.limits import check_size
from lpr.data.network import Network
from lpr.data.readers.building import listed_network
from lpr.data.readers.objects import TWO_MODE
from lpr.errors import InputError

LINK_SECTIONS = ("*arcs", "*edges", "*arcslist", "*edgeslist", "*matrix")
OTHER_OBJECTS = ("*partition", "*vector", "*permutation", "*cluster", "*hierarchy")
VERTEX = re.compile(r'\s*\S+\s+(?:"([^"]*)"|(\S+))')


def read_pajek(lines: Iterable[str]) -> Network:
    n: int | None = None
    labels: dict[int, str] = {}
    u, v, weights = array("q"), array("q"), array("d")
    directed = row = 0
    for number, section, line in _network_lines(lines):
        words = line.split()
        try:
            if words[0].lower() == "*vertices":
                n = _vertex_count(words, n)
            elif words[0].startswith("*"):
                row = 0
            elif n is None:
                raise InputError("A Pajek file begins with *Vertices.")
            elif section == "*vertices":
                match = VERTEX.match(line)
                labels[_position(words[0], n)] = (match and (match[1] or match[2])) or words[0]
            else:
                row += 1
                for source, target, weight in _links(section, words, n, row):
                    u.append(source)
                    v.append(target)
                    weights.append(weight)
                    directed += not section.startswith("*edges")
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
    if n is None:
        raise InputError("There is no *Vertices line.")
    nodes, notes = numbered_labels(labels, n)
    return listed_network(nodes, np.array(u), np.array(v), np.array(weights), directed, notes)


def numbered_labels(labels: dict[int, str], n: int) -> tuple[pd.Index, tuple[str, ...]]:
    """Labels for nodes numbered from 1, and a note if any had to be told apart by number."""
    if not labels:
        return pd.Index(np.arange(1, n + 1)), ()
    words = [labels.get(i, str(i + 1)) for i in range(n)]
    uses = Counter(words)
    shared = [i for i, word in enumerate(words) if uses[word] > 1]
    for i in shared:
        while words[i] in uses:
            words[i] += f" #{i + 1}"
    note = f"{len(shared)} nodes share a label with another, so their numbers are added, as in "
    return labels_from_text(words), (note + repr(words[shared[0]]),) if shared else ()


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


def _vertex_count(words: list[str], earlier: int | None) -> int:
    if earlier is not None:
        raise InputError("A second network begins here. Save the one to read in a file of its own.")
    if len(words) < 2 or not re.fullmatch("[0-9]{1,30}", words[1]):
        raise InputError("*Vertices must be followed by their number.")
    if len(words) > 2 and re.fullmatch("0*[1-9][0-9]*", words[2]):
        raise InputError(TWO_MODE)
    check_size(int(words[1]), "nodes")
    return int(words[1])


def _links(section: str, words: list[str], n: int, row: int) -> list[tuple[int, int, float]]:
    if section == "*matrix":
        if len(words) != n or row > n:
            raise InputError(f"A *Matrix has {n} rows of {n} numbers.")
        return [(row - 1, j, w) for j, w in enumerate(map(_weight, words)) if w != 0]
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
