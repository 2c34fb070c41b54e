"""Photos and videos composed from the two public-domain portraits."""

import struct
from datetime import timedelta
from fractions import Fraction

import av
import cv2
import numpy as np

from core.monitor.files import analyse_path
from core.monitor.pipeline import Pipeline
from core.monitor.sample import landscape, paste, portraits
from core.vision.media import Frame

SMILING, STERN = portraits()
BACKDROP = landscape()


def scene(*heads, backdrop=BACKDROP):
    """Each head is a picture, x and y."""
    picture = backdrop.copy()
    for head in heads:
        paste(picture, *head)
    return picture


def resized(head, side):
    return cv2.resize(head, (side, side), interpolation=cv2.INTER_AREA)


def pair():
    return scene((SMILING, 170, 180), (STERN, 450, 170))


def walk(head=SMILING, seconds=3, fps=10):
    return [scene((head, 120 + 100 * n / fps, 180)) for n in range(int(seconds * fps))]


def write_video(
    path, pictures, fps=10, codec="libx264", container=None, stamps_ms=None, setup=None
):
    with av.open(str(path), "w", container) as out:
        quiet = {"x265-params": "log-level=0"} if codec == "libx265" else {}
        stream = out.add_stream(codec, fps, {"preset": "veryfast"} | quiet)
        stream.codec_context.height, stream.codec_context.width = pictures[0].shape[:2]
        if stamps_ms:
            stream.codec_context.time_base = Fraction(1, 1000)
        if setup:
            setup(out, stream)
        for number, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "rgb24")
            if stamps_ms:
                frame.pts, frame.time_base = stamps_ms[number], Fraction(1, 1000)
            out.mux(stream.encode(frame))
        out.mux(stream.encode())
    return path


def play(reader, pictures):
    """The finished pipeline, after pictures at five a second."""
    pipeline = Pipeline(reader)
    for number, picture in enumerate(pictures):
        pipeline.read_frame(Frame(number / 5, picture))
    pipeline.finish()
    return pipeline


def analyse(reader, path):
    """A file's outcome, and its readings."""
    with analyse_path(path, reader) as analysis:
        readings = [readings for _frame, readings in analysis.steps()]
        return analysis.outcome(), readings


def write_dav(path, pictures, began, fps=25, codec="libx264", preamble=b""):
    """A Dahua recording with a sound track, laid out as FFmpeg's DHAV demuxer reads it."""
    encoder = av.CodecContext.create(codec, "w")
    encoder.height, encoder.width = pictures[0].shape[:2]
    encoder.pix_fmt, encoder.time_base, encoder.gop_size = "yuv420p", Fraction(1, fps), fps
    encoder.options = {"preset": "veryfast", "tune": "zerolatency"}
    if codec == "libx265":
        encoder.options |= {"x265-params": "log-level=0"}
    video = bytes([0x81, 0, {"libx264": 0x02, "libx265": 0x0C}[codec], fps])
    video += struct.pack("<B3xHH", 0x82, encoder.width, encoder.height)
    sound = bytes([0x83, 1, 0x0E, 2])  # one channel of A-law at 8 kHz

    def chunk(kind, number, description, payload):
        at = began + timedelta(seconds=number / fps)
        date = (at.year - 2000) << 26 | at.month << 22 | at.day << 17
        date |= at.hour << 12 | at.minute << 6 | at.second
        size, tick = 32 + len(description) + len(payload), (65_000 + number * 1000 // fps) % 65_536
        head = struct.pack("<B3xIIIHBx", kind, number, size, date, tick, len(description))
        return b"DHAV" + head + description + payload + b"dhav" + struct.pack("<I", size)

    chunks = [preamble]
    for number, picture in enumerate(pictures):
        frame = av.VideoFrame.from_ndarray(picture, "rgb24")
        frame.pts = number
        (packet,) = encoder.encode(frame)
        kind, description = (0xFD, video) if packet.is_keyframe else (0xFC, b"")
        chunks.append(chunk(kind, number, description, bytes(packet)))
        chunks.append(chunk(0xF0, number, sound, b"\xd5" * (8000 // fps)))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"".join(chunks))
    return path
