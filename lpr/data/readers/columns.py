"""Which columns of a list hold the two nodes, the weight and the time.

A column takes a role if its name says so, if the format fixes it, or if nothing else could.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from numbers import Integral
from typing import Any

from lpr.data.readers.clues import MOST_READINGS, Clues
from lpr.data.readers.names import named_ends
from lpr.data.readers.options import Options
from lpr.data.readers.table import QUOTE_IT, Table
from lpr.data.readers.values import TRUTHS, is_number
from lpr.errors import InputError, unknown

CONSIDERED = 6  # columns that could hold nodes


@dataclass(frozen=True)
class Columns:
    """Positions in the table. A time can stand in several, such as a date and a time of day."""

    u: int
    v: int
    weight: int | None = None
    time: tuple[int, ...] = ()
    where: int | None = None


def choose_columns(table: Table, options: Options) -> Columns:
    if table.width < 2:
        raise InputError("A link needs two columns, and there is only one. Is it separator=?")
    clues = Clues(table, options)
    u, v, *third = _ends(clues) if options.columns is None else _given(table, options)
    rest = [j for j in range(table.width) if j not in (u, v)]
    where = _where(clues, u, v, rest)
    rest = [j for j in rest if j != where]
    if options.columns is not None:
        time = _given_time(clues, u, v, *third) if third else ()
        return Columns(u, v, None if time or not third else third[0], time, where)
    time = () if options.temporal is False else _time(clues, u, v, rest)
    weights = [j for j in rest if clues.roles[j] == "weight"]
    is_third_next = not table.header and rest[:1] == [2]
    if is_third_next and 2 in clues.numeric and not clues.is_epoch(2):
        weights = [2]  # as nearly every program writes it
    return Columns(u, v, None if time else next(iter(weights), None), time, where)


def _ends(clues: Clues) -> tuple[int, int]:
    table, roles, header = clues.table, clues.roles, clues.header
    if header and len(header) < table.widths.min():
        # The header's names may belong to the first columns, or the first may be row names.
        extra = range(len(header), table.width)
        if not set(extra) <= set(clues.numeric) or (len(extra) == 1 and clues.is_distinct(0)):
            doubt = f"The header is shorter than the rows. {QUOTE_IT}"
            raise clues.ask(doubt, [(0, 1), (1, 2)])
    if table.width == 2 and not (roles[0] == "v" and roles[1] == "u"):
        return 0, 1
    named = named_ends(header)
    if named:
        (u, v), others = named[0], [pair for pair in named[1:] if set(pair) != set(named[0])]
        before = [j for j in range(min(u, v)) if roles[j] is None and j not in clues.numeric]
        if u > v and (before or others):  # a "source" after the nodes may say who reported the link
            raise clues.ask(
                "Is the column of sources a node?", [*others, *((j, v) for j in before), (u, v)]
            )
        if roles[u] == "u" or not others or (u, v) == (0, 1):
            return u, v
        raise clues.ask("Several pairs of columns may hold the nodes.", named)
    return _unnamed_ends(clues)


def _could_hold_nodes(clues: Clues) -> list[int]:
    def is_fraction(word: str) -> bool:
        return is_number(word) and bool(re.search(r"[.,]\d*[1-9]", word))

    def has_other_role(j: int) -> bool:
        role = clues.roles[j]
        if role == "row":
            return clues.is_distinct(j)
        return j >= 2 if role == "truth" else role not in (None, "u", "v")

    ruled_out = clues.dates + clues.clocks + clues.where_all(is_fraction)
    filled = [j for j, words in enumerate(clues.words) if words]
    return [j for j in filled if j not in ruled_out and not has_other_role(j)]


def _unnamed_ends(clues: Clues) -> tuple[int, int]:
    """The first two columns that could hold nodes, unless there is a sign that others do."""
    table, words = clues.table, clues.words
    possible = _could_hold_nodes(clues)[:CONSIDERED]
    if len(possible) < 2:
        raise clues.ask("Cannot tell which columns hold the nodes.", [(0, 1), (1, 2)])
    a, b, *others = possible
    others = [j for j in others if len(set(words[j])) > 1 or len(table) < 3]
    if not others:
        return a, b
    also: dict[str, str] = {}
    c, own = others[0], clues.overlap(a, b)
    pairs = sorted(
        combinations([a, b, *others], 2), key=lambda pair: -len({*words[pair[0]], *words[pair[1]]})
    )
    # A column with hardly any different values is a rating or a type, if the first two agree.
    is_varied = {j: len(set(words[j])) > min(12, len(words[j]) // 3) for j in possible}
    pairs = [pair for pair in pairs if not own or any(is_varied[j] or j in (a, b) for j in pair)]
    rivals = [pair for pair in pairs if clues.overlap(*pair) > max(0.2, 2 * own)]
    is_text = [j not in clues.numeric for j in (a, b, c)]
    may_number_records = (len(table) > 4 and not is_text[0]) or (not own and len(table) > 2)
    if may_number_records and clues.is_distinct(a):
        rivals.append((b, c))
    if clues.is_epoch(a) and not clues.is_epoch(b):
        rivals.append((b, c))
    if not own and is_varied[c] and (is_text[2] or (clues.header and not is_text[1])):
        rivals += [(b, c), (a, c)]
    if not clues.header and len(table) > 4 and clues.is_distinct(a) and own > 0.3:
        also = {"shape='adjacency list'": "each row is a node and its neighbours"}
        if clues.overlap(a, c) > 0.3:
            rivals.append((b, c))
    if rivals:
        raise clues.ask("Cannot tell which columns hold the nodes.", [*rivals[:2], (a, b)], also)
    return a, b


def _time(clues: Clues, u: int, v: int, rest: list[int]) -> tuple[int, ...]:
    times, temporal = clues.named_times(rest), clues.options.temporal
    periods = {clues.header[j].casefold(): j for j in times if clues.roles[j] == "period"}
    if {"year", "month"} <= set(periods):
        return tuple(periods[name] for name in ("year", "month", "day") if name in periods)
    if not clues.header:
        times = times or [j for j in rest if clues.is_epoch(j)]
        if temporal and not times and len(rest) == 1 and rest[0] in clues.numeric:
            times = rest
    if len(times) == 1 or not (times or temporal):
        return _with_clock(clues, times[0]) if times else ()
    table, also = clues.table, clues.also_temporal(True)
    times = [periods["month"]] if "month" in periods else times  # days alone would run in circles
    likely = (times or [j for j in rest if j in clues.numeric])[:MOST_READINGS]
    readings = {table.columns(u, v, j) + also: f"times are like {clues.example(j)}" for j in likely}
    if not likely:
        readings[f"columns=({u}, {v}, {table.width}){also}"] = "once there is a column of times"
    if temporal is None:
        readings["temporal=False"] = "there are no times"
    raise table.question("Cannot tell which column is the time, if any is.", readings)


def _given_time(clues: Clues, u: int, v: int, j: int) -> tuple[int, ...]:
    """The third of the given columns, if it is the time and not the weight."""
    temporal, role = clues.options.temporal, clues.roles[j]
    if temporal is None:
        temporal = bool(clues.named_times([j])) or (not role and clues.is_epoch(j))
        if not temporal and role not in ("weight", "amount") and (u, v, j) != (0, 1, 2):
            given = clues.table.columns(u, v, j)
            readings = {f"{given}, temporal=True": "times", f"{given}, temporal=False": "weights"}
            raise clues.table.question(
                "The third column given may hold times or weights.", readings
            )
    return _with_clock(clues, j) if temporal else ()


def _with_clock(clues: Clues, j: int) -> tuple[int, ...]:
    return (j, j + 1) if j in clues.dates and j + 1 in clues.clocks else (j,)


def _where(clues: Clues, u: int, v: int, rest: list[int]) -> int | None:
    """The column that tells links from non-links. Whether one does is for the user to say."""
    table, options = clues.table, clues.options
    if options.where is not None:
        return position(table, options.where)
    for j in rest if options.columns is None else ():
        is_binary = set(clues.words[j]) <= {"0", "1", "0.0", "1.0", *TRUTHS}
        if clues.roles[j] == "truth" and is_binary and table.column(j).nunique() > 1:
            time = () if options.temporal is False else _time(clues, u, v, rest)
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
