"""Opens a photo or a video, by its content, as upright RGB frames with their times."""

import contextlib
import hashlib
import itertools
import math
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO, SupportsFloat

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from ..errors import UserError
from .disk import open_file

READINGS_PER_S = 5
MOST_PHOTO_PIXELS = 210_000_000  # the largest phone sensors have 200 million
MOST_VIDEO_PIXELS = 8192 * 4320
# A decoder makes no room for a larger frame. It pads rows, so this is a little over the limit.
DECODER_OPTIONS = {"max_pixels": str(round(MOST_VIDEO_PIXELS * 1.05))}
WORKING_PX = 4096  # larger photos are reduced to this before faces are sought
LONGEST_GAP_S = 3600  # recorders pause while nothing moves; a longer leap is a clock's wrap
SHUFFLE_S = 1.0  # a shorter step back is pictures out of order, not a clock that was set
OPENING_PACKETS = 10
PHOTO_FORMATS = ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP", "GIF"]
# Only formats that hold their own pictures: playlists and the like would open other files or URLs.
VIDEO_FORMATS = "mov,matroska,avi,mpeg,mpegts,dhav,flv,asf,ogg,h264,hevc,m4v,mpegvideo,yuv4mpegpipe"
SOUND_FORMATS = "wav,mp3,aac,flac"  # opened only to say that they are sound

register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # checked in Photo, with a message of our own


@dataclass(frozen=True)
class Frame:
    seconds: float
    picture: np.ndarray
    scale: float = 1.0  # pixels of the file for each pixel of `picture`


def reading_slot(seconds: float) -> int:
    """The first frame of each slot is the one that is read."""
    return math.floor(seconds * READINGS_PER_S + 1e-3)


class Photo:
    declared_s = read_s = 0.0
    damaged = False

    def __init__(self, image: Image.Image, name: str) -> None:
        if image.width * image.height > MOST_PHOTO_PIXELS:
            raise _too_large(name, MOST_PHOTO_PIXELS)
        self._image, self._name = image, name

    @property
    def created(self) -> datetime | None:
        """The camera's own time, with a zone only if the camera wrote one."""
        with _decoding(self._name):
            exif = self._image.getexif().get_ifd(ExifTags.IFD.Exif)
        taken = str(exif.get(ExifTags.Base.DateTimeOriginal, "")).replace(":", "-", 2)
        return _parse_time(taken + str(exif.get(ExifTags.Base.OffsetTimeOriginal, "")))

    def frames(self) -> Iterator[Frame]:
        image, longest = self._image, max(self._image.size)
        with _decoding(self._name):
            if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip
                image = image.convert("I").point(lambda level: level / 257).convert("L")
            image.thumbnail((WORKING_PX, WORKING_PX), reducing_gap=1.0)
            upright = ImageOps.exif_transpose(image)
            if upright.has_transparency_data:  # on white, as viewers show it
                paper = Image.new("RGBA", upright.size, "white")
                upright = Image.alpha_composite(paper, upright.convert("RGBA"))
            picture = np.asarray(upright.convert("RGB"))
        yield Frame(0.0, picture, longest / max(image.size))


class Video:
    def __init__(self, container: av.container.InputContainer, name: str) -> None:
        streams = [
            stream
            for stream in container.streams.video
            if stream.codec_context and av.stream.Disposition.attached_pic not in stream.disposition
        ]
        if not streams:
            raise UserError("{file} has no picture, only sound or data.", file=name)
        self._container, self._stream, self._name = container, streams[0], name
        self._check_pixels()
        if self._stream.duration and self._stream.time_base:
            self.declared_s = float(self._stream.duration * self._stream.time_base)
        else:
            self.declared_s = (container.duration or 0) / av.time_base
        self.read_s = 0.0
        self.damaged = False
        self._interval_s = float(1 / (self._stream.guessed_rate or 25))
        self._reformatter = VideoReformatter()

    @property
    def created(self) -> datetime | None:
        if self._container.format.name == "dhav" and self._stream.start_time:
            # Dahua stamps each frame with the recorder's clock, in local time.
            clock = datetime.fromtimestamp(self._stream.start_time / 1000, UTC)
            return _parse_time(clock.replace(tzinfo=None).isoformat())
        moment = _parse_time(self._container.metadata.get("creation_time", ""))
        return moment.replace(tzinfo=moment.tzinfo or UTC) if moment else None

    def opening_digest(self) -> str:
        """The same for every length of one recording. It uses the video up."""
        digest = hashlib.blake2b(digest_size=12)
        with contextlib.suppress(av.FFmpegError):
            for packet in itertools.islice(self._container.demux(self._stream), OPENING_PACKETS):
                digest.update(bytes(packet))
        return digest.hexdigest()

    def frames(self) -> Iterator[Frame]:
        """About five frames a second, timed by the stream's own stamps."""
        seconds, last_stamp, last_slot = 0.0, None, None
        for frame in self._decode():
            stamp = (last_stamp or 0) + self._interval_s if frame.time is None else frame.time
            if last_stamp is not None:
                step = stamp - last_stamp
                if -SHUFFLE_S < step < 0:  # AVI stamps pictures in the order of decoding
                    continue
                seconds += step if 0 < step < LONGEST_GAP_S else self._interval_s
            last_stamp, self.read_s = stamp, seconds + self._interval_s
            if reading_slot(stamp) != last_slot:
                last_slot = reading_slot(stamp)
                yield Frame(round(seconds, 4), self._upright(frame))
        if last_slot is None:
            raise UserError("{file} is a damaged video: no frame can be read.", file=self._name)
        self.damaged |= self.read_s < min(self.declared_s - 1, self.declared_s * 0.98)

    def _decode(self) -> Iterator[av.VideoFrame]:
        decoder = self._stream.codec_context
        decoder.thread_count, decoder.options = 1, dict(DECODER_OPTIONS)
        try:
            for packet in self._container.demux(self._stream):
                decoder.skip_frame = "DEFAULT" if self._may_be_read(packet) else "NONREF"
                self.damaged |= packet.is_corrupt
                try:
                    frames = decoder.decode(packet)
                except av.FFmpegError:
                    frames, self.damaged = [], True
                self._check_pixels()  # a stream may change its size as it goes
                for frame in frames:
                    self.damaged |= frame.is_corrupt
                    yield frame
        except av.FFmpegError:
            self.damaged = True

    def _check_pixels(self) -> None:
        decoder = self._stream.codec_context
        if decoder.width * decoder.height > MOST_VIDEO_PIXELS:
            raise _too_large(self._name, MOST_VIDEO_PIXELS)

    def _may_be_read(self, packet: av.Packet) -> bool:
        """Frames that will not be read, and that no other frame builds on, need no decoding."""
        if packet.pts is None or not packet.time_base:
            return True
        stamp = float(packet.pts * packet.time_base)
        return reading_slot(stamp) != reading_slot(stamp - 1.5 * self._interval_s)

    def _upright(self, frame: av.VideoFrame) -> np.ndarray:
        rgb = to_rgb(self._reformatter, frame, self._stream.sample_aspect_ratio)
        return np.ascontiguousarray(np.rot90(rgb, round(frame.rotation / 90)))


