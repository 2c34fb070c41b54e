"""The one report, which the page and every file render."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import pandas as pd
import sqlalchemy as sa

from ..errors import UserError
from ..labels import EXPRESSIONS, LABELS
from ..store import logbook, schema, tallies
from ..store.database import reading
from ..store.overview import Overview, overview, overview_in
from ..store.spots import clean_spot_name
from .agreement import Agreement, agreement
from .coverage import Coverage
from .findings import Finding, find
from .intervals import estimate, index_of
from .scores import Daily, Hourly, Scorer, ratio
from .verdicts import WINDOWS_BEFORE, Verdict, judge

ONE_DAY = np.timedelta64(1, "D")
DEFAULT_DAYS = 28
# Three years. The work grows with the days asked for, whether or not they have data.
LONGEST_DAYS = 1096


@dataclass(frozen=True)
class Totals:
    """Shares are in percent. None where there is too little to tell."""

    visits: int
    readable: int
    readable_share: float | None
    index: float | None
    low: float | None
    high: float | None
    days: int
    coverage: float | None  # of the hours in which the site was open
    camera_hours: float


@dataclass(frozen=True)
class Report:
    site: str
    simulated: bool
    zone: str
    first: date
    last: date
    site_days: int  # from the site's first data to its last
    totals: Totals
    before: Totals  # of as many days before
    findings: list[Finding]
    spots: pd.DataFrame  # best first: name, the fields of Totals, index_before, and each label
    verdicts: list[Verdict]
    notes: list[logbook.DayNote]
    agreement: Agreement
    uncorrected: int  # visits read by a model whose errors are not known
    # The sums behind it, for the views of one spot, with a row for each of `names`.
    names: list[str]
    daily: Daily
    hourly: Hourly
    # The same for every spot of the site, chosen or not.
    peer_names: list[str]
    peers: Hourly

    @property
    def days(self) -> np.ndarray:
        return np.datetime64(self.first) + ONE_DAY * np.arange((self.last - self.first).days + 1)


def period(site: Overview, first: date | None, last: date | None) -> tuple[date, date]:
    """The days asked for. What is not given comes from the latest four weeks that have data."""
    if first and last and first > last:
        raise UserError(
            "The first day, {first}, is after the last, {last}.", first=first, last=last
        )
    earliest, latest = site.extent or (date.today(), date.today())
    last = last or max(latest, first or latest)
    first = first or min(
        last, date.fromordinal(max(last.toordinal() - DEFAULT_DAYS + 1, earliest.toordinal()))
    )
    if (last - first).days >= LONGEST_DAYS and first <= latest and last >= earliest:
        first, last = max(first, earliest), min(last, latest)
    if (last - first).days >= LONGEST_DAYS or not 1900 < first.year <= last.year < 3000:
        raise UserError("A report can cover at most three years. Choose other dates.")
    return first, last


def build_report(
    engine: sa.Engine,
    first: date | None = None,
    last: date | None = None,
    spots: Sequence[str] = (),
    simulated: bool = False,
) -> Report:
    """For the named spots, or all. Those not named still serve as comparisons."""
    first, last = period(overview(engine), first, last)
    length = (last - first).days + 1
    before = first - timedelta(length)
    with reading(engine) as connection:
        site = overview_in(connection)
        chosen = _chosen(site, spots)
        names = {spot.id: spot.name for spot, kept in zip(site.spots, chosen, strict=True) if kept}
        earliest, latest = site.extent or (first, last)
        # A fix just logged may be later than any data, and is still to be listed.
        fixes = [f for f in site.fixes if f.spot_id in names and (f.day <= last or last >= latest)]
        baselines = (fix.day - timedelta(WINDOWS_BEFORE * fix.window_days) for fix in fixes)
        start = min([before, *(max(day, earliest) for day in baselines)])
        stored = tallies.read(connection, start, last)
        ratings = logbook.mean_ratings(connection, first, last)

    scorer = Scorer(stored, site.spots, site.responses, [n.day for n in site.notes if n.left_out])
    history = scorer.daily(start, (last - start).days + 1)
    both, hourly = (
        history.pick(slice(None), slice(-2 * length, None)),
        scorer.hourly(before, 2 * length),
    )
    earlier, now = slice(length), slice(length, None)
    daily, peers = both.pick(chosen, now), hourly.pick(slice(None), now)

    days = [before + timedelta(day) for day in range(2 * length)]
    left_out = {note.day for note in site.notes if note.left_out}
    open_days = np.array([earliest <= day <= latest and day not in left_out for day in days])
    camera = Coverage(hourly.pick(chosen), open_days)
    spot_ids, peer_names = [s.id for s in site.spots], [s.name for s in site.spots]
    known_until = history.pick(slice(None), slice((min(last, latest) - start).days + 1))
    unknown = ~np.isin(stored.models, [schema.NO_MODEL, *site.responses])
    unknown &= (stored.days >= first.toordinal()) & np.isin(stored.spot_ids, list(names))
    return Report(
        site.name,
        simulated,
        site.zone,
        first,
        last,
        (latest - earliest).days + 1,
        _totals(daily, *camera.hours(now)),
        _totals(both.pick(chosen, earlier), *camera.hours(earlier)),
        find(peer_names, chosen, both, peers, first) if names else [],
        _ranking(list(names.values()), daily, both.pick(chosen, earlier), *camera.hours(now)),
        [judge(fix, names[fix.spot_id], site.fixes, spot_ids, known_until, start) for fix in fixes],
        [note for note in site.notes if first <= note.day <= last],
        agreement(ratings, names, daily, first),
        int(stored.totals["leading"][unknown, : len(EXPRESSIONS)].sum()),
        list(names.values()),
        daily,
        peers.pick(chosen),
        peer_names,
        peers,
    )


def _chosen(site: Overview, names: Sequence[str]) -> np.ndarray:
    known = [spot.name.casefold() for spot in site.spots]
    wanted = {clean_spot_name(name).casefold(): name for name in names}
    for key, name in wanted.items():
        if key not in known:
            raise UserError("There is no spot named {name}.", name=name)
    return np.array([not wanted or key in wanted for key in known], bool)


def _figures(daily: Daily, camera_hours: np.ndarray, coverage: np.ndarray) -> dict[str, np.ndarray]:
    found = estimate(daily.readable, daily.points, daily.squares)
    visits, readable = daily.leading.sum((1, 2)), daily.readable.sum(1)
    return {
        "visits": visits.astype(int),
        "readable": readable.astype(int),
        "readable_share": (100 * ratio(readable, visits)).round(1),
        "index": found.index,
        "low": found.low,
        "high": found.high,
        "days": found.days,
        "coverage": coverage.round(1),
        "camera_hours": camera_hours.round(3),
    }


def _totals(daily: Daily, camera_hours: np.ndarray, coverage: np.ndarray) -> Totals:
    mean_coverage = ratio(coverage.sum(keepdims=True), len(coverage))
    figures = _figures(daily.together(), camera_hours.sum(keepdims=True), mean_coverage)
    return Totals(**{name: None if np.isnan(v[0]) else v[0].item() for name, v in figures.items()})  # type: ignore[arg-type]


def _ranking(
    names: list[str], daily: Daily, before: Daily, camera_hours: np.ndarray, coverage: np.ndarray
) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            "name": pd.Series(names, dtype="str"),
            **_figures(daily, camera_hours, coverage),
            "index_before": index_of(before.readable.sum(1), before.points.sum(1)),
            **dict(zip(LABELS, daily.leading.sum(1).astype(int).T, strict=True)),
        }
    )
    return table.sort_values(["index", "visits"], ascending=False, kind="stable", ignore_index=True)
