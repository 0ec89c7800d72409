"""Which columns of a table hold the two nodes, the weight and the time."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from lpr.data.readers.values import CLOCK, DATE, is_number
from lpr.errors import InputError, unknown

SOURCE = r"source|src|from|sender|caller|origin|follower|citing|head|ego"
TARGET = r"target|tgt|dst|dest|destination|to|receiver|recipient|callee|followee|cited|tail|alter"
ROLES = {
    "u": rf"(node|id)?({SOURCE})(node|user)?(id|name|label)?|u",
    "v": rf"(node|id)?({TARGET})(node|user)?(id|name|label)?|v",
    "weight": r"(edge|link)?weights?|w|count|value|strength|freq(uency)?",
    "time": r"(unix|epoch|event|start|sent)?(time|timestamp|date|datetime)(utc|ms|s)?"
    r"|t|ts|when|epoch|year|day|created(at|utc)?|sent(at)?",
    "row": r"|id|index|row|no|edge(id)?|unnamed\d+",
}


@dataclass(frozen=True)
class Columns:
    """Positions in the table. `clock` is a time of day that stands apart from its date."""

    u: int
    v: int
    weight: int | None = None
    time: int | None = None
    clock: int | None = None


def role_of(name: Any) -> str | None:
    plain = re.sub(r"[\W_]", "", str(name).casefold())
    return next((role for role, pattern in ROLES.items() if re.fullmatch(pattern, plain)), None)


def choose_columns(
    sample: pd.DataFrame, header: list[str] | None, given: Any, temporal: bool | None, konect: bool
) -> Columns:
    """Decide from a header and some rows. `temporal=None` takes a time if one is evident."""
    cells = [[word for word in sample[j] if word] for j in sample]
    if len(cells) < 2:
        raise InputError("A link needs two columns, and there is only one.")
    roles = [role_of(header[j]) if header else None for j in range(len(cells))]
    dates = [j for j, words in enumerate(cells) if _mostly(DATE.match, words)]
    clocks = [j for j, words in enumerate(cells) if _mostly(CLOCK.fullmatch, words)]
    epochs = [j for j, words in enumerate(cells) if not roles[j] and _is_epoch(words)]
    times = [j for j, role in enumerate(roles) if role == "time" or j in dates + epochs]

    if given is not None:
        u, v, *third = _given(given, header, len(cells), temporal)
        is_time = temporal or (temporal is None and set(third) <= set(times))
        weights, times = ([], third) if is_time else (third, [])
    else:
        # Several columns of long numbers may be ids, so only a lone one is taken for a time.
        u, v = _ends(cells, roles, dates + clocks + (times if len(times) == 1 else []), header)
        rest = [j for j in range(len(cells)) if j not in (u, v, *clocks) and roles[j] != "row"]
        numeric = [j for j in rest if _mostly(is_number, cells[j]) and roles[j] != "weight"]
        times = rest[1:2] if konect else [j for j in rest if j in times]
        unnamed = [j for j in rest[:1] if not header and j in numeric and j not in times]
        weights = [j for j in rest if roles[j] == "weight"] or unnamed
        if temporal and not times and not konect:
            times = [j for j in numeric if _varied(cells[j])] or numeric
        times = [] if temporal is False else [j for j in times if roles[j] == "time"] or times
        if len(times) > 1 or (temporal and not times):
            shown = _shown((u, v, [*times, *numeric, len(cells)][0]), header)
            raise InputError(
                f"Cannot tell which column is the time. If there is one, name it, as in {shown}."
            )
    if not times:
        return Columns(u, v, weight=next(iter(weights), None))
    has_clock = times[0] in dates and times[0] + 1 in clocks
    return Columns(u, v, time=times[0], clock=times[0] + 1 if has_clock else None)


def _ends(
    cells: list[list[str]], roles: list[str | None], times: list[int], header: list[str] | None
) -> tuple[int, int]:
    if roles.count("u") == roles.count("v") > 0:  # of source_id and source_name, the first
        return roles.index("u"), roles.index("v")
    if len(cells) == 2 and not {"weight", "time"} & set(roles):
        return 0, 1
    free = [j for j, role in enumerate(roles) if role in (None, "u", "v") and j not in times]
    if len(free) < 2 or roles.count("u") > 1 or roles.count("v") > 1:
        raise InputError(
            f"Cannot tell which columns hold nodes. Name them: {_shown((0, 1), header)}."
        )
    # The two ends draw on one set of labels. If other columns do that and these do not, ask.
    first = _overlap(cells[free[0]], cells[free[1]])
    for a, b in [(a, b) for a in free[:6] for b in free[:6] if a < b]:
        if _overlap(cells[a], cells[b]) > 0.2 + 10 * first and _varied(cells[a]):
            other = next(j for j in range(len(cells)) if j not in (a, b))
            raise InputError(
                "The first two columns do not look like the nodes. Name the columns, as in "
                f"{_shown((a, b), header)}, or {_shown((a, b, other), header)} with a time."
            )
    return free[0], free[1]


def _given(given: Any, header: list[str] | None, width: int, temporal: bool | None) -> list[int]:
    sizes = (3,) if temporal else (2, 3)
    if isinstance(given, str) or not isinstance(given, Sequence) or len(given) not in sizes:
        form = "(u, v, time)" if temporal else "(u, v) or (u, v, weight)"
        raise InputError(f"columns must be {form}, by name or position, not {given!r}.")
    names = [name.casefold() for name in header or []]
    found = []
    for each in given:
        if isinstance(each, str) and each.strip().casefold() in names:
            found.append(names.index(each.strip().casefold()))
        elif pd.api.types.is_integer(each) and -width <= each < width:
            found.append(int(each) % width)
        else:
            raise unknown(
                "column", each, header or [], f"There are {header or list(range(width))}."
            )
    if len(set(found)) < len(found):
        raise InputError(f"columns={given!r} names one column twice.")
    return found


def _shown(positions: tuple[int, ...], header: list[str] | None) -> str:
    named = header and max(positions) < len(header)
    return f"columns={tuple(header[j] for j in positions) if header and named else positions}"


def _mostly(test: Any, words: list[str]) -> bool:
    return sum(bool(test(word)) for word in words[:50]) > len(words[:50]) / 2


def _is_epoch(words: list[str]) -> bool:
    """Seconds since 1970 have nine or ten digits in our era, and finer units add threes."""
    return _mostly(re.compile(r"\d{9,10}(\d{3}){0,3}([.,]\d*)?").fullmatch, words)


def _overlap(first: list[str], second: list[str]) -> float:
    return len(set(first) & set(second)) / max(len(set(first) | set(second)), 1)


def _varied(words: list[str]) -> bool:
    return len(set(words)) > 1
