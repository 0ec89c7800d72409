"""Numbers and times as people write them. Each column is indexed by its lines in the file."""

import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd

from lpr.compute import Floats, Ints
from lpr.data.labels import TEXT
from lpr.errors import InputError

NUMBER = re.compile(r"[+-]?(\d[\d.,]*|[.,]\d+)([eE][+-]?\d+)?")
DAY_AND_MONTH = r"(\d{1,2})([./-])(\d{1,2})[./-](\d{4}|\d{2})\b"
MONTH_NAME = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
NAMED_MONTH = rf"(?:[a-z]+,? )?(?:\d\d?[ -]{MONTH_NAME}|{MONTH_NAME}\.? \d\d?),?[ -]\d\d"
DATE = re.compile(rf"(?i)\d{{4}}[./-]\d\d?[./-]\d|\d{{4}}-\d\d$|{DAY_AND_MONTH}|{NAMED_MONTH}")
CLOCK = re.compile(r"(?i)\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?")
CLOCK_FORMATS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p")
NAMED_ZONE = r"\b(?:[A-Z]{1,2}[SD]T|[CEW]ET)\b"  # each can mean several
FAR_YEAR = r"(?:^|\D)(?:0\d|1[0-6]|2[2-9]|[3-9]\d)\d\d"
FOUR_CENTURIES = np.timedelta64(146_097, "D")
DATES_IN_DIGITS = {6: "%Y%m", 8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
GAPS = ("", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "#N/A", "-")
TRUTHS = {"True": 1, "TRUE": 1, "true": 1, "False": 0, "FALSE": 0, "false": 0}


def as_seen(word: str) -> str:
    """One spelling for the words that look the same."""
    return unicodedata.normalize("NFC", word).replace("\xa0", " ").strip()


def is_value(word: str) -> bool:
    return bool(NUMBER.fullmatch(word) or DATE.match(word) or CLOCK.fullmatch(word))


def is_number(word: str) -> bool:
    return bool(NUMBER.fullmatch(word)) and not DATE.match(word)


def refuse_first(column: pd.Series, bad: Any, why: str) -> None:
    """Raise for the first bad value, if there is one. `why` may quote it as {!r}."""
    if np.any(bad):
        row = int(np.argmax(bad))
        value = "" if pd.isna(column.iloc[row]) else str(column.iloc[row])
        raise InputError(f"{column.index.name} {column.index[row]}: {why.format(value)}")


def numbers(column: pd.Series, what: str) -> Floats:
    """A column of numbers, with NaN in its gaps."""
    if column.dtype.kind in "biuf":
        found, is_gap = column.to_numpy(float, na_value=np.nan), column.isna().to_numpy()
    else:
        codes, words = _distinct(column)
        gaps = words.isin(GAPS)
        try:
            values = words.mask(gaps).astype(float)
        except ValueError:
            values = _with_marks(words.mask(gaps))
        found, is_gap = values.to_numpy(float, na_value=np.nan)[codes], gaps.to_numpy()[codes]
    refuse_first(column, ~np.isfinite(found) & ~is_gap, f"the {what} {{!r}} is not a number.")
    return found


def _with_marks(words: pd.Series) -> pd.Series:
    """Numbers with decimal commas, with marks between thousands, or written as true and false."""
    text = words.replace({word: str(value) for word, value in TRUTHS.items()})
    text = text.str.replace(r"[\s'’\xa0]", "", regex=True)
    with_comma = text[text.str.contains(",", na=False)]
    unclear = with_comma.str.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}")
    if unclear.all() and not text.str.contains(".", regex=False, na=False).any():
        why = "the comma in {!r} may mark decimals or thousands. Write it with a point, or none."
        refuse_first(with_comma, unclear, why)
    if with_comma.str.fullmatch(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?").all():
        return pd.to_numeric(text.str.replace(",", ""), errors="coerce")
    is_grouped = text.str.fullmatch(r"[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?", na=False)
    text = text.mask(is_grouped, text.str.replace(".", "", regex=False))
    return pd.to_numeric(text.str.replace(",", "."), errors="coerce")


def _distinct(column: pd.Series) -> tuple[Ints, pd.Series]:
    """Each cell's number, and the different words, indexed by where each first stands."""
    codes, words = pd.factorize(column.astype(TEXT).fillna(""))
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
    return codes, pd.Series(words.str.strip(), column.index[firsts])


def times(column: pd.Series, time_format: str | None) -> tuple[Floats, bool]:
    """Numbers as they are, or dates as seconds since 1970, and whether they are dates."""
    is_text = column.dtype.kind == "O"
    refuse_first(column, column.isna() | (is_text and column.isin(GAPS)), "the time is missing.")
    if column.dtype.kind == "m":
        return column.dt.total_seconds().to_numpy(), False
    if column.dtype.kind == "M":
        return _seconds(pd.to_datetime(column, utc=True)), True
    if time_format is None and (not is_text or is_number(str(column.iloc[0]))):
        found = numbers(column, "time")
        for digits, form in DATES_IN_DIGITS.items():
            if 19 <= found.min() / 10 ** (digits - 2) <= found.max() / 10 ** (digits - 2) < 21:
                dates = parse_dates(pd.Series(found).map("{:.15g}".format), form)
                if dates.notna().all():
                    return _seconds(dates), True
        return found, False
    codes, text = _distinct(column)
    dates = parse_dates(text, time_format) if time_format else _guess_dates(text)
    why = "cannot read the time {!r}. State its form, as in time_format='%d/%m/%Y %H:%M'."
    refuse_first(text, dates.isna(), why)
    # pandas takes 65 for 2065. Where a year has two digits, it is the latest that has begun.
    is_early = (dates.dt.year > pd.Timestamp.now().year) & ~text.str.contains(r"\d{4}")
    return _seconds(
        dates.mask(is_early, dates - pd.DateOffset(years=100)) if is_early.any() else dates
    )[codes], True


def _guess_dates(text: pd.Series) -> pd.Series:
    if re.match(NAMED_MONTH, text.iloc[0], re.IGNORECASE):
        # JavaScript's GMT+0200 is ahead of Greenwich, and pandas would put it behind.
        text = text.str.replace(r"(?:GMT|UTC)([+-]\d+)( \(.*\))?", r"\1", regex=True)
        is_known = text.str.match(NAMED_MONTH, case=False) & ~text.str.contains(NAMED_ZONE)
        return parse_dates(text.where(is_known), "mixed")
    if not re.match(DAY_AND_MONTH, text.iloc[0]):
        return parse_dates(text.str.removesuffix(" UTC"), "ISO8601")
    parts = text.str.extract("^" + DAY_AND_MONTH).dropna()
    first, second = parts[0].map(int), parts[2].map(int)
    mark, year = parts[1].iloc[0], "%Y" if len(parts[3].iloc[0]) == 4 else "%y"
    day_first, month_first = mark.join(["%d", "%m", year]), mark.join(["%m", "%d", year])
    if max(first.max(), second.max()) <= 12 and (first != second).any():
        clock = next(
            (c for c in CLOCK_FORMATS if parse_dates(text[:1], day_first + c).notna().all()), ""
        )
        why = (
            "day and month cannot be told apart in {!r}. State the format: "
            f"time_format='{day_first}{clock}' or time_format='{month_first}{clock}'."
        )
        refuse_first(text, True, why)
    if year == "%y" and first.max() > 12 and parts[3].nunique() > first.nunique():
        why = "the year may be first or last in {!r}. State it, as in time_format='%y/%m/%d'."
        refuse_first(text, True, why)
    date = day_first if first.max() > 12 else month_first
    dates = parse_dates(text, date)
    for clock in CLOCK_FORMATS[1:]:
        missing = dates.isna().to_numpy()
        dates[missing] = parse_dates(text[missing], date + clock).array
    return dates


def parse_dates(text: pd.Series, time_format: str) -> pd.Series:
    """In UTC, with NaT for what does not fit the format."""
    text = text.astype(TEXT)
    dates = _instants(text, time_format)
    # pandas 2 reads only the years 1678 to 2261, but the calendar repeats every 400 years.
    is_far = np.isnat(dates) & text.str.contains(FAR_YEAR, na=False).to_numpy(bool)
    if is_far.any():
        parts = text[is_far].str.extract(r"(.*?)([0-9]{4})(.*)")
        years = parts[1].to_numpy(np.int64)
        cycles = (years - 1800) // 400
        near = years - 400 * cycles
        moved = _instants(parts[0] + near.astype(str).astype(object) + parts[2], time_format)
        was_year = (years > 0) & np.isin(pd.DatetimeIndex(moved).year - near, (-1, 0, 1))
        dates[is_far] = np.where(was_year, moved + cycles * FOUR_CENTURIES, dates[is_far])
    return pd.Series(pd.DatetimeIndex(dates, tz="UTC"), text.index)


def _instants(text: pd.Series, time_format: str) -> np.ndarray:
    dates = np.empty(len(text), "datetime64[us]")
    has_zone = text.str.contains(r"\d[T ]\d.*[Z+-]", na=False).to_numpy(bool)
    for rows in has_zone, ~has_zone:  # apart, or pandas 2 would lend one row's zone to the next
        try:
            found = pd.to_datetime(text[rows], format=time_format, errors="coerce", utc=True)
        except (ValueError, re.error) as error:
            raise InputError(f"time_format={time_format!r} cannot be used: {error}") from None
        dates[rows] = found.to_numpy(dates.dtype)
    return dates


def _seconds(dates: pd.Series) -> Floats:
    return (dates - pd.Timestamp(0, unit="s", tz="UTC")).dt.total_seconds().to_numpy()
