import av
import cv2
import numpy as np
import pytest
from skimage.data import coffee

from benchmarks.gaze_sittings import mouth_covered, tight_crop
from core.gaze.camera import GREEN, PREVIEW_PX, RED, Camera, preview
from core.gaze.classic import eye_box, eye_crop
from core.gaze.features import describe


def watch(pictures, fps=25):
    camera = Camera()
    return [camera.see(picture, i / fps, 100 + i / fps) for i, picture in enumerate(pictures)]


def clip(shared, name):
    with av.open(shared / "scenes" / "videos" / name) as video:
        return [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]


def complaints(sight):
    return " ".join(text for good, text in sight.hints if not good)


def test_features_ignore_the_faces_place_size_and_brightness(finder, portrait):
    eyes = finder.find(portrait)
    plain = describe(portrait, eyes)
    versions = [
        tight_crop(portrait, eyes.mesh),
        cv2.resize(portrait, None, fx=4, fy=4),
        portrait // 2,
        mouth_covered(portrait, eyes.mesh, 1),
    ]
    mirrored = cv2.flip(portrait, 1)
    other = np.linalg.norm(describe(mirrored, finder.find(mirrored)) - plain)
    for version in versions:
        assert np.linalg.norm(describe(version, finder.find(version)) - plain) < other * 0.7


@pytest.mark.parametrize(
    "picture", [coffee(), np.zeros((480, 640, 3), np.uint8), np.zeros((1, 1, 3), np.uint8)]
)
def test_no_eyes_are_found_where_there_is_no_face(finder, picture):
    assert finder.find(picture) is None
    assert "No face" in complaints(watch([picture])[0])


def test_the_preview_is_mirrored_and_marks_the_face_and_the_eyes(finder, portrait):
    picture = portrait[:, 150:].copy()
    eyes = finder.find(picture)
    shown = preview(picture, eyes)
    red = np.argwhere((shown == RED).all(axis=2))[:, ::-1] * picture.shape[1] / PREVIEW_PX
    low, high = eye_box(eyes)
    assert red.min(axis=0) == pytest.approx([picture.shape[1] - high[0], low[1]], abs=4)
    assert low == pytest.approx(eyes.outlines.min(axis=(0, 1)) - 5, abs=0.5)
    assert (shown == GREEN).all(axis=2).sum() > 300
    picture[:, : low[0] + 10] = 0
    crop = eye_crop(picture, eyes)
    assert crop.shape == (25, 50, 3)
    assert crop[:, -1].max() == 0 < crop[:, 0].max()


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        (lambda p: p // 5, "Too dark"),
        (lambda p: cv2.copyMakeBorder(p, 300, 300, 400, 400, cv2.BORDER_CONSTANT), "closer"),
        (lambda p: p[70:370, 170:490].copy(), "Move back"),
        (lambda p: np.roll(p, 200, axis=1), "middle of the picture"),
    ],
)
def test_hints_name_what_is_wrong(portrait, change, advice):
    assert complaints(watch([portrait])[0]) == ""
    assert advice in complaints(watch([change(portrait)])[0])


def test_a_second_face_is_mentioned_and_not_followed(portrait):
    face = portrait[:, 160:500]
    alone, both = np.hstack([face, face * 0]), np.hstack([face, face])
    hidden = np.hstack([face * 0, face])
    sights = watch([alone, *[both] * 7, hidden, both], fps=5)
    assert "Someone else" in complaints(sights[-3])
    assert sights[-2].eyes is None
    assert all(sight.eyes.centres[0, 0] < face.shape[1] for sight in sights if sight.eyes)


def test_the_face_is_kept_when_the_picture_changes_size(portrait):
    large, small = watch([portrait, cv2.resize(portrait, None, fx=0.5, fy=0.5)])
    assert small.eyes.centres * 2 == pytest.approx(large.eyes.centres, abs=3)


def test_a_real_blink_gives_no_reading_and_a_face_that_left_is_not_imagined(shared):
    sights = watch(clip(shared, "face_then_none.mov")[:95])
    assert [i for i in range(70) if sights[i].reading is None] in ([26, 27], [26, 27, 28])
    assert all(sight.eyes for sight in sights[:70])
    assert not any(sight.eyes for sight in sights[80:])
