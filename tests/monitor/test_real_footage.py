"""Floors on real photos and video, so that quality cannot slip unseen."""

import pandas as pd
import pytest

from benchmarks.scenes import load, photo_scores
from core.monitor.pipeline import FIXTURE
from core.vision.media import open_media
from tests.footage import analyse, play


def test_the_walk_by_has_forty_visitors_and_a_poster(reader, shared):
    outcome, readings = analyse(reader, shared / "scenes/videos/walkby_720p.mp4")
    assert 38 <= len(outcome.visits) <= 42
    # One of these two is in profile and wears dark glasses.
    assert sum(12 < visit.offset_s < 19 for visit in outcome.visits) == 2
    assert outcome.set_aside[FIXTURE] == 1
    assert len(readings) == 300


@pytest.mark.parametrize(
    "name",
    [
        "three_walk_and_pause.mp4",
        "two_head_tilt.mp4",
        "one_smiling.mp4",
        "six_backs_to_camera.mp4",
        "sad_then_happy.mp4",
        "neutral_then_smile.mp4",
        "face_then_none.mov",
        "no_face.mp4",
        "acted_happy.mp4",
        "acted_sad.mp4",
        "acted_disgust.mp4",
    ],
)
def test_real_clips_have_a_visit_for_each_person_facing_the_camera(reader, shared, name):
    truth = pd.read_csv(shared / "scenes/videos.csv", index_col="file").loc[f"videos/{name}"]
    visits = analyse(reader, shared / "scenes/videos" / name)[0].visits
    assert len(visits) == truth.people_facing_camera
    if "happy" in str(truth.expression):
        assert visits[0].expression == "happy"


@pytest.mark.parametrize("stillest", [slice(None), slice(5, 20)])
def test_a_real_person_holding_still_is_no_poster(reader, shared, stillest):
    path = shared / "scenes/videos/one_smiling.mp4"
    with path.open("rb") as file, open_media(file, path.name) as video:
        pictures = [frame.picture for frame in video.frames()][stillest]
    assert len(play(reader, pictures * 6).visits) == 1


def test_most_faces_in_photos_are_found_and_little_else(reader, shared):
    recall, precision = photo_scores(reader, shared, slice(0, None, 2))
    assert recall > 0.8
    assert precision > 0.96


def test_scenery_and_animals_have_no_faces(reader, shared):
    photos = [path for path in shared.glob("scenes/noface/*") if "statue" not in path.name]
    assert [path.name for path in photos if reader.finder.in_photo(load(path))] == []
