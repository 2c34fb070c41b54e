"""Inputs of a usual size, times a scale, for the everyday timings. Nothing was tuned on them."""

import shutil
from pathlib import Path

import av
import cv2
import numpy as np
import pandas as pd

from core.expression.fer import load_fer
from core.labels import EXPRESSIONS

from .gaze_sittings import FOLDER
from .regression_speed import simulated_table
from .scenes import DATA

SCALES = (1, 10)
SPOTS = 5  # each with a year of 100,000 visits


def write_inputs(folder: Path, scale: int) -> None:
    """At scale 1: a minute of video, 20 photos, 20,000 visits, 10,000 rows and 280 faces."""
    repeat(DATA / "scenes/videos/sad_then_happy.mp4", folder / "video.mkv", 3 * scale)
    (folder / "table.csv").write_bytes(simulated_table(10_000 * scale))
    _visits(20_000 * scale).to_csv(folder / "visits.csv", index=False)
    (folder / "photos").mkdir()
    for number, path in enumerate(sorted(FOLDER.glob("*/*.jpg"))[: 20 * scale]):
        shutil.copy(path, folder / "photos" / f"{number}.jpg")
    faces = load_fer(DATA / "fer2013").training
    for label, name in enumerate(EXPRESSIONS):
        (folder / "faces" / name).mkdir(parents=True)
        for number, face in enumerate(faces.pixels[faces.labels == label][: 40 * scale]):
            # Mirrored, since a model is never scored on the very faces that it learnt from.
            cv2.imwrite(str(folder / "faces" / name / f"{number}.png"), cv2.flip(face, 1))


def repeat(clip: Path, path: Path, times: int) -> None:
    with av.open(clip) as source, av.open(path, "w") as out:
        video = source.streams.video[0]
        stream = out.add_stream_from_template(video)
        for turn in range(times):
            source.seek(0)
            for packet in source.demux(video):
                if packet.pts is not None:
                    packet.pts += turn * video.duration
                    packet.dts += turn * video.duration
                    packet.stream = stream
                    out.mux(packet)


def _visits(count: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    seconds = 86_400 * rng.integers(90, size=count) + rng.integers(8 * 3600, 18 * 3600, count)
    return pd.DataFrame(
        {
            "spot": [f"Simulated spot {n}" for n in rng.integers(1, SPOTS + 1, count)],
            "start": np.datetime64("2025-10-01") + np.sort(seconds).astype("timedelta64[s]"),
            "expression": rng.choice(EXPRESSIONS, count),
        }
    )
