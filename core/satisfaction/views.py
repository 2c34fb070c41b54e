"""Tables drawn from a report's sums, for one spot or (with None) all the chosen ones."""

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from ..labels import EXPRESSIONS
from ..store.tallies import DWELL_EDGES_S
from .findings import Finding
from .intervals import Estimates, estimate, index_of
from .report import ONE_DAY, Report
from .scores import Daily, Hourly, ratio

# A week holds each weekday once, so the trend does not ripple with them.
TREND_DAYS = 7
CROWDING_LEVELS = 4
# A clip shorter than this says little about how many come in an hour.
SHORTEST_CROWD_COUNT_S = 600


def trend(report: Report, spot: str | None) -> pd.DataFrame:
    """day, visits and index; and trend, low and high, from the week around each day with data."""
    daily = _sums(report, spot)[0]
    weeks = (
        sliding_window_view(np.pad(sums[0], TREND_DAYS // 2), TREND_DAYS)
        for sums in (daily.readable, daily.points, daily.squares)
    )
    band = _columns(estimate(*weeks)).rename(columns={"index": "trend"})
    visits = daily.leading[0].sum(1).astype(int)
    band[visits == 0] = np.nan
    index = index_of(daily.readable[0], daily.points[0])
    return pd.DataFrame({"day": report.days, "visits": visits, "index": index}).join(band)


def by_day(report: Report) -> pd.DataFrame:
    """spot, day, visits, readable, index and each expression's count, for days that have visits."""
    daily = report.daily
    spots, days = np.nonzero(daily.leading.sum(2))
    leading = daily.leading[spots, days].astype(int)
    return pd.DataFrame(
        {
            "spot": pd.Series(np.array(report.names, object)[spots], dtype="str"),
            "day": report.days[days],
            "visits": leading.sum(1),
            "readable": leading[:, :-1].sum(1),
            "index": index_of(daily.readable, daily.points)[spots, days],
            **dict(zip(EXPRESSIONS, leading.T, strict=False)),
        }
    )


def by_stretch(report: Report, days: int) -> pd.DataFrame:
    """spot, day, until, visits and index, for runs of `days` days."""
    starts = np.arange(0, len(report.days), days)
    daily = report.daily
    visits, readable, points = (
        np.add.reduceat(sums, starts, axis=1)
        for sums in (daily.leading.sum(2), daily.readable, daily.points)
    )
    spots, runs = np.nonzero(visits)
    return pd.DataFrame(
        {
            "spot": np.array(report.names, object)[spots],
            "day": report.days[starts[runs]],
            "until": report.days[starts[runs]] + days * ONE_DAY,
            "visits": visits[spots, runs].astype(int),
            "index": index_of(readable, points)[spots, runs],
        }
    )


def emotions(report: Report, spot: str | None) -> pd.DataFrame:
    """expression, visits, and their percentage of the readable ones, all uncorrected."""
    counts = _sums(report, spot)[0].leading.sum((0, 1))[:-1].astype(int)
    share = (100 * ratio(counts, counts.sum(), 0)).round(1)
    return pd.DataFrame({"expression": EXPRESSIONS, "visits": counts, "share": share})


def week(report: Report, spot: str | None) -> pd.DataFrame:
    """weekday (0 is Monday), hour, visits and index, for the hours that have visits."""
    hourly = _sums(report, spot)[1]
    folding = _weekdays(report) == np.arange(7)[:, None]
    visits, readable, points = (
        folding @ s[0] for s in (hourly.visits, hourly.readable, hourly.points)
    )
    cells = np.nonzero(visits)
    index = index_of(readable, points)[cells]
    return pd.DataFrame(
        {"weekday": cells[0], "hour": cells[1], "visits": visits[cells].astype(int), "index": index}
    )


def dwell(report: Report, spot: str | None) -> tuple[pd.DataFrame, float]:
    """from_s and visits for each class of time in view, and the mean time or else NaN."""
    daily = _sums(report, spot)[0]
    counts = daily.dwell.sum((0, 1)).astype(int)
    mean_s = float(ratio(daily.dwell_s.sum(), counts.sum()))
    return pd.DataFrame({"from_s": (0, *DWELL_EDGES_S), "visits": counts}), mean_s


def crowding(report: Report, spot: str) -> pd.DataFrame:
    """crowd (visits an hour), visits, index, low and high, from quiet hours to the busiest."""
    daily, hourly = _sums(report, spot)
    filmed_s = np.where(hourly.filmed_s[0] > 0, hourly.filmed_s[0], 3600)
    crowd = hourly.visits[0] * 3600 / filmed_s
    counted = (hourly.readable[0] > 0) & (filmed_s >= SHORTEST_CROWD_COUNT_S)
    if counted.sum() < 2 * CROWDING_LEVELS:
        return pd.DataFrame()
    level = np.searchsorted(
        np.quantile(crowd[counted], np.linspace(0, 1, CROWDING_LEVELS + 1)[1:-1]), crowd
    )
    cells = counted & (level == np.unique(level[counted])[:, None, None])
    readable, points = ((sums * cells).sum(2) for sums in (hourly.readable, hourly.points))
    # Squares are kept by the day only, so each hour is taken to have its share of them.
    squares = readable * ratio(daily.squares, daily.readable, 0)
    squares = np.maximum(squares, ratio(points**2, readable, 0))
    return _columns(estimate(readable, points, squares)).assign(
        crowd=((crowd * cells).sum((1, 2)) / cells.sum((1, 2))).round(1),
        visits=(hourly.visits * cells).sum((1, 2)).astype(int),
    )


def evidence(report: Report, finding: Finding) -> pd.DataFrame:
    """day, subject and reference: the index of each side of a finding, day by day."""
    own = _sums(report, finding.spot)[1]
    hours = np.isin(range(24), range(*finding.hours))
    days = np.isin(_weekdays(report), finding.weekdays)

    def index(hourly: Hourly, hours: np.ndarray) -> np.ndarray:
        return index_of(hourly.readable @ hours, hourly.points @ hours)

    subject = index(own, hours)[0]
    if finding.kind in ("spot", "spot_trend"):
        others = index(report.peers.pick(np.array(report.peer_names) != finding.spot), hours)
        reference = pd.DataFrame(others).median().round(1).where(days).to_numpy()
    elif finding.kind == "hours":
        reference = np.where(days, index(own, ~hours)[0], np.nan)
    else:
        days &= report.days >= np.datetime64(finding.since or report.first)
        reference = np.where(days, np.nan, subject)
    subject = np.where(days, subject, np.nan)
    return pd.DataFrame({"day": report.days, "subject": subject, "reference": reference})


def _sums(report: Report, spot: str | None) -> tuple[Daily, Hourly]:
    if spot is None:
        return report.daily.together(), report.hourly.together()
    row = slice(report.names.index(spot), report.names.index(spot) + 1)
    return report.daily.pick(row), report.hourly.pick(row)


def _weekdays(report: Report) -> np.ndarray:
    return (report.first.weekday() + np.arange(len(report.days))) % 7


def _columns(found: Estimates) -> pd.DataFrame:
    return pd.DataFrame({"index": found.index, "low": found.low, "high": found.high})
