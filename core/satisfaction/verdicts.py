"""Whether a fix worked: its spot's change, less the change at the spots that had no fix."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

import numpy as np

from ..store.logbook import Fix
from .contrasts import Contrast, Series, against_others, contrast
from .scores import Daily

# A fix is looked at twice, after one window and after two, for testing afresh each day gives
# false verdicts. The looks share most of their days, so together they risk about 5%.
LOOK_RISKS = (0.04, 0.02)
# The days before a fix cost no waiting, so two windows of them are used.
WINDOWS_BEFORE = 2
# An earlier fix at the spot starts the baseline afresh if it leaves at least a week of it.
SHORTEST_BASELINE_DAYS = 7
# A spot whose own change is this unlikely to be chance had something happen, and is no comparison.
_DISTURBED = 0.002


@dataclass(frozen=True)
class Verdict:
    fix: Fix
    spot: str
    verdict: Literal["better", "worse", "undecided"] = "undecided"
    days_needed: int = 0  # until the next look; 0 when there will be none
    change: float | None = None
    low: float | None = None
    high: float | None = None
    compared_with: int = 0  # spots; with none, season and weather cannot be ruled out
    shared: bool = False  # another fix at the spot falls in the same days


def judge(
    fix: Fix, spot: str, fixes: Sequence[Fix], spot_ids: Sequence[int], daily: Daily, first: date
) -> Verdict:
    """`daily` has a row for each of `spot_ids`, and runs from `first` to the report's last day."""
    own, day = spot_ids.index(fix.spot_id), (fix.day - first).days
    others = [
        (spot_ids.index(other.spot_id), (other.day - first).days)
        for other in fixes
        if other.id != fix.id and other.spot_id in spot_ids
    ]
    nearby = [when for row, when in others if row == own]
    earlier = [when for when in nearby if when <= day - SHORTEST_BASELINE_DAYS]
    start = max(0, day - WINDOWS_BEFORE * fix.window_days, *earlier)
    known, result = daily.readable.shape[1], Verdict(fix, spot)
    if day <= known and not daily.readable[own, start : max(day, 0)].any():
        return result

    # A camera that was off delays the first look until half a window has been seen.
    seen = np.r_[day + np.flatnonzero(daily.readable[own, day:]), max(known, day) + np.arange(99)]
    end = max(day + fix.window_days, int(seen[fix.window_days // 2 - 1]) + 1)
    for look, risk in enumerate(LOOK_RISKS):
        if look and any(day < when < end for when in nearby) and not result.shared:
            break
        if end > known:
            return replace(result, days_needed=end - known)
        rows = np.ones(len(spot_ids), bool)
        rows[[row for row, when in others if start < when < end]] = False
        rows[own] = False
        sides = np.where(np.arange(start, end) >= day, 1, -1)
        tested, compared = _change(daily.pick(slice(None), slice(start, end)), own, rows, sides)
        if np.isfinite(tested.error[0]):
            size, margin = float(tested.size[0]), float(tested.margins(risk)[0])
            change, low, high = (round(size + side * margin, 1) + 0.0 for side in (0, -1, 1))
            shared = any(start < when < end for when in nearby)
            result = Verdict(fix, spot, "undecided", 0, change, low, high, compared, shared)
            if abs(size) > margin:
                return replace(result, verdict="better" if size > 0 else "worse")
        end += fix.window_days
    return result


def _change(daily: Daily, own: int, peers: np.ndarray, sides: np.ndarray) -> tuple[Contrast, int]:
    """A contrast whose first entry is the fixed spot's, and how many spots it was held against."""
    variance = daily.visit_variance()

    def series(rows: np.ndarray) -> Series:
        return Series.of(daily.readable[rows], daily.points[rows], variance[rows])

    together = daily.readable * (daily.readable[own] > 0)
    rows = np.flatnonzero(peers & together[:, sides > 0].any(1) & together[:, sides < 0].any(1))
    if len(rows) > 2:
        p_values = contrast(against_others(series(rows))[0], sides).p_values()
        if (p_values < _DISTURBED).any():
            rows = np.delete(rows, np.nanargmin(p_values))
    tested = contrast(against_others(series(np.r_[own, rows]))[0], sides, wary=len(rows) < 2)
    if np.isfinite(tested.error[0]):
        return tested, len(rows)
    return contrast(series(np.array([own])), sides), 0
