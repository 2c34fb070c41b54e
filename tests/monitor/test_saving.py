import io
from types import SimpleNamespace

import pytest

from core.monitor import fingerprints
from core.monitor.intake import store_files
from core.monitor.jobs import UnfinishedError
from core.store.database import open_site
from core.vision.disk import Found
from tests.footage import BACKDROP, SMILING, STERN, walk, write_video

NAME = "ch01_20260501093000"


def store(reader, path, advance=lambda _share: None):
    """As `analyze` does, but read in this process."""
    here = SimpleNamespace(
        read=lambda jobs, _: ((job, job.attempt(reader, advance)) for job in jobs)
    )
    told = []
    store_files(
        open_site(),
        "Gate",
        [Found.at(path)],
        None,
        here,
        None,
        lambda _, result: told.append(result),
    )
    return told[0]


@pytest.fixture
def video(tmp_path):
    pictures = walk(SMILING, 2) + [BACKDROP] * 10 + walk(STERN, 2)
    return write_video(tmp_path / f"{NAME}.ts", pictures)


@pytest.mark.parametrize("shares", [(0.6, 1), (1, 0.6)], ids=["grows", "half a copy"])
def test_a_recording_met_at_two_lengths_counts_once(reader, video, stored_visits, shares):
    whole = video.read_bytes()
    for share in shares:
        video.write_bytes(whole[: int(len(whole) * share)])
        store(reader, video)
    assert stored_visits().expression.tolist() == ["happy", "neutral"]


def test_two_cameras_that_began_together_both_count(reader, video, stored_visits):
    store(reader, video)
    store(reader, write_video(video, walk(STERN, 2)))
    assert len(stored_visits()) == 3


def test_a_file_that_changes_while_it_is_read_is_left_for_later(reader, video, stored_visits):
    with video.open("ab", buffering=0) as recorder:
        result = store(reader, video, lambda _share: recorder.write(b"\0"))
    assert isinstance(result, UnfinishedError)
    assert stored_visits().empty


def test_a_large_file_is_known_by_samples_from_end_to_end():
    content = bytes(fingerprints.WHOLE_BYTES + 1)
    variants = [content, b"x" + content[1:], content[:-1] + b"x", content + b"\0"]
    assert len({fingerprints.fingerprint(io.BytesIO(variant)) for variant in variants}) == 4
