import os
import time

import pytest

from core.monitor import folders
from core.monitor.folders import Tree, no_media
from core.vision.disk import Found, walk


def put(path, content=b"x", age_s=0):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    os.utime(path, (time.time() - age_s,) * 2)
    return path


def names(files):
    return [found.path.name for found in files]


@pytest.fixture
def wait(monkeypatch):
    """Moves the clock on."""
    now = [0.0]

    def wait(seconds):
        now[0] += seconds

    monkeypatch.setattr(folders.time, "monotonic", lambda: now[0])
    return wait


def test_a_recorders_tree_gives_its_recordings_and_nothing_else(tmp_path):
    wanted = ["2018-05-19/001/dav/10/10.36.45-10.45.00[R][0@0][0].dav", "北门 1/IMG.JPG"]
    others = ["a.idx", "b.dav_", "._c.mp4", ".Trash/d.mp4", "@eaDir/e.jpg", "$RECYCLE.BIN/f.mp4"]
    for name in wanted + others:
        put(tmp_path / name)
    (tmp_path / "北门 1/back").symlink_to(tmp_path)
    assert [found.path for found in walk([tmp_path])] == [tmp_path / name for name in wanted]


def test_a_file_that_is_named_is_taken_whatever_its_ending(tmp_path):
    assert names(walk([put(tmp_path / "export.bin")])) == ["export.bin"]


def test_what_cannot_be_opened_is_named(tmp_path):
    (tmp_path / "link.mp4").symlink_to(tmp_path / "nowhere")
    (tmp_path / "empty").mkdir()
    paths = [tmp_path, tmp_path / "gone", tmp_path / "empty"]
    link, gone, empty = map(str, Tree(paths, 0).look().failures + no_media(paths))
    assert "link.mp4 cannot be opened" in link
    assert "gone cannot be opened" in gone
    assert "empty holds no photos or videos" in empty


@pytest.mark.parametrize("clock_ahead_s", [0, 3600])
def test_a_file_is_left_until_it_has_stopped_growing(tmp_path, wait, clock_ahead_s):
    put(tmp_path / "old.mp4", age_s=60)
    tree = Tree([tmp_path], quiet_s=30)
    for size in (1, 2, 3):
        put(tmp_path / "new.mp4", b"x" * size, -clock_ahead_s)
        wait(40)
        listing = tree.look()
        assert (names(listing.finished), names(listing.unfinished)) == (["old.mp4"], ["new.mp4"])
    wait(31)
    assert names(tree.look().finished) == ["new.mp4", "old.mp4"]


def test_a_single_pass_takes_a_fresh_copy_and_leaves_a_growing_file(tmp_path, wait, monkeypatch):
    copied, growing = put(tmp_path / "copied.mp4"), put(tmp_path / "growing.mp4")
    monkeypatch.setattr(folders.time, "sleep", lambda s: (wait(s), put(growing, b"more")))
    listing = Tree([tmp_path], quiet_s=3).settle()
    assert (listing.finished, listing.unfinished) == ([Found.at(copied)], [Found.at(growing)])
