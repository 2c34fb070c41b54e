"""The pipeline's accuracy, its speed and its memory."""

import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import cv2
import psutil
import typer

from core.expression.fer import load_fer
from core.expression.scores import score
from core.monitor.files import analyse_path
from core.monitor.preview import Clip
from core.monitor.readings import Reader
from core.vision.media import READINGS_PER_S, open_media

from .crowds import VISITORS, crowd_scores, false_visits
from .inputs import repeat
from .scenes import DATA, entering_share, pasted_scores, photo_scores

WALK_BY = DATA / "scenes/videos/walkby_720p.mp4"

app = typer.Typer()


@app.command()
def accuracy(pasted: int = 1000, trials: int = 100) -> None:
    reader, test = Reader(), load_fer(DATA / "fer2013").test
    scores = score(test.labels, *reader.classifier.read(test.pixels))
    print(f"FER+ test accuracy (target 83%): {scores.accuracy.value:.1%}")
    pixels, labels = test.pixels[:pasted], test.labels[:pasted]
    direct = (reader.classifier.read(pixels)[0].argmax(axis=1) == labels).mean()
    read, right = pasted_scores(reader, DATA, pixels, labels)
    print(f"pasted faces (85% read, within 3 points): {read:.1%}, {right:.1%} against {direct:.1%}")
    for name, which in [("all", slice(None)), ("not tuned on", slice(1, None, 2))]:
        recall, precision = photo_scores(reader, DATA, which)
        print(f"photos, {name} (recall 82% at precision 96%): {recall:.1%} at {precision:.1%}")
    print(f"visits in the walk-by (38 to 42): {walk_by()[0]}")
    for size in [(1280, 720), (1920, 1080)]:
        share = entering_share(reader, DATA, size, trials)
        print(f"48 px face tracked within a second, {size[1]}p (90%): {share:.0%}")


@app.command()
def crowds(minutes: int = 6) -> None:
    """Who is lost, merged or counted twice in composed crowds, and who is made up."""
    reader = Reader()
    scores = sum((crowd_scores(reader, DATA, seed) for seed in range(minutes)), Counter())
    print(f"{minutes * VISITORS} visitors:", dict(scores))
    print("visits in pans across scenery and animals:", false_visits(reader, DATA))


def walk_by() -> tuple[int, float]:
    """The visits counted, and the CPU time that took once the models had loaded."""
    reader, began = Reader(), time.process_time()
    with analyse_path(WALK_BY, reader) as analysis:
        for _step in analysis.steps():
            pass
        return len(analysis.outcome().visits), time.process_time() - began


@app.command()
def memory(minutes: int = 60) -> None:
    """`vistapulse faces` on the walk-by, enlarged to 1080p and repeated."""
    clip = Clip(READINGS_PER_S)
    with WALK_BY.open("rb") as file, open_media(file, WALK_BY.name) as video:
        for frame in video.frames():
            clip.add(cv2.resize(frame.picture, (1920, 1080)))
    with tempfile.TemporaryDirectory() as scratch:
        minute, path = Path(scratch, "minute.mp4"), Path(scratch, "long.mkv")
        minute.write_bytes(clip.close())
        repeat(minute, path, minutes)
        command = [Path(sys.executable).with_name("vistapulse"), "faces", path]
        process, sizes = psutil.Popen(command, stdout=subprocess.DEVNULL), []
        while process.poll() is None:
            sizes.append(process.memory_info().rss / 1e6)
            time.sleep(1)
    quarters = [round(max(sizes[: len(sizes) * n // 4])) for n in (1, 2, 3, 4)]
    print(f"peak MB by the end of each quarter of {minutes} minutes (under 600): {quarters}")


if __name__ == "__main__":
    app()
