import io
import tracemalloc
import wave
from datetime import UTC, datetime
from fractions import Fraction

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image

from benchmarks import limits as past
from core.errors import UserError
from core.monitor.files import analyse_path
from core.vision import media
from tests.footage import analyse, pair, walk, write_dav, write_video


def read(path):
    with path.open("rb") as file, media.open_media(file, path.name) as opened:
        return opened, opened.created, list(opened.frames())


def difference(one, other):
    return np.abs(one.astype(int) - other).mean()


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("a.JPG", "RGB"),
        ("a.jpg", "CMYK"),
        ("a.png", "RGBA"),
        ("a.png", "P"),
        ("a.webp", "RGB"),
        ("a.heic", "RGB"),
        ("景区 大门.tif", "RGB"),
    ],
)
def test_photo_formats_give_the_plain_picture(tmp_path, name, mode):
    image = Image.fromarray(pair())
    (image.quantize() if mode == "P" else image.convert(mode)).save(tmp_path / name)
    assert difference(read(tmp_path / name)[2][0].picture, pair()) < 3


@pytest.mark.parametrize("name", ["deep.png", "deep.tif"])
def test_sixteen_bit_grey_is_scaled_not_clipped(tmp_path, name):
    grey = cv2.cvtColor(pair(), cv2.COLOR_RGB2GRAY)
    Image.fromarray(grey.astype(np.uint16) * 257).save(tmp_path / name)
    assert difference(read(tmp_path / name)[2][0].picture, grey[..., None]) < 1


@pytest.mark.parametrize("name", ["phone.jpg", "phone.heic"])
def test_a_phone_photo_is_turned_upright_and_gives_its_time(tmp_path, name):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2026:05:01 10:15:30"
    Image.fromarray(np.rot90(pair())).save(tmp_path / name, exif=exif.tobytes())
    _, created, frames = read(tmp_path / name)
    assert difference(frames[0].picture, pair()) < 3
    assert created == datetime(2026, 5, 1, 10, 15, 30)


def test_boxes_in_a_reduced_photo_are_in_the_files_own_pixels(tmp_path, reader, monkeypatch):
    Image.fromarray(pair()).resize((1280, 720)).save(tmp_path / "large.jpg")
    monkeypatch.setattr(media, "WORKING_PX", 640)
    boxes = analyse(reader, tmp_path / "large.jpg")[1][0].boxes
    assert sorted(boxes[:, 0] + boxes[:, 2] / 2) == pytest.approx([340, 900], abs=15)


def test_a_phone_video_is_turned_upright_and_gives_its_time(tmp_path):
    def setup(out, stream):
        stream.set_display_rotation(-90)
        out.metadata["creation_time"] = "2026-05-01T02:15:30Z"

    _, created, frames = read(write_video(tmp_path / "a.mov", [np.rot90(pair())] * 3, setup=setup))
    assert difference(frames[0].picture, pair()) < 4
    assert created == datetime(2026, 5, 1, 2, 15, 30, tzinfo=UTC)


def test_wide_pixels_are_stretched_back(tmp_path):
    def setup(_out, stream):
        stream.codec_context.sample_aspect_ratio = Fraction(2)

    path = write_video(tmp_path / "a.mp4", [cv2.resize(pair(), (320, 360))] * 3, setup=setup)
    assert read(path)[2][0].picture.shape == (360, 640, 3)


@pytest.mark.parametrize(
    ("codec", "container", "header"),
    [("libx265", "mp4", b""), ("libx264", "vob", b"IMKH" + bytes(36)), ("libx264", "h264", b"")],
    ids=["H.265", "Hikvision", "bare H.264"],
)
def test_recorder_formats_named_mp4_are_read(tmp_path, reader, codec, container, header):
    path = write_video(tmp_path / "a.mp4", walk(seconds=2, fps=25), 25, codec, container)
    path.write_bytes(header + path.read_bytes())
    outcome, readings = analyse(reader, path)
    assert [visit.expression for visit in outcome.visits] == ["happy"]
    assert (len(readings), outcome.seconds) == pytest.approx((10, 2), rel=0.11)
    assert not outcome.damaged


@pytest.mark.parametrize(
    ("codec", "preamble"), [("libx264", b""), ("libx265", b"DAHUA".ljust(1024, b"\0"))]
)
def test_a_dahua_recording_is_read_and_gives_the_recorders_time(tmp_path, reader, codec, preamble):
    began = datetime(2023, 1, 31, 23, 59, 59)
    path = write_dav(tmp_path / "a.dav", walk(seconds=2), began, 10, codec, preamble)
    outcome, readings = analyse(reader, path)
    assert [visit.expression for visit in outcome.visits] == ["happy"]
    assert [frame.seconds for frame in readings] == pytest.approx(np.arange(10) / 5, abs=0.11)
    assert (outcome.damaged, read(path)[1]) == (False, began)


@pytest.mark.parametrize("name", ["a.avi", "a.mp4", "a.mkv", "a.ts", "a.flv"])
def test_pictures_that_are_stored_out_of_order_do_not_stretch_time(tmp_path, name):
    video, _, frames = read(write_video(tmp_path / name, walk(seconds=2, fps=25), 25))
    assert (video.read_s, len(frames)) == pytest.approx((2, 10), rel=0.11)
    assert not video.damaged


