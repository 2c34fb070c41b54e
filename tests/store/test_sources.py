from datetime import UTC, datetime, time, timedelta
from urllib.parse import unquote, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import UserError
from core.satisfaction.report import build_report
from core.store import sources, spots
from core.store.addresses import parse_address
from core.store.database import writing
from core.store.exports import visit_tables
from core.store.hours import Hours
from core.store.overview import overview
from core.store.recordings import list_recordings, save_recording
from core.store.retention import retention_days, set_retention, visits_older_than
from core.store.spells import HOLD_MS, Spell, hold, latest_spells, put_spells, release
from tests.made_up import recording

CAMERA = parse_address("network", "rtsp://admin:p#ss@w%rd@192.0.2.64:554/Streaming/Channels/101")


@given(st.text("ab1#@%:/? 密", min_size=1, max_size=12))
def test_any_password_reaches_the_camera_and_is_never_shown(password):
    place = "rtsp://192.0.2.64/cam/realmonitor?channel=1&subtype=0"
    pasted = parse_address("network", place.replace("//", f"//admin:{password}@"))
    assert pasted == parse_address("network", place, "admin", password)
    url = urlsplit(pasted.urls()[0])
    assert (url.hostname, unquote(url.password), str(pasted)) == ("192.0.2.64", password, place)
    assert repr(pasted) == "Address(kind='network', login='admin')"


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (
            "http://cam:88/v.cgi?user=a&pwd=se@c#ret&rate=0",
            "http://cam:88/v.cgi?user=a&pwd=***&rate=0",
        ),
        ("RTSP://Cam/user=a_password=secret_channel=1.sdp", "rtsp://cam/user=a_password=***"),
    ],
)
def test_a_password_in_the_path_is_hidden_and_survives_an_edit(typed, shown):
    address = parse_address("network", typed)
    assert str(address) == shown
    assert parse_address("network", shown, before=address) == address
    with pytest.raises(UserError, match="hidden part"):
        parse_address("network", shown.replace("cam", "other"), before=address)


def test_a_chinese_keyboards_colon_does_not_show_the_password_as_a_user_name():
    address = parse_address("network", "rtsp://admin：se：cret@192.0.2.64/live")
    assert (address.login, address.password) == ("admin", "se：cret")


def test_a_camera_is_the_same_with_or_without_its_usual_port():
    assert CAMERA.same_camera(CAMERA.place.replace(":554", ""))
    assert not CAMERA.same_camera(CAMERA.place.replace(":554", ":5540"))


def test_a_stored_password_is_kept_for_its_own_host_alone():
    moved = parse_address("network", str(CAMERA).replace("101", "102"), "admin", before=CAMERA)
    assert moved.password == CAMERA.password
    with pytest.raises(UserError, match="password again"):
        parse_address("network", "rtsp://192.0.2.65/live", "admin", before=CAMERA)


@pytest.mark.parametrize(
    ("kind", "typed"),
    [
        ("network", "admin:secret@192.0.2.64"),
        ("network", "rtsp://admin:secret"),
        ("network", "file:///secret"),
        ("network", "rtsp://cam:99999/secret"),
        ("network", "rtsp://cam/a\r\nsecret: b"),
        ("network", "rtsp://admin:secret@192.0.2.1/cam?user=a@b.example"),
        ("network", "rtsp://admin:2024/secret=b@192.0.2.1/cam"),
        ("usb", "/etc/secret"),
        ("folder", "secret"),
    ],
)
def test_a_bad_address_is_refused_without_being_repeated(kind, typed):
    with pytest.raises(UserError) as refusal:
        parse_address(kind, typed)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("hours", "open_at"),
    [
        (Hours(), [0, 9, 17, 23, 24, 26]),
        (Hours(time(9), time(17)), [9]),
        (Hours(weekdays=(0,)), [0, 9, 17, 23]),
        (Hours(time(17), time(2), (0,)), [17, 23, 24]),
    ],
)
def test_opening_hours_from_monday_on(hours, open_at):
    monday = datetime(2026, 5, 4)
    tried = [0, 9, 17, 23, 24, 26]
    assert [hour for hour in tried if hours.include(monday + timedelta(hours=hour))] == open_at


def test_a_source_is_stored_follows_its_spot_and_leaves_its_visits(site):
    hours = Hours(time(8, 30), time(17), (0, 6))
    key = sources.add_source(site, " North  gate", "Gate", CAMERA, hours)
    sources.set_zones(site, key, [(-1, 0.25, 0.5, 2), (0.5, 0.5, 0.5, 0.9)])
    for name, address in [("NORTH GATE", parse_address("usb", "0")), ("Again", CAMERA)]:
        with pytest.raises(UserError, match=r"North gate .*already"):
            sources.add_source(site, name, "Gate", address)
    save_recording(site, "Bridge", recording("happy"))
    bridge, gate = spots.all_spots(site)
    spots.merge_spots(site, gate.id, bridge.id)
    zones = ((0, 0.25, 0.5, 1),)
    stored = sources.Source(key, "North gate", bridge.id, "Bridge", CAMERA, hours, zones)
    assert sources.all_sources(site) == [stored]
    sources.remove_source(site, key)
    assert (sources.all_sources(site), build_report(site).totals.visits) == ([], 1)


def test_one_machine_holds_a_source_until_it_lets_go_or_falls_silent(site):
    key = sources.add_source(site, "gate", "Gate", CAMERA)
    with writing(site) as connection:
        tries = [
            ("a", 1),
            ("b", 2),
            ("a", 9),
            ("b", HOLD_MS + 8),
            ("b", HOLD_MS + 9),
            ("a", HOLD_MS + 10),
        ]
        held = [bool(hold(connection, machine, [key], now_ms)) for machine, now_ms in tries]
        assert held == [True, False, True, False, True, False]
        put_spells(connection, "b", [Spell(key, 5, 6, "live"), Spell(key, 5, 7, "live")])
        put_spells(connection, "a", [Spell(key, 8, 9, "offline")])
        release(connection, "b", [key])
        assert hold(connection, "a", [key], HOLD_MS + 11)
    assert latest_spells(site, key, 9) == [Spell(key, 5, 7, "live")]


def test_nothing_is_deleted_until_a_period_is_set_and_then_only_older_days(site):
    def save(days_ago):
        start = (datetime.now(UTC) - timedelta(days_ago)).isoformat()
        save_recording(site, "Gate", recording("happy", start=start, seconds=1))

    def kept():
        first, last = overview(site).extent
        return build_report(site, first, last).totals.visits, len(
            list_recordings(site, None, "", 9)
        )

    for days_ago in (400, 32, 30, 1):
        save(days_ago)
    assert (retention_days(site), kept(), visits_older_than(site, 30)) == (None, (4, 4), 2)
    with pytest.raises(UserError, match="7 to"):
        set_retention(site, 0)
    set_retention(site, 30)
    assert kept() == (2, 2)
    save(40)
    assert kept() == (2, 2)
    save(40)
    assert sum(map(len, visit_tables(site))) == 2
    set_retention(site, None)
    save(40)
    assert kept() == (3, 3)
