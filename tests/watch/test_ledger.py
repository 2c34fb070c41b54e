"""From what a camera watched, through the outbox, to the report."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from core.store import sources, spots
from core.store.addresses import Address
from core.store.database import reading, writing
from core.store.recordings import list_recordings, remove_recordings
from core.store.spells import HOLD_MS, hold
from core.store.tallies import read
from core.visits import Visit
from core.watch.ledger import Ledger
from core.watch.news import Watched
from core.watch.outbox import Outbox, store_pieces
from tests.made_up import PERFECT

ZONE = ZoneInfo("Asia/Shanghai")
START = datetime(2026, 5, 1, 23, 59, tzinfo=ZONE)


class Desk:
    def __init__(self, site, path):
        sources.add_source(site, "gate", "Gate", Address("usb", "0"))
        (self.source,) = sources.all_sources(site)
        self.site, self.ledger, self.outbox = site, Ledger(), Outbox(path)

    def tell(self, until_s, *offsets):
        visits = tuple(Visit(offset, 2, 10, 0, PERFECT.response[3], "happy") for offset in offsets)
        watched = Watched(START.timestamp(), START.timestamp() + until_s, PERFECT, visits)
        self.outbox.put(self.ledger.pieces(self.source, watched, ZONE))

    def store(self):
        """Without striking anything off, as when the database's answer is lost."""
        with writing(self.site) as connection:
            self.removed = store_pieces(connection, "a", self.outbox.oldest()[0])
        table = list_recordings(self.site, None, "", 9).sort_values("start")
        return table[["spot", "seconds", "visits"]].to_numpy().tolist()


@pytest.fixture
def desk(site, tmp_path):
    return Desk(site, tmp_path / "outbox.db")


def test_a_run_is_cut_at_midnight_and_storing_it_again_doubles_nothing(desk):
    desk.tell(10, 0, 5)
    assert desk.store() == [["Gate", 10, 2]]
    for second in range(11, 70):
        desk.tell(second)
    desk.tell(80, 55, 70)
    assert len(desk.outbox.oldest()[0]) == 3
    assert desk.store() == desk.store() == [["Gate", 60, 3], ["Gate", 20, 1]]
    with reading(desk.site) as connection:
        hours = read(connection, START.date(), START.date().replace(day=2)).hours
    assert (hours["filmed_s"].sum(), hours["visits"].sum()) == (80, 4)


def test_time_that_could_not_be_kept_stays_a_gap(desk):
    desk.tell(10, 5)
    desk.ledger.break_off(START.timestamp() + 30)
    desk.tell(40, 25, 35)
    assert desk.store() == [["Gate", 10, 1], ["Gate", 10, 1]]


def test_what_another_machine_has_read_meanwhile_is_not_stored_again(desk):
    desk.tell(80, 5, 40, 70)
    start_ms = round(START.timestamp() * 1000)
    with writing(desk.site) as connection:
        hold(connection, "a", [desk.source.id], start_ms - HOLD_MS)
        hold(connection, "b", [desk.source.id], start_ms + 30_000)
    assert desk.store() == [["Gate", 30, 1]]


def test_waiting_visits_follow_a_merged_spot(desk):
    desk.tell(10, 5)
    spots.add_spot(desk.site, "Bridge")
    spots.merge_spots(desk.site, desk.source.spot_id, spots.all_spots(desk.site)[0].id)
    assert desk.store() == [["Bridge", 10, 1]]


def test_a_running_recording_that_was_removed_does_not_come_back_without_its_visits(desk):
    desk.tell(10, 5)
    desk.store()
    desk.outbox.strike_off(desk.outbox.oldest()[1])
    remove_recordings(desk.site, list_recordings(desk.site, None, "", 9)["id"].tolist())
    desk.tell(20, 15)
    assert desk.store() == []
    assert desk.ledger.is_writing(desk.removed)