@pytest.mark.parametrize("container", ["mpegts", "vob"])
def test_time_goes_on_when_the_stamps_wrap(tmp_path, container):
    stamps = [2**33 // 90 - 1000 + 100 * n for n in range(20)]
    path = write_video(tmp_path / "a.mp4", walk(seconds=2), container=container, stamps_ms=stamps)
    assert read(path)[0].read_s == pytest.approx(2, abs=0.11)


def test_ten_hours_take_no_more_memory_than_one(tmp_path, reader):
    visitor = [cv2.resize(picture, (320, 180)) for picture in walk(seconds=0.6, fps=5)]
    stamps = [1_200_000 * turn + 200 * n for turn in range(31) for n in range(3)]
    path, held = write_video(tmp_path / "a.mkv", visitor * 31, stamps_ms=stamps), []
    tracemalloc.start()
    with analyse_path(path, reader) as analysis:
        for _step in analysis.steps():
            held.append(tracemalloc.get_traced_memory()[0])
        outcome = analysis.outcome()
    tracemalloc.stop()
    assert (len(outcome.visits), outcome.seconds) == pytest.approx((31, 36_000), abs=0.9)
    assert held[-1] - held[11] < visitor[0].nbytes


def test_times_come_from_the_stamps_not_the_frame_count(tmp_path):
    stamps = [0, 40, 80, 400, 1000, 1040, 3000]
    path = write_video(tmp_path / "a.mkv", walk()[: len(stamps)], 25, stamps_ms=stamps)
    assert [frame.seconds for frame in read(path)[2]] == [0, 0.4, 1, 3]


def test_time_goes_on_when_the_stamps_jump_back(tmp_path):
    path = write_video(tmp_path / "a.ts", walk(seconds=2))
    path.write_bytes(path.read_bytes() * 2)
    times = [frame.seconds for frame in read(path)[2]]
    assert (np.diff(times) > 0).all()
    assert times[-1] == pytest.approx(3.8, abs=0.25)


@pytest.mark.parametrize("name", ["a.mkv", "a.ts", "a.vob", "a.avi", "a.dav"])
def test_a_file_cut_short_counts_to_where_it_ends(tmp_path, reader, name):
    if (path := tmp_path / name).suffix == ".dav":
        write_dav(path, walk(seconds=4), datetime(2023, 1, 31), 10)
    else:
        write_video(path, walk(seconds=4))
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    outcome, _ = analyse(reader, path)
    assert len(outcome.visits) == 1
    assert 1 < outcome.seconds < 3.5
    assert f"to 0:00:0{round(outcome.seconds)}" in outcome.remarks()[0]


def test_an_mp4_cut_short_before_its_index_is_refused_with_that_cause(tmp_path):
    path = write_video(tmp_path / "a.mp4", walk(seconds=1))
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(UserError, match=r"a\.mp4 was cut short"):
        read(path)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.mp4", "", "is empty"),
        ("notes.jpg", "not a picture " * 50, "not a photo or a video"),
        (
            "list.m3u8",
            "#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\n{}\n#EXT-X-ENDLIST\n",
            "not a",
        ),
        ("list.mp4", "ffconcat version 1.0\nfile real.ts\n", "not a photo or a video"),
    ],
)
def test_what_is_not_media_is_refused_by_name(tmp_path, name, content, cause):
    real = write_video(tmp_path / "real.ts", walk(seconds=0.3))
    (tmp_path / name).write_text(content.format(real))
    with pytest.raises(UserError, match=f"{name} .*{cause}"):
        read(tmp_path / name)


def test_sound_is_refused_as_sound(tmp_path):
    with wave.open(str(tmp_path / "a.wav"), "w") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000))
    with pytest.raises(UserError, match="only sound"):
        read(tmp_path / "a.wav")


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp", "a.heic", "a.tif"])
def test_half_a_photo_is_refused(tmp_path, name):
    path = tmp_path / name
    Image.fromarray(pair()).save(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(UserError, match=f"{name} .*damaged"):
        read(path)


def test_a_vast_photo_is_refused_before_it_is_unpacked(tmp_path):
    Image.new("1", (15_000, 15_000)).save(tmp_path / "vast.png")
    with pytest.raises(UserError, match="more than 210 million pixels"):
        read(tmp_path / "vast.png")


def test_what_is_transparent_is_white(tmp_path):
    Image.new("RGBA", (30, 30)).save(tmp_path / "sign.png")
    assert (read(tmp_path / "sign.png")[2][0].picture == 255).all()


@pytest.mark.parametrize("lead_in", [0, 20], ids=["from the start", "midway"])
def test_frames_past_the_limit_are_refused(monkeypatch, lead_in):
    monkeypatch.setattr("core.vision.media.MOST_VIDEO_PIXELS", 100 * 100)
    file = io.BytesIO(past.video("h264", 64, 64) * lead_in + past.video("h264", 128, 128))
    with pytest.raises(UserError, match="million pixels"), media.open_media(file, "v") as video:
        list(video.frames())
