import io
import json
import os
import shutil

import pandas as pd
import pytest
from PIL import Image

from core.labels import EXPRESSIONS
from core.monitor.sample import sample_clip
from tests.footage import BACKDROP, SMILING, pair, walk, write_video


def table(done):
    return pd.read_csv(io.StringIO(done.stdout))


def test_faces_reads_a_folder_names_what_it_cannot_and_stores_nothing(vistapulse, tmp_path, home):
    folder = tmp_path / "北门 [1]"
    folder.mkdir()
    Image.fromarray(pair()).save(folder / "pair.JPG")
    Image.fromarray(BACKDROP).save(folder / "hills.png")
    write_video(folder / "walk.mp4", walk(seconds=2))
    (folder / "broken.mp4").write_text("junk")
    (folder / "notes.txt").write_text("not media, so passed over")
    done = vistapulse("faces", folder, tmp_path / "gone.jpg", check=False)
    rows = table(done)
    assert list(rows) == [
        *("file", "seconds", "track", "x", "y", "width", "height", "expression"),
        *EXPRESSIONS,
    ]
    assert rows.groupby("file").track.nunique().tolist() == [2, 1]
    assert rows[list(EXPRESSIONS)].sum(axis=1).tolist() == pytest.approx([1] * 12, abs=0.001)
    assert done.returncode == 1
    for message in ["broken.mp4 is not", "gone.jpg cannot be opened", "hills.png: No visitor"]:
        assert message in done.stderr
    assert not home.exists()


def test_a_cropped_picture_always_gets_one_of_the_seven(vistapulse, tmp_path):
    Image.fromarray(SMILING[35:115, 35:115]).save(tmp_path / "a.png")
    Image.new("L", (5, 5)).save(tmp_path / "b.png")
    smile, blank = table(vistapulse("faces", tmp_path, "--cropped")).expression
    assert smile == "happy"
    assert blank in EXPRESSIONS


def test_a_recording_reaches_the_report_and_counts_once(vistapulse, tmp_path):
    video = tmp_path / "ch01_20260501093000.mp4"
    video.write_bytes(sample_clip())
    copy = shutil.copy(video, tmp_path / "renamed.mp4")
    assert "stored before" in vistapulse("analyze", video, copy, "--spot", "观景台").stdout
    visits = table(vistapulse("export", "visits"))
    assert visits.expression.tolist() == ["happy", "neutral"]
    assert visits.start.str.fullmatch(r"2026-05-01T09:30:0\d.*\+08:00").all()
    (spot,) = json.loads(vistapulse("report", "--format", "json").stdout)["spots"]
    assert (spot["name"], spot["visits"]) == ("观景台", 2)


def test_a_name_in_another_encoding_is_read(vistapulse, tmp_path):
    video = write_video(tmp_path / "a.mp4", walk(seconds=1))
    try:
        video = video.rename(tmp_path / os.fsdecode("北门 20260501093000.mp4".encode("gbk")))
    except (OSError, UnicodeError):
        pytest.skip("this file system takes only Unicode names")
    os.utime(video, (0, 0))
    assert table(vistapulse("faces", tmp_path)).track.nunique() == 1
    assert "Gate: 1," in vistapulse("analyze", video, "--spot=Gate").stdout


def test_a_file_with_no_time_waits_for_one(vistapulse, tmp_path, stored_visits):
    Image.fromarray(pair()).save(photo := tmp_path / "pair.png")
    assert "--start" in vistapulse("analyze", photo, "--spot", "Gate", check=False).stderr
    assert stored_visits().empty
    vistapulse("analyze", photo, "--spot", "Gate", "--start", "2026/5/1 9:30")
    assert [start[:16] for start in stored_visits().start] == ["2026-05-01T09:30"] * 2


def test_one_start_for_two_videos_is_refused(vistapulse, tmp_path, stored_visits):
    videos = [write_video(tmp_path / f"{n}.mp4", walk(seconds=n)) for n in (1, 2)]
    done = vistapulse("analyze", *videos, "--spot=Gate", "--start=2026-05-01 09:30", check=False)
    assert "--start is for one video" in done.stderr
    assert stored_visits().empty
