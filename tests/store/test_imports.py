from dataclasses import replace
from datetime import date

import pandas as pd
import pytest

from core.csv_text import csv_text
from core.errors import UserError
from core.satisfaction.files import render
from core.satisfaction.report import build_report
from core.store import logbook, spots
from core.store.database import scratch_site
from core.store.exports import fix_tables, visit_tables
from core.store.imports import Imported
from core.store.recordings import has_recording, list_recordings, remove_recordings, save_recording
from tests.made_up import BLURRY, bring, recording, visits_csv

HEADER = "spot,start,expression\n"
SEVEN = "angry,disgust,fear,happy,sad,surprise,neutral"


def exported(site, *days):
    return csv_text(pd.concat(visit_tables(site, *days)))


def test_an_export_gives_an_empty_site_the_same_report(site):
    source = scratch_site()
    spots.change_site(source, "Park", "Asia/Kolkata")
    clip = recording(*["happy"] * 5, "fear", "unreadable", model=BLURRY)
    save_recording(source, "=1+1", clip)
    for day in (2, 3, 4):
        start = f"2026-05-0{day}T23:59:58+05:30"
        save_recording(source, "桥", recording(*["fear"] * day, "sad", start=start))
    save_recording(source, "Shut", recording("sad", kind="photo", seconds=0))
    bring(source, "visits", HEADER + "桥,2026-05-01 09:00,happy\n桥,2026-05-02 09:00,sad")
    _, shut, bridge = spots.all_spots(source)
    spots.change_spot(source, replace(bridge, grouping=(-1, -1, 1, 1, -1, 0, 0)))
    spots.change_spot(source, replace(shut, archived=True))
    logbook.note_days(source, [logbook.DayNote(date(2026, 5, 3), "Rain", True)])
    logbook.log_fix(source, "桥", date(2026, 5, 2), "New rail", 28)

    logbook.note_days(source, [logbook.DayNote(date(2026, 4, 30), "Closed", True)])
    save_recording(source, "Nobody came", recording(start="2026-04-29T12:00+05:30", seconds=900))
    spots.add_spot(source, "Opens soon")
    bring(source, "survey", "spot,date,rating\n" + "=1+1,2026-05-01,4\n=1+1,2026-05-01,2.5\n" * 20)

    bring(site, "visits", exported(source))
    assert bring(site, "fixes", csv_text(pd.concat(fix_tables(source, None, None)))).added == 0
    assert build_report(site).agreement.pairs["answers"].tolist() == [40]
    assert render(build_report(site), "json") == render(build_report(source), "json")
    assert sorted(exported(site).splitlines()) == sorted(exported(source).splitlines())
    assert has_recording(site, clip.fingerprint)
    assert bring(source, "visits", exported(site)).added == 0


def test_a_site_moved_in_parts_keeps_the_days_left_out_of_each(site):
    source = scratch_site()
    bring(source, "visits", visits_csv(6, hourly=1))
    logbook.note_days(source, [logbook.DayNote(date(2026, 3, day), "", True) for day in (3, 6)])
    bring(site, "visits", exported(source, None, date(2026, 3, 4)))
    bring(site, "visits", exported(source, date(2026, 3, 5)))
    assert render(build_report(site), "json") == render(build_report(source), "json")


def test_another_sites_export_does_not_leave_out_this_sites_days(site):
    other = scratch_site()
    bring(other, "visits", visits_csv(1, spots="B", hourly=1))
    logbook.note_days(other, [logbook.DayNote(date(2026, 3, 2), "Closed", True)])
    bring(site, "visits", visits_csv(1, spots="A", hourly=1))
    bring(site, "visits", exported(other))
    assert build_report(site).totals.visits == 16


def test_one_visit_carries_thousands_of_ratings():
    source, site = scratch_site(), scratch_site()
    save_recording(source, "Gate", recording("happy"))
    bring(source, "survey", "spot,date,rating\n" + "Gate,2026-05-01,4\n" * 3000)
    bring(site, "visits", exported(source))
    assert exported(site) == exported(source)


@pytest.mark.parametrize(("typed", "days"), [("28.0", 28), ("２８", 28), ("NA", 14), ("", 14)])
def test_a_fixs_window_is_read_like_any_number(typed, days):
    site = scratch_site()
    bring(site, "fixes", f"spot,date,description,window_days\nGate,2026-05-01,Sign,{typed}")
    assert build_report(site).verdicts[0].fix.window_days == days


