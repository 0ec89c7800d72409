from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

import lpr
from lpr.evaluation.horizon import read_horizon

pytestmark = pytest.mark.filterwarnings("error")


def events_at(times):
    """Event i is from node 0 to node i + 1."""
    return lpr.load_events(pd.DataFrame({"u": 0, "v": np.arange(len(times)) + 1, "time": times}))


def period(events, horizon, back):
    """The rows of the period that opens `back` horizons before the end."""
    length = read_horizon(events, horizon)
    window = events.between(length.opens(events, back), length.opens(events, back - 1))
    return (window.v - 1).tolist()


def dates(step, start="2019-01-01", size=30):
    return pd.date_range(start, periods=size, freq=step)


DAILY = events_at(pd.date_range("2015-01-01", "2020-03-15"))
YEARS = events_at(range(2015, 2021))
EPOCH = events_at(1_600_000_000 + 86_400 * np.arange(40))  # to 22 October 2020


@pytest.mark.parametrize(
    ("times", "horizon"),
    [
        (range(2015, 2021), 1),
        (range(2015, 2021), "1"),
        (range(-5, 5), 1),
        (np.arange(40) * 0.1, 0.1),
        (np.arange(-20, 20) / 10, 0.1),
        (np.cumsum(np.full(60, 0.1)), 0.1),
        ((np.arange(40) / 10).astype(np.float32), 0.1),
        (np.round(2019 + np.arange(30) / 12, 6), 1 / 12),
        (1.6e9 + np.arange(30) / 1000, 0.001),
        (dates("D"), "1 day"),
        (dates("W"), "1 week"),
        (dates("100ms"), "0.1 seconds"),
        (dates("MS"), "1 month"),
        (dates("ME"), "1 month"),
        (dates("ME", "1968-06-01"), "1 month"),
        (dates("ME") + pd.Timedelta("23:59:59"), "1 month"),
        ([pd.Timestamp("2019-01-30") + pd.DateOffset(months=i) for i in range(30)], "1 month"),
        (dates("QE"), "1 quarter"),
        (dates("YE-FEB", size=9), "1 year"),
    ],
)
def test_a_horizon_of_one_step_holds_one_step(times, horizon):
    for size in range(2, len(times) + 1):
        events = events_at(times[:size])
        found = [period(events, horizon, back) for back in range(size, 0, -1)]
        assert found == [[row] for row in range(size)]


def test_an_event_just_inside_a_period_stays_in_it():
    events = events_at([1.6e9, 1.7e9, 1.7e9 + 0.001, 1.8e9])
    assert period(events, 1e8, 1) == [2, 3]


@pytest.mark.parametrize(
    ("horizon", "periods", "previous_end"),
    [
        ("1 month", 1, "2020-02-15"),
        ("1 month", 1.5, "2020-01-30 12:00"),
        ("1 quarter", 1, "2019-12-15"),
        ("3 Years", 1, "2017-03-15"),
        ("1 year", 1.25, "2018-12-15"),
        ("0.5y", 1, "2019-09-15"),
        ("1 month, 2 days", 2, "2020-01-11"),
        ("2 weeks", 1.25, "2020-02-26 12:00"),
        ("36 hours", 1, "2020-03-13 12:00"),
        ("1.5 days", 1, "2020-03-13 12:00"),
        ("30d", 1, "2020-02-14"),
        ("1H30m", 1, "2020-03-14 22:30"),
        ("90 mins", 1, "2020-03-14 22:30"),
        ("1 days 12:00:00", 1, "2020-03-13 12:00"),
        ("P1DT30M", 1, "2020-03-13 23:30"),
        (pd.Timedelta(days=2), 1, "2020-03-13"),
        (timedelta(days=2), 1, "2020-03-13"),
        (np.timedelta64(2, "D"), 1, "2020-03-13"),
        (np.timedelta64(86_400 * 10**9, "ns"), 1, "2020-03-14"),
        (np.timedelta64(2, "M"), 1, "2020-01-15"),
        (np.timedelta64(1, "Y"), 1, "2019-03-15"),
        (2 * pd.DateOffset(months=1, days=1), 1, "2020-01-13"),
        (pd.DateOffset(3), 1, "2020-03-12"),
        (pd.offsets.MonthEnd(2), 1, "2020-01-15"),
        (pd.offsets.QuarterBegin(), 1, "2019-12-15"),
        (pd.offsets.Week(2), 1, "2020-03-01"),
        (pd.offsets.Day(2), 1, "2020-03-13"),
        (pd.offsets.Minute(90), 1, "2020-03-14 22:30"),
    ],
)
def test_durations_count_back_on_the_calendar(horizon, periods, previous_end):
    opens = read_horizon(DAILY, horizon).opens(DAILY, periods)
    assert 0 < opens - pd.Timestamp(previous_end).timestamp() < 10


def test_epoch_seconds_take_their_own_unit_or_a_duration():
    assert period(EPOCH, 2 * 86_400, 1) == period(EPOCH, "2 days", 1) == [38, 39]
    assert period(EPOCH, 30, 1) == [39]
    assert period(EPOCH, "1 month", 1) == list(range(10, 40))


def test_the_default_is_a_fifth_of_the_span():
    assert period(events_at(range(21)), None, 1) == [17, 18, 19, 20]
    assert period(events_at(dates("D", size=11)), None, 2) == [7, 8]


def test_a_horizon_once_read_applies_to_earlier_events():
    year = read_horizon(YEARS, 1)
    past = YEARS.before(year.opens(YEARS, 1))
    assert period(past, year, 1) == [4]
    assert year.opens(past, 0) == np.nextafter(2019, np.inf)
    assert read_horizon(YEARS.before(2016), year) is year


@pytest.mark.parametrize(
    ("events", "horizon", "message"),
    [
        (DAILY, 30, "'30 days' or '30 seconds'"),
        (DAILY, " 30 ", "'30 days' or '30 seconds'"),
        (DAILY, 2_592_000.0, "'2592000 seconds'"),
        (DAILY, "6m", "'6 months' or '6 minutes'"),
        (EPOCH, "6 M", "'6 months' or '6 minutes'"),
        (DAILY, "1y 6m", "'6 months' or '6 minutes'"),
        (DAILY, "1MS", "'1 months' or '1 milliseconds'"),
        (DAILY, pd.DateOffset(month=2), r"DateOffset\(months=2\)"),
        (YEARS, "1 year", "as a number"),
        (YEARS, "6m", "as a number"),
        (YEARS, timedelta(days=1), "as a number"),
        (YEARS, 1e-20, "too short"),
        (YEARS.before(2016), None, "at one time"),
    ],
)
def test_a_doubtful_horizon_is_asked_about(events, horizon, message):
    with pytest.raises(lpr.InputError, match=message):
        read_horizon(events, horizon)


@pytest.mark.parametrize(
    "horizon",
    [
        *(True, False, np.True_, 0, -1, np.nan, np.inf, 10**400, 1j, [1], pd.NaT, pd.NA),
        *("", "soon", "nan", "0 days", "-1 month", "1,5 days", "1 2 days", "P1M", "2020-01-01"),
        *(timedelta(-1), np.timedelta64("NaT", "D"), pd.DateOffset(months=-1), pd.offsets.BDay()),
    ],
    ids=lambda horizon: repr(horizon)[:30],
)
def test_what_is_no_length_of_time_is_refused(horizon):
    for events in (DAILY, YEARS, EPOCH):
        with pytest.raises(lpr.InputError, match="horizon must be a positive"):
            read_horizon(events, horizon)
