from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import UserError
from core.labels import LABELS
from core.store import schema, spots, tallies
from core.store.database import reading, scratch_site, writing
from core.store.recordings import (
    extend_recording,
    has_recording,
    list_recordings,
    move_recordings,
    remove_recordings,
    save_recording,
)
from tests.made_up import recording


def hourly(site, field="visits"):
    """What a report would see: {(spot, "day hour"): sum}."""
    names = {spot.id: spot.name for spot in spots.all_spots(site)}
    with reading(site) as connection:
        found = tallies.read(connection, date.min, date.max)
    return {
        (names[found.spot_ids[row]], f"{date.fromordinal(found.days[row])} {hour['hour']}"): hour[
            field
        ]
        for row, hour in zip(found.hour_rows, found.hours, strict=True)
        if hour[field]
    }


def ids(site):
    return list_recordings(site, None, "", 10)["id"].tolist()


def test_the_same_recording_is_stored_once(site):
    clip = recording("happy", "unreadable")
    assert not has_recording(site, clip.fingerprint)
    assert save_recording(site, "Gate", clip)
    assert not save_recording(site, "Lake", replace(clip, name="copy.mp4"))
    assert has_recording(site, clip.fingerprint)
    assert spots.spot_names(site) == ["Gate"]
    assert hourly(site) == {("Gate", "2026-05-01 10"): 2}
    assert hourly(site, "readable") == {("Gate", "2026-05-01 10"): 1}


def test_a_recording_that_fails_leaves_nothing(site):
    clip = recording("happy")
    broken = replace(clip, visits=(replace(clip.visits[0], probabilities=(1.0,)),))
    with pytest.raises(ValueError, match="shorter"):
        save_recording(site, "Gate", broken)
    assert not has_recording(site, clip.fingerprint)
    assert spots.spot_names(site) == []


def test_a_webcam_grows_across_midnight(site):
    run = recording("happy", start="2026-05-01T23:59+08:00", seconds=10, kind="webcam")
    for _repeat_after_a_lost_answer in range(2):
        extend_recording(site, "Gate", run, 0)
    extend_recording(site, "Gate", replace(run, visits=(), seconds=70), 1)
    late = replace(run.visits[0], offset_s=80)
    extend_recording(site, "Gate", replace(run, visits=(late,), seconds=85), 1)
    extend_recording(site, "Gate", replace(run, visits=(late, run.visits[0]), seconds=90), 1)
    assert hourly(site) == {("Gate", "2026-05-01 23"): 2, ("Gate", "2026-05-02 0"): 1}
    assert list(hourly(site, "filmed_s").values()) == [60, 30]
    assert list_recordings(site, None, "", 10)[["seconds", "visits"]].values.tolist() == [[90, 3]]


@given(
    st.lists(
        st.tuples(st.integers(0, 3000), st.integers(0, 9000), st.sampled_from(LABELS)), max_size=4
    )
)
def test_tallies_added_one_by_one_equal_a_recount(clips):
    site = scratch_site()
    for minutes, seconds, label in clips:
        start = (datetime(2026, 5, 1, tzinfo=UTC) + timedelta(minutes=minutes)).isoformat()
        save_recording(site, "Gate", recording(label, label, start=start, seconds=seconds))

    def stored():
        with reading(site) as connection:
            return connection.execute(schema.tallies.select().order_by("day", "model")).all()

    added = stored()
    with writing(site) as connection:
        tallies.recount_all(connection)
    assert stored() == added


def test_two_cameras_at_a_spot_do_not_double_its_filmed_time(site):
    save_recording(site, "Gate", recording(seconds=600))
    save_recording(site, "Gate", recording(start="2026-05-01T10:05+08:00", seconds=600))
    assert hourly(site, "filmed_s") == {("Gate", "2026-05-01 10"): 900}


def test_a_recording_moves_to_another_spot_and_time_and_can_be_removed(site):
    save_recording(site, "Gate", recording("sad"))
    save_recording(site, "Gate", clip := recording("happy", "happy"))
    move_recordings(site, ids(site)[:1], "Lake", datetime.fromisoformat("2027-06-03T15:00+08:00"))
    assert hourly(site) == {("Gate", "2026-05-01 10"): 1, ("Lake", "2027-06-03 15"): 2}
    remove_recordings(site, ids(site)[:1])
    assert hourly(site) == {("Gate", "2026-05-01 10"): 1}
    assert save_recording(site, "Gate", clip)


@pytest.mark.parametrize(
    ("zone", "start", "expected"),
    [
        ("Asia/Kolkata", "2026-05-01T18:29:59Z", {"2026-05-01 23": 1, "2026-05-02 0": 1}),
        ("Europe/Berlin", "2026-03-29T00:59:59Z", {"2026-03-29 1": 1, "2026-03-29 3": 1}),
        ("Europe/Berlin", "2026-10-25T00:59:59Z", {"2026-10-25 2": 2}),
        ("America/Santiago", "2026-09-06T03:59:59Z", {"2026-09-05 23": 1, "2026-09-06 1": 1}),
    ],
)
def test_days_and_hours_follow_the_sites_zone(site, zone, start, expected):
    save_recording(site, "Gate", recording("happy", "sad", start=start))
    assert spots.site_zone(site).key == "Asia/Shanghai"
    spots.change_site(site, "Park", zone)
    assert {when: count for (_, when), count in hourly(site).items()} == expected


def test_spots_are_renamed_archived_and_merged(site):
    save_recording(site, " Ticket\tgate ", recording("happy"))
    save_recording(site, "TICKET GATE", recording("happy"))
    save_recording(site, "湖", recording("sad"))
    gate, lake = spots.all_spots(site)
    with pytest.raises(UserError, match="already"):
        spots.change_spot(site, replace(lake, name="ticket gate"))
    spots.change_spot(site, replace(gate, name="Gate"))
    spots.change_spot(site, replace(lake, archived=True))
    assert spots.spot_names(site) == ["Gate"]
    spots.merge_spots(site, lake.id, gate.id)
    assert hourly(site) == {("Gate", "2026-05-01 10"): 3}
    assert len(spots.all_spots(site)) == 1


def test_new_visits_bring_a_spot_out_of_the_archive(site):
    spots.add_spot(site, "Gate")
    spots.change_spot(site, replace(spots.all_spots(site)[0], archived=True))
    save_recording(site, "Gate", recording("happy"))
    assert spots.spot_names(site) == ["Gate"]


@pytest.mark.parametrize("name", ["", " \n\x00", "x" * 101])
def test_an_empty_or_overlong_name_is_refused(name):
    with pytest.raises(UserError):
        spots.clean_spot_name(name)