def to_rgb(
    reformatter: VideoReformatter, frame: av.VideoFrame, pixel_shape: SupportsFloat | None
) -> np.ndarray:
    # Recorders often store half the width and mark their pixels as wide.
    width = round(frame.width * np.clip(float(pixel_shape or 1), 0.4, 2.5))
    return reformatter.reformat(frame, width=width, format="rgb24", threads=1).to_ndarray()


@contextlib.contextmanager
def open_media(file: BinaryIO, name: str) -> Iterator[Photo | Video]:
    if not (size := file.seek(0, os.SEEK_END)):
        raise UserError("{file} is empty.", file=name)
    file.seek(max(size - 8, 0))
    ending = file.read()
    image = None
    with _decoding(name), contextlib.suppress(UnidentifiedImageError):
        image = Image.open(file, formats=PHOTO_FORMATS)
    if image:
        yield Photo(image, name)
    else:
        with _open_container(file, name) as container:
            video = Video(container, name)
            video.damaged = _ends_abruptly(container.format.name, size, ending)
            yield video


@contextlib.contextmanager
def open_path(path: Path) -> Iterator[Photo | Video]:
    with open_file(path) as file, open_media(file, str(path)) as media:
        yield media


def read_still(file: BinaryIO, name: str) -> np.ndarray:
    with open_media(file, name) as media:
        if not isinstance(media, Photo):
            raise UserError("{file} is a video, and a still picture is needed here.", file=name)
        return next(media.frames()).picture


@contextlib.contextmanager
def _decoding(name: str) -> Iterator[None]:
    """Pillow decodes lazily, so any use of a photo can be the one that finds it damaged."""
    try:
        yield
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise UserError("{file} is a damaged photo.", file=name) from error


def _open_container(file: BinaryIO, name: str) -> av.container.InputContainer:
    file.seek(0)
    options = {"format_whitelist": f"{VIDEO_FORMATS},{SOUND_FORMATS}", "protocol_whitelist": "none"}
    try:
        return av.open(file, "r", options=DECODER_OPTIONS, container_options=options)
    except (av.FFmpegError, OSError) as error:
        file.seek(0)
        if re.match(rb"....ftyp(isom|iso\d|mp4\d|qt  |avc1|3gp)", file.read(12), re.DOTALL):
            raise UserError(
                "{file} was cut short before its index was written, so none of it can be read.",
                file=name,
            ) from error
        raise UserError(
            "{file} is not a photo or a video, or is too damaged to open.", file=name
        ) from error


def _ends_abruptly(form: str, size: int, ending: bytes) -> bool:
    """For recorders' formats that declare no length: whether the last packet is incomplete."""
    if form == "mpegts":
        return all(size % packet_bytes for packet_bytes in (188, 192, 204))
    return form == "dhav" and not ending.startswith(b"dhav")


def _too_large(name: str, most: int) -> UserError:
    return UserError("{file} has more than {most} million pixels.", file=name, most=most // 10**6)


def _parse_time(text: str) -> datetime | None:
    with contextlib.suppress(ValueError):
        moment = datetime.fromisoformat(text.strip(" \0:"))
        # A camera whose clock was never set writes 1904, 1970 or 2000.
        return moment if moment.year > 2000 else None
    return None
