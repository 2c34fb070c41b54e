"""The index with its 95% interval. Visitors on one day share its weather, so days are the unit."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from .scores import FULL_SCALE, ratio, visit_variance

# Below this an index would be one or two people's faces.
FEWEST_VISITS = 5
# Two days give one degree of freedom, and an interval as wide as the scale.
FEWEST_DAYS = 3
# Weather runs over days, so only swings slower than about ten days show the error of a mean.
DAYS_PER_WAVE = 5
# With fewer, Student's t would widen the interval by more than that caution is worth.
FEWEST_WAVES = 6


@dataclass(frozen=True)
class Estimates:
    """One entry for each row given. NaN where the visits are too few."""

    index: np.ndarray
    low: np.ndarray
    high: np.ndarray
    days: np.ndarray  # below FEWEST_DAYS, the interval describes those visits only


def index_of(count: np.ndarray, total: np.ndarray) -> np.ndarray:
    return _on_scale(np.where(count >= FEWEST_VISITS, ratio(total, count), np.nan))


def estimate(readable: np.ndarray, points: np.ndarray, squares: np.ndarray) -> Estimates:
    """Each argument has a row for each thing to estimate, and a column for each day."""
    count, total = readable.sum(1), points.sum(1)
    mean = np.where(count >= FEWEST_VISITS, ratio(total, count), np.nan)
    days = (readable > 0).sum(1)
    visit_error = np.sqrt(ratio(visit_variance(count, total, squares.sum(1)), count))
    margin = stdtrit(np.maximum(count - 1, 1), 0.975) * visit_error
    for length in np.unique(days[days >= FEWEST_DAYS]):
        rows = days == length
        seen = readable[rows] > 0
        counts, totals = (sums[rows][seen].reshape(-1, length) for sums in (readable, points))
        # A few days can agree by chance, which must not give an interval of no width.
        margin[rows] = np.maximum(_margin_over_days(counts, totals), visit_error[rows])
    return Estimates(_on_scale(mean), _on_scale(mean - margin), _on_scale(mean + margin), days)


def _margin_over_days(counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """A jackknife of days, of which only the slowest cosine waves are kept.

    With every wave this is the plain jackknife, as it is up to a week. With some, it is still
    exact for independent days, and holds up when neighbouring days are alike.
    """
    days = counts.shape[1]
    without = (totals.sum(1, keepdims=True) - totals) / (counts.sum(1, keepdims=True) - counts)
    waves = min(days - 1, max(FEWEST_WAVES, days // DAYS_PER_WAVE))
    cosines = np.cos(np.pi * np.outer(np.arange(days) + 0.5, np.arange(1, waves + 1)) / days)
    power = 2 / days * np.mean((without @ cosines) ** 2, axis=1)
    return stdtrit(waves, 0.975) * (days - 1) * np.sqrt(power / days)


def _on_scale(values: np.ndarray) -> np.ndarray:
    """Rounded here, once, so that the page and every file show the same figure."""
    return values.clip(-FULL_SCALE, FULL_SCALE).round(1) + 0.0
