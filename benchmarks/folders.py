"""`analyze` on a recorder's folder: two cores against one, empty footage, and being killed."""

import os
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import av
import cv2
import numpy as np
import psutil
import typer

from core.monitor.files import analyse_path
from core.monitor.readings import Reader

from .pipeline import WALK_BY
from .recorder import analyze, exported, finish, kill_and_resume, kill_workers, loopback_cluster
from .scenes import DATA, backdrops

FPS = 25

app = typer.Typer()


@app.command()
def cores(files: int = 8) -> None:
    """Wall time of the whole command on so many one-minute 720p recordings."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, seconds = _recordings(Path(scratch), files, 60), []
        ourselves = psutil.Process()
        allowed = ourselves.cpu_affinity()
        for count in (1, 2):
            ourselves.cpu_affinity(allowed[:count])
            began = time.perf_counter()
            finish(analyze(Path(scratch, str(count)), folder))
            seconds.append(time.perf_counter() - began)
        assert exported(Path(scratch, "1")) == exported(Path(scratch, "2"))
    one, two = seconds
    print(f"one core {one:.1f} s, two {two:.1f} s: {one / two:.2f} times as fast (1.8)")


@app.command()
def empty(seconds: int = 20) -> None:
    """CPU time on scenery encoded as a recorder does it, against decoding every frame of it."""
    reader = Reader()
    with tempfile.TemporaryDirectory() as scratch:
        for size in [(1280, 720), (1920, 1080)]:
            for kind, wind_px in [("still", 0), ("in wind", 3)]:
                path = Path(scratch, "empty.mp4")
                _encode(path, _scenery(size, seconds, wind_px), size)
                turns = [(_decoding_s(path), _analysis_s(path, reader)) for _turn in range(3)]
                alone, ours = np.min(turns, axis=0)
                print(
                    f"{size[1]}p, {kind}: decoding {alone:.2f} s, analysis {ours:.2f} s: "
                    f"{ours / alone:.2f} times (1.5)"
                )


@app.command()
def kills(times: int = 20, files: int = 48) -> None:
    """The export after so many kills, against that of an unbroken run."""
    with tempfile.TemporaryDirectory() as scratch:
        whole, killed, spread = (Path(scratch, name) for name in ("whole", "killed", "spread"))
        folder = _recordings(Path(scratch), files, 8)
        finish(analyze(whole, folder))
        visits = exported(whole)
        hits = kill_and_resume(killed, folder, times, longest_s=2.5)
        same = exported(killed) == visits
        print(f"analyze killed {hits} times: the same {len(visits)} visits: {same}", flush=True)
        with loopback_cluster() as cluster:
            hits = kill_workers(spread, folder, cluster, times, longest_s=0.5)
        same = exported(spread) == visits
        print(f"a Dask worker killed {hits} times: the same {len(visits)} visits: {same}")


def _recordings(scratch: Path, files: int, seconds: int) -> Path:
    """The start of the walk-by, as a different recording for each hour."""
    for number in range(files):
        day, hour = divmod(number, 24)
        path = scratch / f"recorder/day{day}/ch01_202605{day + 1:02}{hour:02}0000.mp4"
        path.parent.mkdir(parents=True, exist_ok=True)
        with av.open(WALK_BY) as source, av.open(path, "w") as out:
            out.metadata["title"] = path.name
            stream = out.add_stream_from_template(source.streams.video[0])
            for packet in source.demux(video=0):
                if packet.dts is not None and packet.dts * packet.time_base < seconds:
                    packet.stream = stream
                    out.mux(packet)
        os.utime(path, (time.time() - 60,) * 2)
    return scratch / "recorder"


def _scenery(size: tuple[int, int], seconds: int, wind_px: float) -> Iterator[np.ndarray]:
    """With a sensor's grain. In wind, the upper half sways like leaves."""
    picture, rng = backdrops(DATA, size)[0], np.random.default_rng(0)
    grains = rng.normal(0, 2, (11, *picture.shape[:2], 1)).repeat(3, axis=3).astype(np.int8)
    rows, columns = np.indices(picture.shape[:2], np.float32)
    sway = wind_px * (rows < size[1] / 2) * np.sin(rows / 40 + columns / 90).astype(np.float32)
    for number in range(seconds * FPS):
        across = (columns + sway * np.sin(number / 4)).astype(np.float32)
        moved = cv2.remap(picture, across, rows, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)
        yield cv2.add(moved, grains[number % len(grains)], dtype=cv2.CV_8U)


def _encode(path: Path, pictures: Iterable[np.ndarray], size: tuple[int, int]) -> None:
    """H.264 at 2 Mbit/s for each million pixels, with no B-frames, so none can be skipped."""
    options = {"preset": "superfast", "bf": "0", "g": "50", "b": str(2 * size[0] * size[1])}
    with av.open(path, "w") as out:
        stream = out.add_stream("libx264", FPS, options)
        stream.codec_context.width, stream.codec_context.height = size
        for picture in pictures:
            out.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        out.mux(stream.encode())


def _decoding_s(path: Path) -> float:
    began = time.process_time()
    with av.open(path) as video:
        video.streams.video[0].codec_context.thread_count = 1
        for _frame in video.decode(video=0):
            pass
    return time.process_time() - began


def _analysis_s(path: Path, reader: Reader) -> float:
    began = time.process_time()
    with analyse_path(path, reader) as analysis:
        for _step in analysis.steps():
            pass
        assert not analysis.outcome().visits
    return time.process_time() - began


if __name__ == "__main__":
    app()
