"""Which columns of a list hold the two nodes, the weight and the time.

A column takes a role if its name says so, if the format fixes it, or if nothing else could.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from numbers import Integral
from typing import Any

from lpr.data.readers.names import named_ends, role_of
from lpr.data.readers.options import Options
from lpr.data.readers.table import QUOTE_IT, Table
from lpr.data.readers.values import CLOCK, DATE, GAPS, TRUTHS, is_number
from lpr.errors import InputError, unknown

EPOCH = re.compile(r"([6-9]\d{8}|[12]\d{9})(\d{3}){0,3}(\.\d*)?")  # 1989 on, in seconds or finer
CONSIDERED = 6  # columns that could hold nodes


@dataclass(frozen=True)
class Columns:
    """Positions in the table. A time can stand in several, such as a date and a time of day."""

    u: int
    v: int
    weight: int | None = None
    time: tuple[int, ...] = ()
    where: int | None = None


class Evidence:
    """What the names and a sample of the cells say of each column."""

    def __init__(self, table: Table, options: Options) -> None:
        self.table, self.options, self.header = table, options, table.header or []
        self.words = [[word for word in column if word not in GAPS] for column in table.sample.T]
        self.roles = [role_of(name) for name in self.header] + [None] * (
            table.width - len(self.header)
        )
        self.dates, self.clocks = self.where_all(DATE.match), self.where_all(CLOCK.fullmatch)
        self.numeric = self.where_all(is_number)

    def where_all(self, test: Callable[[str], Any]) -> list[int]:
        """The columns whose cells pass a test, but for a stray one, which is refused later."""
        some = [words[:: len(words) // 50 + 1] for words in self.words]
        return [
            j for j, words in enumerate(some) if sum(map(bool, map(test, words))) > 0.6 * len(words)
        ]

    def overlap(self, a: int, b: int) -> float:
        first, second = set(self.words[a]), set(self.words[b])
        return len(first & second) / max(len(first | second), 1)

    def is_distinct(self, j: int) -> bool:
        return len(set(self.words[j])) == len(self.table.sample) and self.table.column(j).is_unique

    def ask(
        self, doubt: str, ends: list[tuple[int, int]], others: dict[str, str] | None = None
    ) -> InputError:
        """With each likely pair of nodes, and the time or weight that would go with it."""
        readings, temporal = {}, self.options.temporal
        for pair in list(dict.fromkeys(ends))[:4]:
            rest = [j for j in range(self.table.width) if j not in pair]
            times = self.named_times(rest) or [
                j for j in rest if j in self.numeric and not self.roles[j]
            ]
            weights = [j for j in rest if self.roles[j] == "weight"]
            nodes = "the nodes are like {} and {}".format(
                *(repr(self.table.sample[0, j]) for j in pair)
            )
            for time in times[:1] if temporal is not False else ():
                also = ", temporal=True" * (temporal is None)
                readings[self.table.columns(*pair, time) + also] = (
                    f"{nodes}, at times like {self.table.sample[0, time]!r}"
                )
            if not temporal:
                also = ", temporal=False" * (temporal is None)
                readings[self.table.columns(*pair, *weights[:1]) + also] = nodes
        readings |= {} if temporal else others or {}
        return self.table.question(
            doubt,
            readings
            or {self.table.columns(*ends[0], self.table.width): "once there is a column of times"},
        )

    def named_times(self, among: list[int]) -> list[int]:
        """By name, or else by holding dates, or else by the name of a period such as a year."""
        ways = (
            [self.roles[j] == "time" and j not in self.clocks for j in among],
            [j in self.dates for j in among],
            [self.roles[j] == "period" for j in among],
        )
        return next(
            (
                [j for j, is_time in zip(among, way, strict=True) if is_time]
                for way in ways
                if any(way)
            ),
            [],
        )


def choose_columns(table: Table, options: Options) -> Columns:
    if table.width < 2:
        raise InputError("A link needs two columns, and there is only one. Is it separator=?")
    evidence = Evidence(table, options)
    u, v, *third = _ends(evidence) if options.columns is None else _given(table, options)
    rest = [j for j in range(table.width) if j not in (u, v)]
    where = _where(evidence, u, v, rest)
    rest = [j for j in rest if j != where]
    if options.columns is not None:
        time = _given_time(evidence, u, v, *third) if third else ()
        return Columns(u, v, None if time or not third else third[0], time, where)
    time = () if options.temporal is False else _time(evidence, u, v, rest)
    weights = [j for j in rest if evidence.roles[j] == "weight"]
    if (
        not table.header
        and rest[:1] == [2]
        and 2 in evidence.numeric
        and not _is_epoch(evidence, 2)
    ):
        weights = [2]  # as nearly every program writes it
    return Columns(u, v, None if time else next(iter(weights), None), time, where)


def _ends(evidence: Evidence) -> tuple[int, int]:
    table, roles, header = evidence.table, evidence.roles, evidence.header
    if header and len(header) < table.widths.min():
        # The header's names may belong to the first columns, or the first may be row names.
        extra = range(len(header), table.width)
        if not set(extra) <= set(evidence.numeric) or (len(extra) == 1 and evidence.is_distinct(0)):
            doubt = f"The header is shorter than the rows. {QUOTE_IT}"
            raise evidence.ask(doubt, [(0, 1), (1, 2)])
    if table.width == 2 and not (roles[0] == "v" and roles[1] == "u"):
        return 0, 1
    named = named_ends(header)
    if named:
        (u, v), others = named[0], [pair for pair in named[1:] if set(pair) != set(named[0])]
        before = [j for j in range(min(u, v)) if roles[j] is None and j not in evidence.numeric]
        if u > v and (before or others):  # a "source" after the nodes may say who reported the link
            raise evidence.ask(
                "Is the column of sources a node?", [*others, *((j, v) for j in before), (u, v)]
            )
        if roles[u] == "u" or not others or (u, v) == (0, 1):
            return u, v
        raise evidence.ask("Several pairs of columns may hold the nodes.", named)
    return _unnamed_ends(evidence)


def _unnamed_ends(evidence: Evidence) -> tuple[int, int]:
    """The first two columns that could hold nodes, unless there is a sign that others do."""
    table, words = evidence.table, evidence.words
    fractions = evidence.where_all(
        lambda word: is_number(word) and bool(re.search(r"[.,]\d*[1-9]", word))
    )
    possible = [
        j
        for j, role in enumerate(evidence.roles)
        if (
            role in (None, "u", "v")
            or (role == "row" and not evidence.is_distinct(j))
            or (role == "truth" and j < 2)
        )
        and words[j]
        and j not in evidence.dates + evidence.clocks + fractions
    ][:CONSIDERED]
    if len(possible) < 2:
        raise evidence.ask("Cannot tell which columns hold the nodes.", [(0, 1), (1, 2)])
    a, b, *others = possible
    others = [j for j in others if len(set(words[j])) > 1 or len(table) < 3]
    if not others:
        return a, b
    also: dict[str, str] = {}
    c, own = others[0], evidence.overlap(a, b)
    pairs = sorted(
        combinations([a, b, *others], 2), key=lambda pair: -len({*words[pair[0]], *words[pair[1]]})
    )
    # A column with hardly any different values is a rating or a type, if the first two agree.
    is_varied = {j: len(set(words[j])) > min(12, len(words[j]) // 3) for j in possible}
    pairs = [pair for pair in pairs if not own or any(is_varied[j] or j in (a, b) for j in pair)]
    rivals = [pair for pair in pairs if evidence.overlap(*pair) > max(0.2, 2 * own)]
    is_text = [j not in evidence.numeric for j in (a, b, c)]
    if evidence.is_distinct(a) and (
        (len(table) > 4 and not is_text[0]) or (not own and len(table) > 2)
    ):
        rivals.append((b, c))  # the first may number the records
    if _is_epoch(evidence, a) and not _is_epoch(evidence, b):
        rivals.append((b, c))
    if not own and is_varied[c] and (is_text[2] or (evidence.header and not is_text[1])):
        rivals += [(b, c), (a, c)]
    if not evidence.header and len(table) > 4 and evidence.is_distinct(a) and own > 0.3:
        also = {"shape='adjacency list'": "each row is a node and its neighbours"}
        rivals += [(b, c)] * (evidence.overlap(a, c) > 0.3)
    if rivals:
        raise evidence.ask("Cannot tell which columns hold the nodes.", [*rivals[:2], (a, b)], also)
    return a, b


def _time(evidence: Evidence, u: int, v: int, rest: list[int]) -> tuple[int, ...]:
    times, temporal = evidence.named_times(rest), evidence.options.temporal
    periods = {evidence.header[j].casefold(): j for j in times if evidence.roles[j] == "period"}
    if {"year", "month"} <= set(periods):
        return tuple(periods[name] for name in ("year", "month", "day") if name in periods)
    if not evidence.header:
        times = times or [j for j in rest if _is_epoch(evidence, j)]
        if temporal and not times and len(rest) == 1 and rest[0] in evidence.numeric:
            times = rest
    if len(times) == 1 or not (times or temporal):
        return _with_clock(evidence, times[0]) if times else ()
    table, also = evidence.table, ", temporal=True" * (temporal is None)
    times = [periods["month"]] if "month" in periods else times  # days alone would run in circles
    likely = times or [j for j in rest if j in evidence.numeric] or [table.width]
    readings = {
        (table.columns(u, v, j) if j < table.width else f"columns=({u}, {v}, {j})")
        + also: f"times are like {table.sample[0, j]!r}"
        if j < table.width
        else "once there is a column of times"
        for j in likely[:4]
    }
    readings |= {"temporal=False": "there are no times"} if temporal is None else {}
    raise table.question("Cannot tell which column is the time, if any is.", readings)


def _given_time(evidence: Evidence, u: int, v: int, j: int) -> tuple[int, ...]:
    """The third of the given columns, if it is the time and not the weight."""
    temporal, role = evidence.options.temporal, evidence.roles[j]
    if temporal is None:
        temporal = bool(evidence.named_times([j])) or (not role and _is_epoch(evidence, j))
        if not temporal and role not in ("weight", "amount") and (u, v, j) != (0, 1, 2):
            given = evidence.table.columns(u, v, j)
            readings = {f"{given}, temporal=True": "times", f"{given}, temporal=False": "weights"}
            raise evidence.table.question(
                "The third column given may hold times or weights.", readings
            )
    return _with_clock(evidence, j) if temporal else ()


def _with_clock(evidence: Evidence, j: int) -> tuple[int, ...]:
    return (j, j + 1) if j in evidence.dates and j + 1 in evidence.clocks else (j,)


def _is_epoch(evidence: Evidence, j: int) -> bool:
    """Are these seconds since 1970, all within a few decades?"""
    words = evidence.words[j]
    if not words or not all(map(EPOCH.fullmatch, words)):
        return False
    return max(map(float, words)) < 2.5 * min(map(float, words))


def _where(evidence: Evidence, u: int, v: int, rest: list[int]) -> int | None:
    """The column that tells links from non-links. Whether one does is for the user to say."""
    table, options = evidence.table, evidence.options
    if options.where is not None:
        return position(table, options.where)
    for j in rest if options.columns is None else ():
        is_binary = set(evidence.words[j]) <= {"0", "1", "0.0", "1.0", *TRUTHS}
        if evidence.roles[j] == "truth" and is_binary and table.column(j).nunique() > 1:
            time = () if options.temporal is False else _time(evidence, u, v, rest)
            readings = {
                f"where={table.name(j)!r}": "they are non-links",
                table.columns(u, v, *time[:1]): "all rows are links",
            }
            raise table.question(f"Some rows have a 0 under {table.name(j)!r}.", readings)
    return None


def _given(table: Table, options: Options) -> list[int]:
    given, sizes = options.columns, (3,) if options.temporal else (2, 3)
    if isinstance(given, str) or not isinstance(given, Sequence) or len(given) not in sizes:
        form = "(u, v, time)" if options.temporal else "(u, v) or (u, v, weight)"
        raise InputError(f"columns must be {form}, by name or position, not {given!r}.")
    found = [position(table, each) for each in given]
    if len(set(found)) < len(found):
        raise InputError(f"columns={given!r} names one column twice.")
    return found


def position(table: Table, column: Any) -> int:
    names = [name.casefold() for name in table.header or []]
    if isinstance(column, str) and column.strip().casefold() in names:
        return names.index(column.strip().casefold())
    if (
        isinstance(column, Integral)
        and not isinstance(column, bool)
        and -table.width <= int(column) < table.width
    ):
        return int(column) % table.width
    raise unknown(
        "column",
        column,
        table.header or [],
        f"There are {table.header or list(range(table.width))}.",
    )
