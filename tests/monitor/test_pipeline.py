import cv2
import numpy as np
import pytest
from matplotlib.cbook import get_sample_data
from skimage.data import astronaut

from core.monitor.pipeline import FIXTURE, GLIMPSE, Pipeline
from core.monitor.sample import landscape, paste
from core.vision.faces import Faces
from core.vision.media import Frame
from core.vision.search import Search
from tests.footage import BACKDROP, SMILING, STERN, pair, play, resized, scene, walk

POSTER = (STERN, 480, 110)


def photo_visits(reader, picture):
    pipeline = Pipeline(reader)
    pipeline.read_photo(Frame(0, picture))
    return sorted(visit.expression for visit in pipeline.visits)


def noisy(pictures):
    rng = np.random.default_rng(0)
    grains = rng.normal(0, 4, (7, *BACKDROP.shape))
    return ((p + grains[n % 7]).clip(0, 255).astype(np.uint8) for n, p in enumerate(pictures))


@pytest.mark.parametrize("quality", [75, 90, 95])
def test_a_collar_or_a_badge_is_no_second_face(reader, quality):
    hopper = cv2.imread(get_sample_data("grace_hopper.jpg", asfileobj=False), cv2.IMREAD_COLOR_RGB)
    for portrait in (astronaut(), cv2.resize(hopper, None, fx=3, fy=3)):
        saved = cv2.imencode(".jpg", portrait[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
        assert len(photo_visits(reader, cv2.imdecode(saved, cv2.IMREAD_COLOR_RGB))) == 1


def test_a_small_clear_face_held_before_a_chest_counts(reader):
    picture = cv2.resize(astronaut(), None, fx=2, fy=2)
    paste(picture, cv2.resize(STERN, (140, 140)), 450, 600)
    assert "neutral" in photo_visits(reader, picture)


def test_each_face_in_a_photo_is_a_visit(reader):
    assert photo_visits(reader, pair()) == ["happy", "neutral"]


@pytest.mark.parametrize("picture", [BACKDROP, BACKDROP[:1, :1], BACKDROP[:2]])
def test_no_face_is_no_visit(reader, picture):
    assert photo_visits(reader, picture) == []
    assert play(reader, [picture] * 3).visits == []


@pytest.mark.parametrize(
    "head", [resized(SMILING, 46), cv2.GaussianBlur(SMILING, (0, 0), 5)], ids=["small", "blurred"]
)
def test_a_poor_face_is_unreadable_not_neutral(reader, head):
    assert photo_visits(reader, scene((head, 320, 180))[80:280, 200:440]) == ["unreadable"]


def test_a_face_cut_by_the_edge_has_its_box_inside_the_picture(reader):
    (box,) = Pipeline(reader).read_photo(Frame(0, scene((SMILING, 28, 180)))).boxes
    assert box[0] == 0


def test_a_tilted_face_is_read_like_an_upright_one(reader):
    tilted = cv2.warpAffine(SMILING, cv2.getRotationMatrix2D((75, 75), 30, 1), (150, 150))
    assert photo_visits(reader, scene((tilted, 320, 180))) == ["happy"]


def test_a_walk_is_one_visit_with_its_time(reader):
    (visit,) = play(reader, [BACKDROP] * 5 + walk(fps=5) + [BACKDROP] * 5).visits
    assert (visit.offset_s, visit.seconds) == pytest.approx((1, 3), abs=0.41)
    assert visit.expression == "happy"


def test_visitors_keep_their_visit_behind_a_pillar_and_each_other(reader):
    pictures = [scene((STERN, 600 - 20 * n, 190), (SMILING, 40 + 20 * n, 170)) for n in range(28)]
    for picture in pictures:
        picture[:, 150:230] = 70
    assert sorted(visit.expression for visit in play(reader, pictures).visits) == [
        "happy",
        "neutral",
    ]


def test_the_next_visitor_at_the_same_place_is_a_new_visit(reader):
    first, second = scene((SMILING, 300, 180)), scene((STERN, 300, 180))
    assert len(play(reader, [first] * 8 + [BACKDROP] * 5 + [second] * 8).visits) == 2


@pytest.mark.parametrize(("step", "y"), [(22, 130), (17, 150), (29, 100)])
def test_a_poster_is_set_aside_though_people_pass_before_it(reader, step, y):
    pictures = [scene(POSTER, (SMILING, step * n - 100, y)) for n in range(75)]
    pipeline = play(reader, noisy(pictures))
    assert [visit.expression for visit in pipeline.visits] == ["happy"]
    assert pipeline.set_aside[FIXTURE] == 1


def test_a_poster_is_set_aside_though_the_light_changes(reader):
    pictures = (cv2.convertScaleAbs(scene(POSTER), alpha=1 - n / 250) for n in range(60))
    assert play(reader, pictures).visits == []


def test_someone_who_sits_still_and_only_blinks_is_a_visit(reader):
    shut = SMILING.copy()
    for x in (59, 91):
        cv2.ellipse(shut, (x, 67), (8, 4), 0, 0, 360, (205, 170, 145), -1)
    pictures = [scene((shut if n % 20 == 19 else SMILING, 320, 180)) for n in range(65)]
    assert len(play(reader, noisy(pictures)).visits) == 1


def test_someone_who_walks_in_and_then_stands_still_is_a_visit(reader):
    pictures = walk(seconds=2, fps=5)
    assert len(play(reader, pictures + [pictures[-1]] * 70).visits) == 1


def test_leaves_in_the_wind_are_not_searched_for_ever_but_a_face_among_them_is_found(reader):
    leaves = cv2.resize(
        np.random.default_rng(0).integers(60, 140, (30, 60, 3), np.uint8), (640, 360)
    )
    swaying = [np.roll(leaves, 6 * (n % 2), axis=1) for n in range(58)]
    search = Search(np.array([640, 360]))
    looks = [sum(map(len, search.plan(n / 5, swaying[n], Faces()))) for n in range(50)]
    assert sum(looks[:5]) >= 5 > sum(looks[30:])
    arriving = [scene((SMILING, 9 * n - 200, 180), backdrop=swaying[n]) for n in range(50, 58)]
    (visit,) = play(reader, swaying[:50] + arriving).visits
    assert visit.offset_s <= 10.4


def test_a_glimpse_is_counted_with_its_reason(reader):
    pipeline = play(reader, [scene((SMILING, 300, 180))] + [BACKDROP] * 5)
    assert (pipeline.visits, pipeline.set_aside) == ([], {GLIMPSE: 1})


def test_a_change_of_resolution_does_not_split_a_visit(reader):
    pictures = walk(fps=5)
    pictures[7:] = [cv2.resize(picture, (480, 270)) for picture in pictures[7:]]
    assert len(play(reader, pictures).visits) == 1


@pytest.mark.parametrize("place", [(70, 60), (960, 540), (1800, 1000)])
def test_a_48_px_face_anywhere_in_1080p_is_tracked_within_a_second(reader, place):
    backdrop, (x, y) = landscape(1920, 1080), place
    walking = [scene((resized(SMILING, 98), x + 8 * n, y), backdrop=backdrop) for n in range(7)]
    (visit,) = play(reader, [backdrop, *walking]).visits
    assert visit.offset_s <= 1.2
