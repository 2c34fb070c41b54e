"""How much of the time in which visitors come a camera was watching."""

import numpy as np

from .scores import Hourly, ratio

# The site counts as open in the hours that hold all but this share of its visits at either end.
_STRAY_VISITS = 0.005


class Coverage:
    """When each spot was watched, and for how much of the site's opening hours."""

    def __init__(self, hourly: Hourly, open_days: np.ndarray) -> None:
        busy = hourly.visits > 0
        # Photos and imported rows do not say when the camera ran: take first visit to last.
        between = (
            np.logical_or.accumulate(busy, 2)
            & np.logical_or.accumulate(busy[..., ::-1], 2)[..., ::-1]
        )
        filmed = hourly.filmed_s.any(2, keepdims=True)
        self._watched = np.where(filmed, hourly.filmed_s / 3600, between)
        by_hour = hourly.visits.sum((0, 1))
        share = ratio(by_hour, by_hour.sum(), 1 / 24)
        self._open = (share.cumsum() > _STRAY_VISITS) & (share[::-1].cumsum()[::-1] > _STRAY_VISITS)
        self._open_days = open_days

    def hours(self, days: slice) -> tuple[np.ndarray, np.ndarray]:
        """For each spot: the hours watched, and the percentage of opening hours that they cover."""
        watched = self._watched[:, days]
        opening_hours = self._open_days[days].sum() * self._open.sum()
        covered = watched[..., self._open].clip(max=1).sum((1, 2))
        return watched.sum((1, 2)), 100 * ratio(covered, opening_hours)
