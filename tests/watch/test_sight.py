import itertools

import numpy as np
import pytest

from core.errors import UserError
from core.vision.media import Frame
from core.watch.sight import Sight
from tests.footage import BACKDROP, SMILING, STERN, pair, scene, walk

NOISE = np.random.default_rng(0).integers(0, 4, (720, 640, 3), np.uint8)
NIGHT = np.full_like(BACKDROP, 8)
WALK = walk(fps=5)
_rows = itertools.count()


def quiet(seconds, picture=BACKDROP):
    return [picture + NOISE[next(_rows) % 360 :][:360] for _ in range(seconds * 5)]


def watch(reader, pictures, zones=()):
    """The states in turn, each run's seconds, and the visits."""
    news = []
    sight = Sight(reader, zones, news.append)
    for number, picture in enumerate(pictures):
        if isinstance(picture, UserError):
            sight.lose(picture)
        else:
            sight.see(None if picture is None else Frame(number / 5, picture))
    sight.end()
    watched = [one.watched for one in news if one.watched]
    runs = {one.since_s: round(one.until_s - one.since_s) for one in watched}
    states = [state for state, _ in itertools.groupby(one.state for one in news)]
    return states, list(runs.values()), [visit for one in watched for visit in one.visits], news


@pytest.mark.parametrize(
    ("pictures", "states", "runs", "visits"),
    [
        (lambda: quiet(15), "live", [15], 0),
        (lambda: WALK * 6, "live", [18], None),
        (lambda: quiet(2) + [pair()] * 70 + WALK, "live frozen live", [2, 3], 1),
        (lambda: quiet(1) * 15, "live frozen", [1], 0),
        (lambda: WALK + quiet(5, NIGHT) + quiet(2), "live dark live", [3, 2], 1),
        (lambda: [NIGHT] * 70, "dark", [], 0),
        (lambda: [*WALK, UserError("x"), *quiet(2)], "live offline live", [3, 2], 1),
    ],
    ids=["quiet", "looped", "frozen on faces", "encoder's cycle", "night", "black", "lost"],
)
def test_only_good_pictures_count_as_time_watched(reader, pictures, states, runs, visits):
    found = watch(reader, pictures())
    assert found[:2] == (states.split(), runs)
    assert visits in (None, len(found[2]))


def test_a_face_in_a_zone_is_no_visit(reader):
    pictures = [scene((SMILING, 90 + 8 * n, 180), (STERN, 550 - 4 * n, 170)) for n in range(12)]
    assert len(watch(reader, pictures)[2]) == 2
    assert [visit.expression for visit in watch(reader, pictures, [(0.6, 0, 1, 1)])[2]] == ["happy"]


def test_overload_is_told_with_its_rate_and_still_counts_as_watched(reader):
    halved = [picture if n % 2 else None for n, picture in enumerate(quiet(11))]
    states, runs, _visits, news = watch(reader, halved + quiet(21))
    assert (states, runs) == (["live", "overloaded", "live"], [32])
    assert "2.5 readings a second" in next(str(one.remark) for one in news if one.remark)
