from dataclasses import replace
from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import UserError
from core.labels import LABELS
from core.satisfaction import views, wording
from core.satisfaction.demo import demo_site
from core.satisfaction.report import build_report
from core.store import logbook, spots, tallies
from core.store.database import scratch_site
from core.store.recordings import save_recording
from tests.made_up import BLURRY, bring, recording, visits_csv


@pytest.fixture
def site():
    return scratch_site()


def test_each_visit_is_corrected_by_its_own_model_and_counts_stay_raw(site):
    save_recording(site, "Gate", recording(*["happy"] * 6, "unreadable", model=BLURRY))
    save_recording(site, "Gate", recording("sad", "sad", "neutral", "surprise"))
    report = build_report(site)
    assert (report.totals.index, report.totals.visits, report.totals.readable) == (40, 11, 10)
    assert views.emotions(report, "Gate")["visits"].tolist() == [0, 0, 0, 6, 2, 1, 1]


def test_a_spots_own_grouping_applies_to_visits_already_stored(site):
    save_recording(site, "Bridge", recording(*["fear"] * 5))
    assert build_report(site).totals.index == -100
    spots.change_spot(site, replace(spots.all_spots(site)[0], grouping=(-1, -1, 1, 1, -1, 0, 0)))
    assert build_report(site).totals.index == 100


def test_under_five_readable_visits_show_counts_but_no_index(site):
    save_recording(site, "Gate", recording(*["happy"] * 4, "unreadable"))
    index, visits, *_ = wording.figures(build_report(site))
    assert (index.value, visits.value) == ("too few", "5")


def test_a_quiet_spots_first_day_has_an_interval_and_says_how_long_to_wait(site):
    bring(site, "visits", visits_csv(1, hourly=4))
    report = build_report(site)
    assert report.totals.low < report.totals.index < report.totals.high
    assert wording.no_findings_text(report).endswith("More days of visits needed: 6.")
    assert any("those visits only" in line for line in wording.caveats(report))


def test_visitors_who_all_look_alike_do_not_give_a_certain_index(site):
    for day in (1, 2, 3):
        save_recording(
            site, "Gate", recording("neutral", "neutral", start=f"2026-05-0{day}T10:00Z")
        )
    assert build_report(site).totals.high > 10


def test_dates_default_to_the_latest_four_weeks_with_data(site):
    bring(site, "visits", visits_csv(40, hourly=1))
    report = build_report(site)
    assert (report.first, report.last) == (date(2026, 3, 14), date(2026, 4, 10))
    assert (report.totals.visits, report.before.visits) == (28 * 8, 12 * 8)
    assert wording.figures(report)[1].note == "Days with data: 28 (before: 12)"
    assert build_report(site, date.min, date.max).totals.visits == 40 * 8
    assert build_report(site, date(2020, 1, 1), date(2020, 1, 9)).totals.visits == 0
    assert build_report(site, date(2030, 1, 1)).totals.visits == 0
    with pytest.raises(UserError, match="after the last"):
        build_report(site, date(2026, 4, 2), date(2026, 4, 1))


def test_a_day_left_out_counts_nowhere(site):
    bring(site, "visits", visits_csv(3, index=lambda spot, day, hour: 40 if day else -40))
    logbook.note_days(site, [logbook.DayNote(date(2026, 3, 2), "Storm", True)])
    totals = build_report(site).totals
    assert (totals.visits, totals.coverage) == (640, 100)
    assert totals.index > 30


def test_a_camera_that_was_off_is_a_gap_and_one_that_saw_nobody_is_not(site):
    for day, seen in ((1, ["happy"]), (2, []), (4, ["happy"])):
        save_recording(
            site, "Gate", recording(*seen, start=f"2026-05-0{day}T10:00+08:00", seconds=3600)
        )
    totals = build_report(site).totals
    assert (totals.coverage, totals.camera_hours) == (75, 3)


def test_a_site_with_no_zone_of_its_own_follows_the_computers(site, monkeypatch):
    save_recording(site, "Gate", recording("happy", start="2026-05-01T02:00+08:00"))
    monkeypatch.setattr(tallies, "get_localzone_name", lambda: "Europe/London")
    assert build_report(site).last == date(2026, 4, 30)


def test_spots_are_compared_on_the_days_that_they_share(site):
    season = {"index": lambda spot, day, hour: -20 if day < 14 else 30}
    bring(site, "visits", visits_csv(28, spots=("A", "B"), hourly=15, **season))
    late = visits_csv(14, date(2026, 3, 16), lambda *_: 30, ("New",), hourly=15)
    bring(site, "visits", late)
    assert [finding.kind for finding in build_report(site).findings] == ["trend"]


def test_a_chosen_spot_is_still_compared_with_the_rest(site):
    bring(site, "visits", visits_csv(10, index=lambda spot, *_: -20 * (spot == "B"), spots="ABC"))
    report = build_report(site, spots=["b"])
    assert report.spots["name"].tolist() == ["B"]
    assert "below the other spots overall" in wording.finding_text(report.findings[0])
    with pytest.raises(UserError, match="no spot named D"):
        build_report(site, spots=["D"])


def test_a_fix_with_no_spot_to_compare_says_so(site):
    bring(site, "visits", visits_csv(28, index=lambda spot, day, hour: 30 * (day >= 14), hourly=15))
    for day in (date(2026, 3, 16), date(2020, 1, 1), date(2030, 1, 1)):
        logbook.log_fix(site, "Gate", day, "Shade", 14)
    future, judged, ancient = build_report(site).verdicts
    assert judged.verdict == "better"
    assert "season and weather cannot be ruled out" in wording.verdict_text(judged)
    assert future.days_needed > 1000
    assert "too few visits before" in wording.verdict_text(ancient)


def test_the_demo_sites_stories_are_found_on_any_day():
    for today in (date(2026, 5, 4), date(2027, 2, 28)):
        report = build_report(demo_site(today))
        assert report.last < today
        told = {(finding.spot, finding.kind, finding.gap > 0) for finding in report.findings}
        assert told >= {("Cable Car", "spot", False), ("Summit View", "spot", True)}
        assert wording.finding_text(report.findings[0]).endswith("on weekend afternoons.")
        assert [(v.spot, v.verdict, v.days_needed) for v in report.verdicts] == [
            ("Lakeside Walk", "undecided", 9),
            ("Old Street", "worse", 0),
            ("Food Court", "better", 0),
            ("Temple Garden", "undecided", 0),
        ]
        assert views.crowding(report, "Cable Car")["index"].is_monotonic_decreasing
        assert report.agreement.low > 0.4


@given(
    st.lists(
        st.tuples(
            st.sampled_from("ABC"), st.integers(0, 9), st.sampled_from(LABELS), st.integers(1, 40)
        ),
        max_size=25,
    )
)
def test_every_view_of_any_small_site_adds_up(rows):
    site = scratch_site()
    lines = (
        f"{spot},{date(2026, 5, 1) + timedelta(day)} {count % 24}:00,{label}\n" * count
        for spot, day, label, count in rows
    )
    bring(site, "visits", "spot,start,expression\n" + "".join(lines))
    bring(site, "fixes", "spot,date,description\nA,2026-05-05,Sign")
    report = build_report(site)
    tables = report.spots, views.by_day(report), views.week(report, None), views.trend(report, None)
    assert {table["visits"].sum() for table in tables} == {sum(row[3] for row in rows)}
    for low, index, high in report.spots[["low", "index", "high"]].dropna().to_numpy():
        assert -100 <= low <= index <= high <= 100
