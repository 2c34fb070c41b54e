import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.vision.detector import tile_centres
from core.vision.faces import Faces
from core.vision.squares import cut_square, square_warp


def faces(*rows):
    """Each row is x, y, size and score."""
    table = np.array(rows, float)
    return Faces(table[:, :2], table[:, 2], np.zeros((len(rows), 6, 2)), table[:, 3])


def test_sightings_of_one_face_merge_and_neighbours_stay():
    merged = faces((100, 100, 50, 0.8), (104, 100, 50, 0.8), (150, 100, 50, 0.9)).merged()
    assert merged.centres == pytest.approx(np.array([[150, 100], [102, 100]]))


def test_a_scrap_of_a_face_does_not_move_its_box():
    merged = faces((100, 100, 80, 0.9), (120, 110, 30, 0.5)).merged()
    assert merged.boxes == pytest.approx(np.array([[60, 60, 80, 80]]))


@given(st.integers(10, 4000), st.integers(10, 4000), st.integers(200, 720), st.data())
def test_every_small_face_lies_whole_in_some_tile(width, height, side, data):
    face = min(side // 4, width, height)
    corner = np.array([data.draw(st.integers(0, length - face)) for length in (width, height)])
    offsets = np.abs(tile_centres(np.array([width, height]), side, side / 4) - corner - face / 2)
    assert (offsets <= (side - face) / 2 + 1e-6).all(axis=1).any()


@given(st.floats(-60, 60), st.floats(60, 180))
def test_a_place_in_a_cut_square_maps_back_to_the_picture(roll, side):
    picture = np.zeros((200, 200), np.float32)
    picture[88:94, 104:110] = 1
    centre = np.array([100.0, 100.0])
    cut = cut_square(picture, centre, side, 64, roll)
    place = [(axis * cut).sum() / cut.sum() + 0.5 for axis in np.indices(cut.shape)[::-1]]
    assert square_warp(centre, side, 64, roll) @ [*place, 1] == pytest.approx([107, 91], abs=0.4)
