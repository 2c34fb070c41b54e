"""Crowds composed from the labelled photos, in which every visitor's path is known."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from core.monitor.pipeline import FEWEST_SIGHTINGS, Pipeline
from core.monitor.readings import Reader
from core.vision.media import READINGS_PER_S, Frame
from core.vision.squares import cut_square

from .scenes import backdrops, load

SIZE = (1280, 720)
VISITORS = 40
SECONDS = 60
HEAD_WIDTHS = 1.9  # the side of a head's cut-out, in face widths


def crowd_scores(reader: Reader, data: Path, seed: int) -> Counter[str]:
    """Visits, and the visitors who got none (lost), several (split) or a shared one (merged)."""
    pipeline, votes = Pipeline(reader), defaultdict(Counter)
    for frame, places in crowd(data, seed):
        readings = pipeline.read_frame(frame)
        for track, box in zip(readings.tracks, readings.boxes, strict=True):
            apart = np.linalg.norm(places[:, :2] - box[:2] - box[2:] / 2, axis=1) / places[:, 2]
            votes[track][apart.argmin() if apart.min() < 0.7 else None] += 1
    pipeline.finish()
    tracks = [vote for vote in votes.values() if vote.total() >= FEWEST_SIGHTINGS]
    owners = Counter(vote.most_common(1)[0][0] for vote in tracks)
    false = owners.pop(None, 0)
    followed = {who for vote in tracks for who, count in vote.items() if count >= FEWEST_SIGHTINGS}
    merged = len(followed - set(owners) - {None})
    return Counter(
        visits=len(pipeline.visits),
        lost=VISITORS - len(owners) - merged,
        merged=merged,
        split=owners.total() - len(owners),
        false=false,
    )


def crowd(data: Path, seed: int) -> Iterator[tuple[Frame, np.ndarray]]:
    """Each frame, with every visitor's x, y and face width. Any pose or cover may be among them."""
    rng, scenery = np.random.default_rng(seed), backdrops(data, SIZE)
    faces = pd.read_csv(data / "scenes/faces.csv").groupby("file")[
        ["file", "x", "y", "w", "h", "invalid"]
    ]
    faces = faces.apply(_alone).query("w >= 56 and invalid == 0")
    heads = [
        cut_square(
            load(data / "scenes" / row.file),
            np.array([row.x + row.w / 2, row.y + row.h / 2]),
            row.w * HEAD_WIDTHS,
            192,
        )
        for row in faces.sample(VISITORS, random_state=seed).itertuples()
    ]
    enters_s, takes_s = rng.uniform(0, SECONDS - 9, VISITORS), rng.uniform(3, 9, VISITORS)
    leftwards, lanes = rng.random(VISITORS) < 0.5, rng.uniform(120, 600, VISITORS)
    widths, pillar = rng.uniform(50, 95, VISITORS), int(rng.integers(300, 900))
    for number in range(SECONDS * READINGS_PER_S):
        seconds, picture = number / READINGS_PER_S, scenery[seed % len(scenery)].copy()
        along = (seconds - enters_s) / takes_s
        x = np.where(leftwards, 1 - along, along) * (SIZE[0] + 160) - 80
        y = lanes + 6 * np.sin(9 * (seconds - enters_s))
        places = np.column_stack([x, y, widths * (0.85 + 0.3 * along.clip(0, 1))])
        for who in np.flatnonzero((along > 0) & (along < 1)):
            _paste(picture, heads[who], *places[who])
        picture[:, pillar : pillar + 70] = (90, 80, 70)
        yield Frame(seconds, picture), places


def false_visits(reader: Reader, data: Path) -> int:
    """Visits in slow pans across the photos of scenery and animals."""
    visits = 0
    for path in sorted(data.glob("scenes/noface/*")):
        if "statue" not in path.name:
            pipeline, picture = Pipeline(reader), cv2.resize(load(path), (1080, 720))
            for number in range(30):
                moved = np.roll(picture, 9 * (number - 15), axis=1)
                pipeline.read_frame(Frame(number / READINGS_PER_S, moved))
            pipeline.finish()
            visits += len(pipeline.visits)
    return visits


def _alone(faces: pd.DataFrame) -> pd.DataFrame:
    """Those of a photo's faces whose cut-out holds no other."""
    centres = faces[["x", "y"]].to_numpy() + faces[["w", "h"]].to_numpy() / 2
    apart = np.linalg.norm(centres[:, None] - centres, axis=2)
    return faces[(apart < faces[["w"]].to_numpy() * 1.2).sum(axis=1) == 1]


def _paste(picture: np.ndarray, head: np.ndarray, x: float, y: float, width: float) -> None:
    side = round(width * HEAD_WIDTHS)
    left, top = round(x - side / 2), round(y - side / 2)
    oval = np.zeros((side, side, 1), np.uint8)
    cv2.ellipse(oval, ((side / 2, side / 2), (side * 0.72, side * 0.98), 0), 1, -1)
    seen = slice(max(-left, 0), max(SIZE[0] - left, 0))
    place = picture[top : top + side, max(left, 0) : max(left + side, 0)]
    head = cv2.resize(head, (side, side), interpolation=cv2.INTER_AREA)
    np.copyto(place, head[:, seen], where=oval[:, seen] > 0)
