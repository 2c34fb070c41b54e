"""Photos and videos composed from the two public-domain portraits."""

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
