"""How far ahead a forecast looks, and where the periods of that length open."""

import math
import re
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import numpy as np
import pandas as pd

from lpr.data.events import Events
from lpr.errors import InputError

DAY = 86_400  # seconds
SHORTEST_MONTH = 28 * DAY
MOST_MONTHS = 1e9  # far more would overflow NumPy's dates
EPOCH_SECONDS = 1e8, 1e10  # the years 1973 to 2286
# Times count as one if they differ by a few roundings, or by this share of the data's finest step.
ROUNDINGS, SHARE_OF_STEP = 4, 1e-4

# The units that pandas lacks, has deprecated, or does not take in the plural.
MONTHS = {"month": 1, "mon": 1, "mo": 1, "quarter": 3, "q": 3, "year": 12, "yr": 12, "y": 12}
SECONDS = {"week": 7 * DAY, "wk": 7 * DAY, "w": 7 * DAY, "d": DAY, "hr": 3600, "min": 60, "sec": 1}
DOUBTFUL = {"m": "minutes", "M": "minutes", "MS": "milliseconds"}  # each may also mean months
CALENDAR_OFFSETS = {"ME": 1, "MS": 1, "QE": 3, "QS": 3, "YE": 12, "YS": 12}

TERM = re.compile(r"(\d+\.?\d*|\.\d+)\s*([^\W\d]+)(?:,?\s*)")  # as in "1.5 days"
# pandas is given no other text, since it reads "1,5 days" as 15 days and "P1M" as a minute.
CLOCK_OR_ISO = re.compile(r"(\d+ days?,? )?\d+:\d\d:\d\d(\.\d+)?|P(\d+[WD])*(T(\d+[HMS])+)?")


@dataclass(frozen=True)
class Horizon:
    """A period of `months` calendar months and `length` of the events' units (seconds for dates).

    An event within `slack` of the end of a period is taken to be on it.
    """

    length: float
    months: float = 0.0
    slack: float = 0.0

    def opens(self, events: Events, periods: float) -> float:
        """When the period opens that lies `periods` horizons back from the end of the events.

        A period includes its end and not its start, so this is just after the one before it ends.
        """
        last = float(events.t[-1])
        if periods == 0:
            return math.nextafter(last, math.inf)
        end = _months_before(last, periods * self.months) - periods * self.length
        return end + max(self.slack, ROUNDINGS * math.ulp(max(abs(last), abs(end))))


def read_horizon(events: Events, horizon: Any) -> Horizon:
    """A number in the events' own unit or, for dates, a duration. None is a fifth of their span.

    >>> events = lpr.load_events(pd.DataFrame({"u": 0, "v": [1, 2, 3], "year": [2018, 2019, 2020]}))
    >>> year = read_horizon(events, 1)
    >>> events.between(year.opens(events, 2), year.opens(events, 1)).t
    array([2019.])
    """
    if isinstance(horizon, Horizon):
        return horizon
    first, last = float(events.t[0]), float(events.t[-1])
    if first == last:
        raise InputError(f"All of {events.name} happens at one time. Read it with lpr.load.")
    if horizon is None:
        _refuse_strays(events)
    months, length = (0.0, (last - first) / 5) if horizon is None else _read(events, horizon)
    shortest, rounding = months * SHORTEST_MONTH + length, ROUNDINGS * math.ulp(max(-first, last))
    if shortest <= rounding:
        raise InputError(f"horizon is too short to tell the times of {events.name} apart.")
    steps = np.diff(events.t)
    finest = float(steps[steps > rounding].min(initial=shortest))
    return Horizon(length, months, SHARE_OF_STEP * finest)


def _refuse_strays(events: Events) -> None:
    """A few times far from the rest, such as a missing date saved as 1970, would set the span."""
    t, before = events.t, int(np.diff(events.t).argmax()) + 1
    strays, (start, end) = min(before, len(t) - before), t[before - 1 : before + 1]
    if end - start > 0.8 * (t[-1] - t[0]) and strays <= 0.02 * len(t):
        stray, rest = (start, end) if strays == before else (end, start)
        raise InputError(
            f"The time {events.when(stray)} is far from the rest, the nearest of which is "
            f"{events.when(rest)}. If it stands for a missing one, remove its rows. Else give a "
            "horizon, since a fifth of the span would be too long."
        )


def _read(events: Events, horizon: Any) -> tuple[float, float]:
    """(months, length), if the horizon is positive and suits these events."""
    try:
        number = _bare_number(horizon)
        months, length = _duration(horizon) if number is None else (0.0, number)
    except InputError:
        if _has_calendar(events):
            raise
        raise _needs_number(horizon) from None
    except (ValueError, OverflowError):
        months = length = math.nan
    if not (0 <= months < MOST_MONTHS and 0 <= length < math.inf and months + length > 0):
        kind = "duration, like '30 days' or '1 month'" if events.dated else "number"
        also = " or a duration like '30 days'" if _has_calendar(events) and not events.dated else ""
        raise InputError(f"horizon must be a positive {kind}{also}, not {horizon!r}.")
    if number is not None and events.dated:
        raise InputError(
            f"These events have dates, so horizon={horizon!r} needs a unit. "
            f"Write '{number:.15g} days' or '{number:.15g} seconds', or use hours, weeks or months."
        )
    if number is None and not _has_calendar(events):
        raise _needs_number(horizon)
    return months, length