def test_a_column_of_weekdays_is_not_taken_for_the_dates():
    assert bring(scratch_site(), "survey", "spot,day,date,rating\nA,Friday,2026-05-01,4").added == 1


def test_identical_rows_are_separate_visits_but_overlapping_files_add_only_the_new(site):
    row = "Gate,2026-05-01 10:00,happy\n"
    assert bring(site, "visits", HEADER + row * 2) == Imported(2, 0)
    assert bring(site, "visits", HEADER + row * 2) == Imported(0, 2)
    assert bring(site, "visits", HEADER + "GATE,2026/5/1 10:00,Happy\n" * 3) == Imported(1, 2)
    assert bring(site, "visits", HEADER + "Gate,2026-05-01 10:00,ｈａｐｐｙ.") == Imported(0, 1)
    assert build_report(site).totals.visits == 3


def test_another_programs_ids_may_start_again_in_each_file(site):
    for day in (1, 2):
        assert bring(site, "visits", f"id,{HEADER}1,Gate,2026-05-0{day} 10:00,happy").added == 1


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("visits", "景点,时间,表情\nGate,2026年5月1日 10:00,happy"),
        ("fixes", "Spot,Date,Description\nGate,2026-05-01,New sign"),
        ("survey", "spot,date,rating\nGate,2026-05-01,4\nGate,2026-05-01,4"),
    ],
)
def test_importing_twice_adds_nothing_even_after_a_rename(site, kind, text):
    assert bring(site, kind, text).added == text.count("\n")
    spots.change_spot(site, replace(spots.all_spots(site)[0], name="North Gate"))
    assert bring(site, kind, text).added == 0
    assert spots.spot_names(site) == ["North Gate"]


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        ("visits", HEADER + "A,2026-05-01,happy\nA,2026-05-01,bored", "bored"),
        ("visits", HEADER + "A,2026-05-01,happy\n,2026-05-01,sad", "needs a name"),
        ("visits", HEADER + "A,2026-05-01,happy\nA,later,sad", "later"),
        ("visits", f"seconds,{HEADER}1,A,2026-05-01,sad\n-1,A,2026-05-01,sad", "between"),
        ("visits", f"happy,{HEADER},A,2026-05-01,sad\n1,A,2026-05-01,sad", "all seven"),
        ("visits", f"model_response,{HEADER},A,2026-05-01,sad\n[1],A,2026-05-01,sad", "exported"),
        ("fixes", "spot,date,description\nA,2026-05-01,Sign\nA,2026-05-02,", "what was done"),
        ("survey", "spot,date,rating\nA,2026-05-01,4\nA,2026-05-01,good", "not a number"),
        ("survey", "spot,date,rating\nA,2026-05-01,4\nA,2026-05-01,", "no value.*rating"),
        ("survey", "spot,date,rating\nA,2026-05-01,4\nTotal,,4", "no value.*date"),
        ("visits", f"site_log,{HEADER},A,2026-05-01,sad\n[1],A,2026-05-01,sad", "exported"),
    ],
)
def test_a_bad_row_is_named_by_line_and_nothing_is_stored(site, kind, text, cause):
    with pytest.raises(UserError, match=f"table.csv, line 3.*{cause}"):
        bring(site, kind, text)
    assert spots.all_spots(site) == []


@pytest.mark.parametrize(
    ("model", "index", "uncorrected"), [("blurry", 100, 0), ("other", 50, 5), ("", 50, 0)]
)
def test_rows_are_corrected_only_by_a_model_that_is_known(site, model, index, uncorrected):
    row = f"{model},.05,.05,.05,.7,.05,.05,.05,Gate,2026-05-01,happy\n"
    bring(site, "visits", f"model,{SEVEN},{HEADER}" + row * 5)
    report = build_report(site)
    assert (report.totals.index, report.uncorrected) == (index, uncorrected)


def test_visits_edited_out_of_their_recording_can_still_be_removed_whole(site):
    source = scratch_site()
    save_recording(source, "Gate", recording("happy", "sad"))
    bring(site, "visits", exported(source).replace("2026-05-01T10:00:01", "2026-06-09T10:00:01"))
    assert build_report(site, date(2026, 5, 1)).totals.visits == 2
    remove_recordings(site, list_recordings(site, None, "", 9)["id"].tolist())
    assert build_report(site, date(2026, 5, 1)).totals.visits == 0
