import os
import shutil
from dataclasses import replace
from datetime import UTC, datetime, time

import pytest

from core.store import sources
from core.store.addresses import Address
from core.store.backups import back_up, restore
from core.store.database import open_site
from core.store.hours import Hours
from core.store.recordings import list_recordings, remove_recordings
from core.store.source_files import count_files, files_of, give_time
from core.watch.folder import Folder
from tests.footage import BACKDROP, SMILING, STERN, scene, walk, write_video


@pytest.fixture
def root(tmp_path):
    (tmp_path / "录像 机").mkdir()
    return tmp_path / "录像 机"


def source_of(site, root):
    sources.add_source(site, "nvr", "Gate", Address("folder", str(root)))
    return sources.all_sources(site)[0]


def finish(*paths):
    for path in paths:
        os.utime(path, (1e9, 1e9))


def stored(site):
    table = list_recordings(site, None, "", 9).sort_values("start")
    return [(f"{row.start:%d %H:%M:%S}", row.seconds, row.visits) for row in table.itertuples()]


def test_each_file_is_stored_once_when_it_is_finished_and_has_a_time(site, root, reader):
    source, news = source_of(site, root), []
    folder = Folder(site, source, reader, news.append)
    named = write_video(root / "ch01_20240501101530.mp4", walk())
    nameless = write_video(root / "clip.mp4", walk(STERN))
    (broken := root / "broken.mp4").write_text("not a video")
    finish(nameless, broken)
    folder.catch_up()
    assert (stored(site), count_files(site, source.id)) == ([], {"needs_time": 1, "failed": 1})
    assert "broken.mp4 is not a photo" in str(files_of(site, source.id, ["failed"])[0].remark)

    give_time(site, source.id, "clip.mp4", datetime(2024, 5, 2, 1, tzinfo=UTC))
    finish(named, shutil.copy(named, root / "copy.mp4"))
    broken.unlink()
    folder = Folder(site, source, reader, news.append)
    folder.catch_up()
    assert stored(site) == [("01 10:15:30", 3, 1), ("02 09:00:00", 3, 1)]
    assert count_files(site, source.id) == {"done": 3}

    # What a manager removed stays removed, even after the drive was away.
    remove_recordings(site, list_recordings(site, None, "", 9)["id"].tolist())
    away = root.rename(root.with_name("away"))
    folder.catch_up()
    assert news[-1].state == "offline"
    root.mkdir()  # as the mount point of a drive that is away
    folder.catch_up()
    assert news[-1].state == "offline"
    root.rmdir()
    away.rename(root)
    folder.catch_up()
    assert (news[-1].state, stored(site)) == ("live", [])


def test_files_that_a_restore_took_away_are_read_again(root, reader, tmp_path):
    site = open_site()
    folder = Folder(site, source_of(site, root), reader, print)
    backup = back_up(site, tmp_path)
    finish(write_video(root / "ch01_20240501101530.mp4", walk()))
    folder.catch_up()
    restore(backup, tmp_path)
    assert stored(site) == []
    folder.catch_up()
    assert stored(site) == [("01 10:15:30", 3, 1)]


def test_a_file_that_is_cut_short_counts_and_says_where_it_ended(root, reader):
    site = open_site()
    source, path = source_of(site, root), write_video(root / "20240501_101530.mkv", walk() * 3)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    finish(path)
    Folder(site, source, reader, print).catch_up()
    ((_start, seconds, visits),) = stored(site)
    assert visits
    assert f"to 0:00:0{round(seconds)}," in str(files_of(site, source.id, ["done"])[0].remark)


def test_zones_and_opening_hours_apply_to_files(root, reader):
    site = open_site()
    both = [scene((SMILING, 90 + 4 * n, 180), (STERN, 550 - 2 * n, 170)) for n in range(30)]
    finish(
        write_video(root / "20240501_085956.mp4", walk() + [BACKDROP] * 10 + both),
        write_video(root / "20240501_030000.mp4", walk()),
    )
    source = replace(source_of(site, root), zones=((0.6, 0, 1, 1),), hours=Hours(time(9), time(17)))
    Folder(site, source, reader, print).catch_up()
    assert stored(site) == [("01 09:00:00", 3, 1)]
    assert count_files(site, source.id) == {"done": 2}
