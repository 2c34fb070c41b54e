import io
import time

import av

from core.monitor.batch import Batch
from core.monitor.preview import jpeg
from core.monitor.sample import sample_clip
from tests.footage import pair


def finished(files):
    batch = Batch(files)
    while batch.running:
        time.sleep(0.05)
    return batch


def test_the_sample_has_two_visitors_and_a_preview_that_plays(home):
    (result,) = finished([("sample.mp4", sample_clip())]).results
    assert [visit.expression for visit in result.outcome.visits] == ["happy", "neutral"]
    assert len(list(av.open(io.BytesIO(result.preview)).decode(video=0))) > 20
    assert not home.exists()


def test_a_bad_file_and_a_copy_are_named_and_the_rest_go_on():
    batch = finished([("bad.mp4", b"junk"), ("a.jpg", jpeg(pair())), ("b.jpg", jpeg(pair()))])
    assert [str(failure).split()[0] for failure in batch.failures] == ["bad.mp4", "b.jpg"]
    assert list(batch.readings().file) == ["a.jpg", "a.jpg"]
    assert batch.unfinished == []


def test_a_stopped_file_gives_no_half_result():
    batch = Batch([("sample.mp4", sample_clip())])
    batch.stop()
    assert (batch.results, batch.unfinished) == ([], ["sample.mp4"])


def test_a_decoders_own_error_is_named_and_the_rest_go_on(monkeypatch):
    def out_of_memory(*_arguments):
        raise MemoryError

    monkeypatch.setattr("core.vision.media.to_rgb", out_of_memory)
    batch = finished([("a.mp4", sample_clip()), ("b.jpg", jpeg(pair()))])
    assert list(map(str, batch.failures)) == ["Reading a.mp4 failed: MemoryError()"]
    assert len(batch.results) == 1
