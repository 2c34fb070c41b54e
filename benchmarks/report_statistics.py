"""Coverage, false findings and verdicts, on seeded simulated sites.

python -m benchmarks.report_statistics [RUNS]
"""

import sys
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from numpy.random import Generator

from core.satisfaction.findings import Finding, find
from core.satisfaction.intervals import estimate
from core.satisfaction.scores import Daily, Hourly
from core.satisfaction.verdicts import Verdict, judge
from core.store.logbook import Fix

MONDAY = date(2026, 3, 2)
TRUE_INDEX = 20.0
# 30% of visitors are positive and 10% negative.
NOT_NEUTRAL = 0.4


@dataclass(frozen=True)
class Site:
    """Day effects of 4.5 points in all: 4 that the spots share, and 2 of each spot's own."""

    spots: int = 5
    visits: float | tuple[float, ...] = 400
    correlation: float = 0
    shared_points: float = 4
    own_points: float = 2

    def simulate(
        self, rng: Generator, days: int, effect: np.ndarray | float = 0
    ) -> tuple[Daily, Hourly]:
        """`effect` is in points, by spot, day and hour. The site is open from 9 to 17."""
        effects = rng.normal(size=(self.spots + 1, days))
        for day in range(1, days):
            fresh = np.sqrt(1 - self.correlation**2) * effects[:, day]
            effects[:, day] = self.correlation * effects[:, day - 1] + fresh
        by_day = self.shared_points * effects[0] + self.own_points * effects[1:]
        index = (TRUE_INDEX + by_day[..., None] + effect) / 100
        crowd = np.reshape(self.visits, (-1, 1, 1)) * rng.lognormal(0, 0.2, (days, 1))
        count = rng.poisson(crowd / 8 * np.isin(range(24), range(9, 17)), (self.spots, days, 24))
        felt = rng.binomial(count, NOT_NEUTRAL)
        points = 100.0 * (2 * rng.binomial(felt, (0.5 + index / NOT_NEUTRAL / 2).clip(0, 1)) - felt)
        unused = np.zeros((self.spots, days))
        daily = Daily(count.sum(2), points.sum(2), 1e4 * felt.sum(2), unused, unused, unused)
        return daily, Hourly(count, count, points, np.zeros(count.shape))

    def findings(self, rng: Generator, days: int, effect: np.ndarray | float = 0) -> list[Finding]:
        """Of a report on `days` days that follow as many again."""
        daily, hourly = self.simulate(rng, 2 * days, effect)
        period = hourly.pick(slice(None), slice(days, None))
        names = [f"spot {number}" for number in range(self.spots)]
        return find(names, np.ones(self.spots, bool), daily, period, MONDAY + timedelta(days))

    def verdict(self, rng: Generator, days: int, gain: float, season: float = 5) -> Verdict:
        """On a fix at the first spot, with `days` days on each side of it."""
        after = (np.arange(2 * days) >= days)[:, None]
        effect = after * (season + gain * (np.arange(self.spots) == 0)[:, None, None])
        fix = Fix(1, 0, MONDAY + timedelta(days), "", 14)
        daily = self.simulate(rng, 2 * days, effect)[0]
        return judge(fix, "", [fix], list(range(self.spots)), daily, MONDAY)


def coverage(site: Site, days: int, runs: int) -> float:
    rng = np.random.default_rng(1)
    sites = [site.simulate(rng, days)[0] for _ in range(runs)]
    sums = ([getattr(s, name)[0] for s in sites] for name in ("readable", "points", "squares"))
    found = estimate(*map(np.array, sums))
    return float(np.mean((found.low <= TRUE_INDEX) & (found.high >= TRUE_INDEX)))


def any_finding(site: Site, days: int, runs: int) -> float:
    rng = np.random.default_rng(2)
    return float(np.mean([bool(site.findings(rng, days)) for _ in range(runs)]))


def called(site: Site, days: int, gain: float, runs: int, season: float = 5) -> float:
    """How often a real gain is called better, or a useless fix is called anything."""
    rng = np.random.default_rng(3)
    calls = ("better",) if gain else ("better", "worse")
    return float(
        np.mean([site.verdict(rng, days, gain, season).verdict in calls for _ in range(runs)])
    )


def main(runs: int) -> None:
    for correlation in (0, 0.5):
        print(f"Day-to-day correlation {correlation}, {runs} runs each")
        usual = Site(correlation=correlation)
        sites = {
            "five spots": usual,
            "no shared weather": Site(correlation=correlation, shared_points=0, own_points=4.5),
            "uneven spots": Site(8, (20, 30, 50, 100, 200, 400, 800, 2000), correlation),
            "two spots": Site(2, correlation=correlation),
            "one spot": Site(1, correlation=correlation),
            "one quiet spot": Site(1, 30, correlation),
        }
        for name in ("one spot", "one quiet spot"):
            shares = [f"{coverage(sites[name], days, 4 * runs):.1%}" for days in (3, 7, 28)]
            print(f"  coverage at 3, 7, 28 days (92-98%; correlated, 90% at 28), {name}:", *shares)
        for name, site in sites.items():
            shares = [f"{any_finding(site, days, runs // 2):.1%}" for days in (7, 28)]
            print(f"  any false finding at 7, 28 days (5%), {name}:", *shares)
        for name, site in sites.items():
            # With no other spot, a change of season is a change, and the verdict says so.
            season = 5 if site.spots > 1 else 0
            shares = [f"{called(site, days, 0, runs, season):.1%}" for days in (14, 28)]
            print(f"  useless fix called, 14 and 28 days a side (6%; 8%), {name}:", *shares)
        for name in ("five spots", "no shared weather"):
            shares = [f"{called(sites[name], days, 5, runs):.1%}" for days in (14, 28)]
            print(f"  5-point gain found, 14 and 28 days a side (75%), {name}:", *shares)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