def _has_calendar(events: Events) -> bool:
    return events.dated or EPOCH_SECONDS[0] < events.t[0] <= events.t[-1] < EPOCH_SECONDS[1]


def _needs_number(horizon: Any) -> InputError:
    return InputError(
        "These times are not dates or epoch seconds: give horizon as a number in their own unit, "
        f"such as horizon=1, not {horizon!r}."
    )


def _bare_number(horizon: Any) -> float | None:
    if isinstance(horizon, np.timedelta64):
        return float(horizon.astype(int)) if np.datetime_data(horizon)[0] == "generic" else None
    if isinstance(horizon, bool | np.bool_ | np.complexfloating):
        return None
    try:
        return float(horizon)
    except (TypeError, ValueError):
        return None


def _duration(horizon: Any) -> tuple[float, float]:
    """(months, seconds), or a ValueError."""
    if isinstance(horizon, str):
        return _from_text(horizon.strip())
    if isinstance(horizon, pd.offsets.BaseOffset):
        return _from_offset(horizon)
    if isinstance(horizon, np.timedelta64) and np.datetime_data(horizon)[0] in ("Y", "M"):
        return float(horizon / np.timedelta64(1, "M")), 0.0
    if isinstance(horizon, timedelta | np.timedelta64):
        return 0.0, _seconds(horizon)
    raise ValueError(horizon)


def _from_text(text: str) -> tuple[float, float]:
    if CLOCK_OR_ISO.fullmatch(text):
        return 0.0, _seconds(text)
    if TERM.sub("", text):
        raise ValueError(text)
    terms = TERM.findall(text)
    for i, (count, unit) in enumerate(terms):
        after_hours = i > 0 and terms[i - 1][1].lower().startswith("h")  # as in "1h30m"
        if unit in DOUBTFUL and not after_hours:
            raise InputError(
                f"In horizon={text!r}, does {unit!r} mean months or {DOUBTFUL[unit]}? "
                f"Write '{count} months' or '{count} {DOUBTFUL[unit]}'."
            )
    return _total([(float(count), unit.lower()) for count, unit in terms])


def _from_offset(offset: Any) -> tuple[float, float]:
    if type(offset) is pd.DateOffset:
        counts = offset.kwds or {"days": 1}
        for unit, count in counts.items():
            if not unit.endswith("s") and unit != "weekday":
                raise InputError(
                    f"As a horizon, DateOffset({unit}={count}) is no length of time: it sets the "
                    f"{unit}. Write DateOffset({unit}s={count})."
                )
        return _total([(offset.n * count, unit) for unit, count in counts.items()])
    code = offset.name.partition("-")[0]
    if code in CALENDAR_OFFSETS:
        return offset.n * CALENDAR_OFFSETS[code], 0.0
    if code in ("W", "D") or isinstance(offset, pd.offsets.Tick):
        return _total([(offset.n, code.lower())])
    raise ValueError(offset)  # business days and their like have no one length


def _total(terms: list[tuple[float, str]]) -> tuple[float, float]:
    """(months, seconds) in a list of (count, unit)."""
    months = seconds = 0.0
    for count, unit in terms:
        singular = unit.removesuffix("s")
        if singular in MONTHS:
            months += count * MONTHS[singular]
        elif singular in SECONDS:
            seconds += count * SECONDS[singular]
        else:
            seconds += count * _seconds(f"1 {unit}")
    return months, seconds


def _seconds(duration: Any) -> float:
    length = pd.Timedelta(duration)
    return math.nan if pd.isna(length) else length / pd.Timedelta(seconds=1)


def _months_before(time: float, months: float) -> float:
    """A part of a month is that share of the month in which it falls."""
    if months == 0:
        return time
    whole = math.floor(months)
    later, earlier = _whole_months_before(time, whole), _whole_months_before(time, whole + 1)
    return later - (months - whole) * (later - earlier)


def _whole_months_before(time: float, months: int) -> float:
    """Unlike in pandas, a month's last day goes to a last day: 30 June to 31 May, not 30 May."""
    day, time_of_day = divmod(time, DAY)
    month = int(np.datetime64(int(day), "D").astype("datetime64[M]").astype(int))
    same_day = _first_day(month - months) + day - _first_day(month)
    last_day = _first_day(month - months + 1) - 1
    is_last = day + 1 == _first_day(month + 1)
    return (last_day if is_last else min(same_day, last_day)) * DAY + time_of_day


def _first_day(month: int) -> int:
    """Both are counted from the start of 1970."""
    return int(np.datetime64(month, "M").astype("datetime64[D]").astype(int))
