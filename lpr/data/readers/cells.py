"""Text as rows of cells, each with its line. Only comments and blank lines are left out."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lpr.compute import Bools, Ints
from lpr.data.labels import TEXT
from lpr.data.limits import check_memory, check_size
from lpr.data.readers.scanning import cut
from lpr.errors import InputError

SPACES = " "  # as a separator, any run of spaces and tabs
MARKS = "\t;,|"
PADDING = " \t\v\f\x1c\x1d\x1e\x1f"  # what trimming removes from ASCII
BYTES_PER_CELL = 40


@dataclass(frozen=True, eq=False)
class Rows:
    """Row i is `cells[starts[i]:starts[i] + widths[i]]`. Empty cells at its end do not count."""

    cells: pa.Array
    starts: Ints
    widths: Ints
    lines: Ints
    separator: str = "\t"
    quoted: frozenset[str] = frozenset()  # some of the words that stood in quotation marks
    comments: dict[int, str] = field(default_factory=dict)  # by line
    n_blank: int = 0
    searched: dict[str, Ints] = field(default_factory=dict)  # the places of words among the cells

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, i: int) -> list[str]:
        return self.cells.slice(self.starts[i], self.widths[i]).to_pylist()

    def take(self, rows: Bools | Ints | slice) -> "Rows":
        return replace(
            self, starts=self.starts[rows], widths=self.widths[rows], lines=self.lines[rows]
        )

    def holding(self, word: str) -> Ints:
        """The rows that have this word in some cell, once for each time."""
        if word not in self.searched:
            self.searched[word] = np.array(pc.indices_nonzero(pc.equal(self.cells, word)), np.int64)
        places = self.searched[word].astype(self.starts.dtype)
        rows = np.searchsorted(self.starts, places, "right") - 1
        return rows[rows >= 0]

    def column(self, j: int) -> pd.Series:
        """By line, and empty where a row is too short."""
        return self.at(np.arange(len(self)), np.full(len(self), j))

    def at(self, rows: Ints, columns: Ints) -> pd.Series:
        places = pa.array(self.starts[rows] + columns, mask=columns >= self.widths[rows])
        words = pd.array(self.cells.take(places).fill_null(""), TEXT)
        return pd.Series(words, pd.Index(self.lines[rows], name="line"))


def split_text(text: str, separator: str | None = None) -> Rows:
    n_lines = text.count("\n")
    check_size(n_lines - 1, "links")
    separator = separator or _separator(text)
    n_cells = n_lines + text.count(separator)
    check_memory(BYTES_PER_CELL * n_cells + 3 * len(text), "Reading it", "Split the file.")
    comments, text = _without_comments(text if text.endswith("\n") else text + "\n", separator)
    if '"' in text:
        rows = _split_quoted(text.removesuffix("\n"), separator)
    else:
        marks = " \t\v\f" if separator == SPACES else separator
        if not marks.isascii():
            text, marks = text.replace(separator, "\0"), "\0"
        cells, bounds = cut(text, marks, in_runs=separator == SPACES)
        if not text.isascii() or any(space in text for space in set(PADDING) - set(marks)):
            cells = pc.utf8_trim_whitespace(cells)
        rows = _rows(cells, bounds, np.arange(1, len(bounds), dtype=bounds.dtype))
    return replace(
        rows, separator=separator, comments=comments, n_blank=rows.n_blank - len(comments)
    )


def from_lists(rows: Iterable[list[str]]) -> Rows:
    lists = pa.array(rows, pa.list_(pa.large_string()))
    return _trimmed(lists, np.arange(1, len(lists) + 1))


def _trimmed(lists: pa.Array, lines: Ints) -> Rows:
    return _rows(pc.utf8_trim_whitespace(lists.flatten()), np.array(lists.offsets, np.int64), lines)


def _rows(cells: pa.Array, bounds: Ints, lines: Ints) -> Rows:
    ends = bounds[1:]
    if pc.min(pc.binary_length(cells)).as_py() == 0:  # each row ends at its last filled cell
        filled = np.flatnonzero(np.asarray(pc.not_equal(cells, "")))
        ends = np.r_[0, filled + 1][np.searchsorted(filled, ends)]
    widths = ends - bounds[:-1]
    rows = Rows(cells, bounds[:-1], widths, lines, n_blank=int(np.count_nonzero(widths <= 0)))
    return rows.take(widths > 0) if rows.n_blank else rows


def _split_quoted(text: str, separator: str) -> Rows:
    text = text.replace("\t", " ") if separator == SPACES else text
    reader = csv.reader(io.StringIO(text + "\n\n"), delimiter=separator, skipinitialspace=True)
    ends = [0]

    def rows() -> Iterable[list[str]]:
        for row in reader:
            ends.append(reader.line_num)
            yield row

    try:
        cells = pa.array(rows(), pa.list_(pa.large_string()))
    except csv.Error:
        cells = None
    if cells is None or len(cells[-1]):  # an open quotation has run over the blank last line
        line = 1 + (ends[-1] if cells is None else ends[-2])
        raise InputError(f"line {line}: a quotation mark is not closed.")
    found = _trimmed(cells[:-1], np.array(ends[:-2]) + 1)
    return replace(found, quoted=frozenset(re.findall(r'"([^"\n]*)"', text[:1_000_000])))


def _without_comments(text: str, separator: str) -> tuple[dict[int, str], str]:
    """The comments by line, and the text with those lines empty.

    "# text" is a comment in any file. "#text" may be a label, if other cells follow it. Between
    spaces it is one only if such labels also stand further along a line.
    """
    if "#" not in text and "%" not in text:
        return {}, text
    mark = re.escape(separator)
    pattern = rf"[#%]+(?: .*|[^{mark}\n]*|{mark}*)"
    if separator == SPACES:
        has_tags = re.search(r"(?m)^[^#%\n]+[ \t]#\w", text[:1_000_000])
        pattern = r"%.*|#(?!\w\S*[ \t]).*" if has_tags else r"[#%].*"
    comments: dict[int, str] = {}
    line, seen = 1, 0

    def note(match: re.Match) -> str:
        nonlocal line, seen
        line, seen = line + whole.count("\n", seen + 1, match.start() + 1), match.start()
        comments[line] = match[0].strip()
        return "\n"

    whole = "\n" + text  # a pattern that starts with a character is far quicker to search for
    text = re.sub(rf"\n[ \t]*(?:{pattern})(?![^\n])", note, whole)[1:]
    return comments, re.sub(
        r"[ \t]#[ \t].*", "", text
    ) if separator == SPACES and " # " in text else text


def _separator(text: str) -> str:
    """The mark that gives most lines the same number of cells."""
    lines = re.sub(r'"[^"]*"', "x", text[:1_000_000]).split("\n", 2000)[:2000]
    lines = [
        line.strip(" ") for line in lines if line.strip() and not re.match(r"\s*[#%]+( |$)", line)
    ]

    def share(pattern: str) -> float:
        return sum(bool(re.fullmatch(pattern, line)) for line in lines) / max(len(lines), 1)

    def agreement(mark: str) -> float:
        counts = Counter(line.count(mark) for line in lines if mark in line)
        return max(counts.values()) / len(lines) if counts.total() >= max(len(lines) / 2, 1) else 0

    # Numbers may stand between any mix of spaces and tabs, and "a b 0,5" has a decimal comma.
    is_mixed = share(r"[-+.\d]+(\s+[-+.\d]+)+\s*") >= 0.5 and share(r"\S+(\t\S*)+") < 0.9
    if is_mixed or share(r"[^\s,;|]+ +[^\s,;|]+ +-?\d+,\d+( +\d+)?\s*") >= 0.5:
        return SPACES
    best = max(map(agreement, MARKS))
    # A title or a header may disagree with the rest, so a near tie goes to the earlier mark.
    mark = next(
        m
        for m in MARKS
        if agreement(m) >= best - max(0.1, 1.5 / max(len(lines), 1)) and (agreement(m) or not best)
    )
    if best and mark == "|" and share(r"\S+\|\S+ +\S+\|\S+( .*)?") > 0.9:
        raise InputError(
            "Both | and spaces may separate the columns. Give separator='|' or separator=' '."
        )
    return mark if best else SPACES
