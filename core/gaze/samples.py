"""What is read from a frame, and which frames become samples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

MIN_SAMPLES = 20
MAX_SAMPLES = 600  # five guided calibrations; the oldest make room, so that fitting stays instant
VALIDATE_EVERY = 5  # which makes the split 80/20
FRAMES_PER_DOT = 6  # more frames of one look teach nothing new

# In recorded blinks the gap between the lids falls below SHUT, and open eyes stay above it even
# when they look down. A sudden narrowing catches the frames before and after.
SHUT = 0.05
NARROWING = 0.7
BLINK_S = 0.4
# A frame this many times further than is usual from the rest of its dot looked elsewhere.
STRAY_RATIO = 1.8


@dataclass(frozen=True, eq=False)
class Reading:
    """A frame in which the eyes were open."""

    time_s: float
    features: np.ndarray
    crop: np.ndarray


@dataclass(frozen=True, eq=False)
class Look:
    """One dot, with a sample for each frame taken of it."""

    dot: np.ndarray
    readings: Sequence[Reading]
    validation: bool = False  # a dot's frames are too alike to be split between the two sets


def is_blink(openness: float, lately: Sequence[float]) -> bool:
    return openness < SHUT or (len(lately) > 0 and openness < NARROWING * float(np.median(lately)))


def steady(readings: Sequence[Reading]) -> list[Reading]:
    """A few frames from all through one look, without those that strayed from it."""
    if not readings:
        return []
    features = np.array([reading.features for reading in readings])
    strays = np.linalg.norm(features - np.median(features, axis=0), axis=1)
    kept = np.flatnonzero(strays <= STRAY_RATIO * np.median(strays) + 1e-6)
    spread = np.linspace(0, len(kept) - 1, min(len(kept), FRAMES_PER_DOT)).round().astype(int)
    return [readings[i] for i in kept[spread]]


def count(looks: Sequence[Look]) -> int:
    return sum(len(look.readings) for look in looks)


def split(looks: Sequence[Look]) -> tuple[list[Look], list[Look]]:
    """Training and validation."""
    return [k for k in looks if not k.validation], [k for k in looks if k.validation]


def dots_of(looks: Sequence[Look]) -> np.ndarray:
    """A row for each sample, as in `features_of` and `crops_of`."""
    return np.array([look.dot for look in looks for _ in look.readings])


def features_of(looks: Sequence[Look]) -> np.ndarray:
    return np.array([reading.features for look in looks for reading in look.readings])


def crops_of(looks: Sequence[Look]) -> np.ndarray:
    return np.array([reading.crop for look in looks for reading in look.readings])
