"""What stands out: a spot against the others, a time of day or week, or a change."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import product
from typing import Any, Literal

import numpy as np

from .contrasts import Contrast, Series, against_others, contrast, holm
from .scores import Daily, Hourly, ratio

MOST_FINDINGS = 5
# A smaller gap is not worth a manager's morning, however certain.
SMALLEST_GAP = 3.0
# The chance that a report on a site with no real differences has any finding is to stay under 5%.
# The rest is room for a short run of days that are more alike than they show.
RISK = 0.04

EVERY_DAY, WEEKDAYS, WEEKEND = tuple(range(7)), tuple(range(5)), (5, 6)
ALL_DAY, MORNING, MIDDAY, AFTERNOON, EVENING = (0, 24), (0, 12), (11, 14), (12, 18), (18, 24)
_PARTS = (MORNING, MIDDAY, AFTERNOON, EVENING)

Kind = Literal["spot", "hours", "weekdays", "spot_trend", "trend"]


@dataclass(frozen=True)
class Finding:
    """`spot` and `spot_trend` hold one spot against the others. The rest hold the chosen spots,
    together, against themselves at other times, and name a spot only if just one is chosen."""

    kind: Kind
    spot: str | None
    gap: float
    margin: float
    visits: int
    weekdays: tuple[int, ...] = EVERY_DAY
    hours: tuple[int, int] = ALL_DAY
    since: date | None = None

    def rounded(self) -> "Finding":
        return replace(self, gap=round(float(self.gap), 1), margin=round(float(self.margin), 1))


@dataclass(frozen=True)
class _Candidate:
    finding: Finding
    p_value: float
    fit: float  # of several ways to tell one story, the one that explains the most is told


def find(
    names: Sequence[str], chosen: np.ndarray, daily: Daily, hourly: Hourly, first: date
) -> list[Finding]:
    """`hourly` covers the period from `first`; `daily` covers the period before it as well."""
    search = _Search(names, chosen, daily, hourly, first)
    slots = list(product((EVERY_DAY, WEEKDAYS, WEEKEND), (ALL_DAY, *_PARTS)))
    # Each family has its share of the risk, so that many small questions cannot drown the main one.
    families = [
        list(search.spots(*slots[0])),
        [candidate for slot in slots[1:] for candidate in search.spots(*slot)],
        [*search.hours(), *search.weekdays(), *search.trends()],
    ]
    families = [family for family in families if family]
    best: dict[tuple, _Candidate] = {}
    for family in families:
        passed = holm(np.array([c.p_value for c in family]), RISK / len(families))
        for candidate in (c for c, passes in zip(family, passed, strict=True) if passes):
            found = candidate.finding
            # "Mornings are better" and "afternoons are worse" are one story.
            story = found.kind, found.spot, found.kind == "spot" and found.gap > 0
            rival = best.get(story)
            if abs(found.gap) >= SMALLEST_GAP and (not rival or candidate.fit > 1.001 * rival.fit):
                best[story] = candidate
    findings = [candidate.finding.rounded() for candidate in best.values()]
    return sorted(findings, key=lambda finding: -abs(finding.gap))[:MOST_FINDINGS]


class _Search:
    def __init__(
        self, names: Sequence[str], chosen: np.ndarray, daily: Daily, hourly: Hourly, first: date
    ) -> None:
        self.names, self.chosen, self.first = names, chosen, first
        self.daily, self.hourly = daily, hourly
        self.length = hourly.readable.shape[1]
        self.weekday = (first.weekday() + np.arange(self.length)) % 7
        self.variance = daily.visit_variance()
        self.only = names[int(chosen.argmax())] if chosen.sum() == 1 else None
        # Spots are pooled about their own levels, or a good spot's busy day would be a good day.
        self.levels = ratio(daily.points.sum(1), daily.readable.sum(1), 0)[:, None]

    def spots(self, weekdays: tuple[int, ...], hours: tuple[int, int]) -> Iterator[_Candidate]:
        sides = np.isin(self.weekday, weekdays).astype(int)
        readable, points = (sums * sides for sums in self._in_hours(hours))
        relative, others = against_others(Series.of(readable, points, self.variance))
        tested = contrast(relative, sides)
        for at, gap, p_value in self._from_median(tested, others):
            visits = int(readable[at].sum())
            margin = tested.margins()[at]
            finding = Finding("spot", self.names[at], gap, margin, visits, weekdays, hours)
            yield _Candidate(finding, p_value, gap**2 * visits)

    def hours(self) -> Iterator[_Candidate]:
        whole = self._in_hours(ALL_DAY)
        used = np.flatnonzero(self.hourly.readable[self.chosen].any((0, 1))).tolist()
        single = [(hour, hour + 1) for hour in used]
        slots = [*product((EVERY_DAY, WEEKDAYS, WEEKEND), _PARTS), *product([EVERY_DAY], single)]
        for weekdays, hours in slots:
            sides = np.isin(self.weekday, weekdays).astype(int)
            count, points = self._in_hours(hours)
            rest, rest_points = whole[0] - count, whole[1] - points
            # Each spot's hours are held against the rest of its own day.
            paired = ratio(count * rest, count + rest, 0)
            gaps = ratio(points, count, 0) - ratio(rest_points, rest, 0)
            tested = contrast(self._pooled(paired, paired * gaps), sides)
            visits = count[self.chosen].sum(0) @ sides
            weight = paired[self.chosen].sum(0) @ sides
            yield from self._own("hours", tested, visits, weight, weekdays=weekdays, hours=hours)

    def weekdays(self) -> Iterator[_Candidate]:
        count, points = self._in_hours(ALL_DAY)
        series = self._pooled(count, points - self.levels * count)
        for weekdays in (WEEKEND, *((day,) for day in EVERY_DAY)):
            sides = np.where(np.isin(self.weekday, weekdays), 1, -1)
            if (sides < 0).any():
                yield from self._own(
                    "weekdays", contrast(series, sides), *_sizes(series, sides), weekdays=weekdays
                )

    def trends(self) -> Iterator[_Candidate]:
        count, points = self.daily.readable, self.daily.points
        series = self._pooled(count, points - self.levels * count)
        relative = against_others(Series.of(count, points, self.variance))[0]
        days = np.arange(count.shape[1]) - (count.shape[1] - self.length)
        seen = np.flatnonzero(series.visits[0, days >= 0])
        # This period against the one before, and its second half against its first.
        for since, start in [(0, days[0]), *([(seen[len(seen) // 2], 0)] if len(seen) else [])]:
            if since == start:
                continue
            sides = np.where(days >= since, 1, -1) * (days >= start)
            day = self.first + timedelta(int(since))
            yield from self._own(
                "trend", contrast(series, sides), *_sizes(series, sides), since=day
            )
            tested = contrast(relative, sides)
            for at, gap, p_value in self._from_median(tested, np.zeros(len(count))):
                visits, margin = int(count[at, sides > 0].sum()), tested.margins()[at]
                finding = Finding("spot_trend", self.names[at], gap, margin, visits, since=day)
                yield _Candidate(finding, p_value, abs(gap))

    def _from_median(
        self, tested: Contrast, others: np.ndarray
    ) -> Iterator[tuple[int, float, float]]:
        """Each chosen spot's gap from the median spot, with its p-value.

        The gap from the others' mean has a known error, but one bad spot makes the rest look good
        by it. So a spot is tested on whichever of the two gaps is smaller.
        """
        testable = np.isfinite(tested.error)
        if testable.sum() < 2:
            return
        from_mean = tested.size - others
        gaps = tested.size - np.median(tested.size[testable])
        told = testable & self.chosen
        if testable.sum() == 2:
            # Of two spots neither is the median, and their gap is told once, of the lower.
            gaps = from_mean
            told &= (gaps < 0) | (told.sum() == 1)
        smaller = np.where(gaps * from_mean > 0, np.minimum(abs(gaps), abs(from_mean)), 0)
        p_values = Contrast(smaller, tested.error, tested.freedom).p_values()
        yield from ((at, float(gaps[at]), p_values[at]) for at in np.flatnonzero(told).tolist())

    def _own(
        self, kind: Kind, tested: Contrast, visits: float, weight: float, **when: Any
    ) -> Iterator[_Candidate]:
        if np.isfinite(tested.error[0]):
            gap, margin = float(tested.size[0]), tested.margins()[0]
            finding = Finding(kind, self.only, gap, margin, int(visits), **when)
            # Where two tellings fit alike, the bad half is the one to act on.
            yield _Candidate(
                finding, tested.p_values()[0], gap**2 * weight * (1.1 if gap < 0 else 1)
            )

    def _in_hours(self, hours: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
        part = slice(*hours)
        return self.hourly.readable[..., part].sum(2), self.hourly.points[..., part].sum(2)

    def _pooled(self, count: np.ndarray, points: np.ndarray) -> Series:
        count, points = count[self.chosen], points[self.chosen]
        variance = ratio(self.variance[self.chosen] @ count.sum(1), count.sum(), 1)
        return Series.of(count.sum(0)[None], points.sum(0)[None], variance[None])


def _sizes(series: Series, sides: np.ndarray) -> tuple[float, float]:
    """The visits on the near side of a contrast, and how many its two sides are worth together."""
    near, far = (series.visits[0, sides == sign].sum() for sign in (1, -1))
    return near, float(ratio(near * far, near + far, 0))
