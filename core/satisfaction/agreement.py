"""How well the index agrees with what visitors said, over the spots and days that have both."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from .intervals import index_of
from .scores import Daily

# A correlation of fewer points can be almost anything.
FEWEST_PAIRS = 8


@dataclass(frozen=True)
class Agreement:
    pairs: pd.DataFrame  # spot, day, index, rating, answers
    correlation: float | None = None
    low: float | None = None
    high: float | None = None


def agreement(
    ratings: Sequence[Sequence], names: dict[int, str], daily: Daily, first: date
) -> Agreement:
    """`ratings` has rows of spot id, day, mean rating and answers; `daily` a row for each name."""
    indices = dict(zip(names, index_of(daily.readable, daily.points), strict=True))
    rows = [
        (names[spot_id], day, indices[spot_id][(day - first).days], round(rating, 2), answers)
        for spot_id, day, rating, answers in ratings
        if spot_id in names
    ]
    pairs = pd.DataFrame(rows, columns=["spot", "day", "index", "rating", "answers"]).dropna()
    if len(pairs) < FEWEST_PAIRS or (pairs[["index", "rating"]].nunique() < 2).any():
        return Agreement(pairs)
    correlation = np.corrcoef(pairs["index"], pairs["rating"])[0, 1]
    fisher = np.arctanh(correlation.clip(-0.9999, 0.9999))
    bounds = np.tanh(fisher + np.array([0, -1.96, 1.96]) / np.sqrt(len(pairs) - 3))
    return Agreement(pairs, *bounds.round(2).tolist())
