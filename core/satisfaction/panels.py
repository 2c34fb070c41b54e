"""Charts under their titles, for the page and the PDF. One with nothing to show is left out."""

from dataclasses import dataclass

from ..language import _
from . import charts, views
from .report import Report


@dataclass(frozen=True)
class Panel:
    title: str
    chart: charts.Chart


def ranking(report: Report) -> Panel | None:
    if report.spots["index"].isna().all():
        return None
    return Panel(_("Spots ranked, with 95% intervals"), charts.ranking(report))


def trend(report: Report, spot: str | None) -> Panel | None:
    if views.trend(report, spot)["trend"].isna().all():
        return None
    return Panel(_("Index by day, with the seven-day trend"), charts.trend(report, spot))


def calendar(report: Report) -> Panel | None:
    """One spot or one day would only repeat the trend or the ranking."""
    if min(len(report.names), report.totals.days) < 2 or report.spots["index"].isna().all():
        return None
    return Panel(_("Index by spot and date"), charts.calendar(report))


def emotions(report: Report, spot: str | None) -> Panel:
    return Panel(_("Visits by leading expression"), charts.emotions(report, spot))


def hours(report: Report, spot: str | None) -> Panel:
    """The index by weekday and hour, once a third of the hours with visits have one."""
    if views.week(report, spot)["index"].notna().mean() >= 1 / 3:
        return Panel(_("Index by weekday and hour"), charts.week(report, spot))
    return Panel(_("Visits by hour of the day"), charts.footfall(report, spot))
