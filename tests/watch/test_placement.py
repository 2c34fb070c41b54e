import cv2
import pytest
from PIL import Image

from core.errors import UserError
from core.store.addresses import Address
from core.store.sources import Source
from core.watch.placement import check_placement
from tests.footage import BACKDROP, SMILING, pair, resized, scene


@pytest.fixture
def source(tmp_path):
    return Source(1, "nvr", 1, "Gate", Address("folder", str(tmp_path)))


@pytest.mark.parametrize(
    ("picture", "zones", "good", "reason"),
    [
        (pair(), [], True, "large, sharp and frontal"),
        (pair(), [(0, 0, 1, 1)], None, "No face"),
        (scene((resized(SMILING, 70), 300, 180)), [], False, "too small"),
        (cv2.GaussianBlur(pair(), (0, 0), 5), [], False, "blurred"),
        (BACKDROP // 20, [], False, "too dark"),
    ],
)
def test_the_verdict_says_what_to_change(reader, source, tmp_path, picture, zones, good, reason):
    Image.fromarray(picture).save(tmp_path / "view.png")
    verdict = check_placement(source, reader).verdict(zones)
    assert verdict[0] is good and reason in verdict[1]


def test_an_empty_folder_has_nothing_to_show(reader, source):
    with pytest.raises(UserError, match="no photo or video"):
        check_placement(source, reader)
