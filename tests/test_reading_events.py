import networkx as nx
import pandas as pd
import pytest
from support import REPOSITORY, real

import lpr
from lpr.data.catalog import catalog

INPUTS = REPOSITORY / "tests/inputs"
WHEN = pd.to_datetime(
    ["2026-03-25 09:00", "2026-01-03 09:00", "2026-02-13 17:30", "2026-02-14 08:00"]
)
WHO = [("Cy", "Ada"), ("Ada", "Bo"), ("Bo", "Cy"), ("Bo", "Cy")]
FRAME = pd.DataFrame(WHO, columns=["Sender", "Receiver"]).assign(When=WHEN)


def check(events):
    assert (list(events.nodes), events.n_events) == (["Ada", "Bo", "Cy"], 4)
    assert (events.u.tolist(), events.v.tolist()) == ([0, 1, 1, 2], [1, 2, 2, 0])
    assert events.t.tolist() == sorted(each.timestamp() for each in WHEN)


@pytest.mark.parametrize("name", catalog().query("events != '' and nodes != ''").index)
def test_events_have_the_catalogues_counts(name):
    events = real(name, lpr.load_events) if catalog().urls[name] else lpr.load_events(name)
    found = [events.n_nodes, events.network().n_links, events.n_events]
    assert found == catalog().loc[name, ["nodes", "links", "events"]].map(int).tolist()


def test_a_set_without_a_checksum_is_checked_by_its_events(tmp_path, monkeypatch):
    import tarfile

    (tmp_path / "out.lkml").write_text("% asym\n1 2 1 5\n")
    with tarfile.open(tmp_path / catalog().file["lkml-reply"], "w:bz2") as archive:
        archive.add(tmp_path / "out.lkml", "out.lkml")
    monkeypatch.setenv("LPR_DATA", str(tmp_path))
    with pytest.raises(lpr.InputError, match="lkml-reply has 1,096,440"):
        lpr.load_events("lkml-reply")


@pytest.mark.parametrize(
    ("top", "row"),
    [
        ("", "{u},{v},{t:%Y-%m-%d %H:%M}"),
        ("", "{t:%Y-%m-%dT%H:%M:%SZ}\t{u}\t{v}"),
        ("", "{u} {v} {t:%Y/%m/%d %H:%M}"),
        ("", "{u} {v} 1 {epoch}"),
        ("from,to,date\n", "{u},{v},{t:%Y%m%d%H%M}"),
        ("", "{u},{v},{t:%Y-%m-%d %H:%M:%S} UTC"),
        ("Calls\nfrom,to,weight,TIME\n", "{u},{v},2,{t:%m/%d/%y %I:%M %p}"),
        ("Date;Time;Caller;Callee\n", "{t:%d.%m.%Y};{t:%H:%M};{u};{v}"),
        ("a,b,sent\n", '{u},{v},"{t:%b %d, %Y %H:%M}"'),
    ],
)
def test_ways_to_save_the_same_events(tmp_path, top, row):
    rows = [row.format(u=u, v=v, t=t, epoch=int(t.timestamp())) for u, v, t in FRAME.to_numpy()]
    (tmp_path / "x.csv").write_text(top + "\n".join(rows))
    check(lpr.load_events(tmp_path / "x.csv"))
    check(lpr.load_any(tmp_path / "x.csv"))
    assert lpr.load(tmp_path / "x.csv").n_links == 3


def test_other_sources(tmp_path):
    FRAME.to_excel(tmp_path / "x.xlsx", index=False)
    graph = nx.from_pandas_edgelist(FRAME, "Sender", "Receiver", "When", nx.MultiDiGraph)
    for source in FRAME, tmp_path / "x.xlsx", graph, INPUTS / "events_day_first.csv":
        check(lpr.load_events(source))
    check(lpr.load_events(FRAME.set_axis(list("xyz"), axis=1), columns=("x", 1, "z")))


def test_ambiguity_is_refused_with_the_argument_that_settles_it():
    with pytest.raises(lpr.InputError, match=r"line 2: day and month .* time_format='%d/%m/%Y'"):
        lpr.load_events(INPUTS / "events_ambiguous_dates.csv")
    events = lpr.load_events(INPUTS / "events_ambiguous_dates.csv", time_format="%d/%m/%Y")
    assert events.when(events.t[0]) == "2026-02-01 00:00"
    with pytest.raises(lpr.InputError, match=r"columns=\(1, 2, 0\)"):
        lpr.load_events(INPUTS / "events_time_first.tsv")
    events = lpr.load_events(INPUTS / "events_time_first.tsv", columns=(1, 2, 0))
    assert (list(events.nodes), events.t.tolist()) == ([1157, 1232, 1191], [140, 160, 500, 520])
    with pytest.raises(lpr.InputError, match="which column is the time"):
        lpr.load_events(INPUTS / "header.csv")


def test_dates_in_digits_or_with_the_year_first(tmp_path):
    path = tmp_path / "x.csv"
    path.write_text("from,to,date\na,b,01022020\nb,c,03022020\n")
    assert (
        lpr.load_events(path, time_format="%d%m%Y").t[0] == pd.Timestamp("2020-02-01").timestamp()
    )
    path.write_text("from,to,date\na,b,20/01/01\nb,c,20/01/28\n")
    with pytest.raises(lpr.InputError, match="year may be first or last"):
        lpr.load_events(path)


@pytest.mark.parametrize(
    "times",
    [
        {"time": ["1500-03-24", "1904-02-29"]},
        {"time": ["24/03/1500", "29/02/1904"]},
        {"time": ["24 March 1500", "29 February 1904"]},
        {"year": [1500, 1904], "month": [3, 2], "day": [24, 29]},
        {"time": ["1500-03-24T02:00+02:00", "1904-02-29 00:00"]},
    ],
)
def test_dates_of_any_century(times):
    events = lpr.load_events(pd.DataFrame({"u": ["a", "b"], "v": ["b", "c"]} | times))
    assert list(map(events.when, events.t)) == ["1500-03-24 00:00", "1904-02-29 00:00"]
    assert len(lpr.snapshots(events, ["1499-01-01", "1600-01-01", "2400-01-01"])) == 2


def test_one_rows_time_zone_is_not_the_next_rows():
    times = ["2020-01-01T02:00+02:00", "2020-01-01 01:00"]
    events = lpr.load_events(pd.DataFrame({"u": ["a", "b"], "v": ["b", "c"], "time": times}))
    assert events.t[1] - events.t[0] == 3600
