"""The report's tables under the headings that a reader sees, for the page and the workbook."""

import pandas as pd

from ..labels import LABELS
from ..language import N_, translate
from . import wording
from .report import Report

_HEADINGS = {
    "name": N_("Spot"),
    "spot": N_("Spot"),
    "day": N_("Date"),
    "visits": N_("Visits"),
    "readable": N_("Readable visits"),
    "readable_share": N_("Readable, %"),
    "index": N_("Index"),
    "trend": N_("Seven-day index"),
    "low": N_("Interval from"),
    "high": N_("Interval to"),
    "index_before": N_("Index in the period before"),
    "days": N_("Days"),
    "coverage": N_("Camera coverage, %"),
    "camera_hours": N_("Hours watched"),
    "expression": N_("Expression"),
    "share": N_("Share, %"),
    "description": N_("What was done"),
    "verdict": N_("Verdict"),
    "change": N_("Change"),
    "days_needed": N_("Days still needed"),
    "reason": N_("Evidence"),
    "note": N_("Note"),
    "left_out": N_("Left out"),
    "rating": N_("Mean rating"),
    "answers": N_("Answers"),
    "hour": N_("Hour"),
    "weekday": N_("Weekday"),
    "crowd": N_("Visits an hour"),
} | {label: label for label in LABELS}
_SPOT_COLUMNS = (
    *("name", "visits", "index", "low", "high", "index_before", "readable", "readable_share"),
    *("days", "coverage", "camera_hours", *LABELS),
)


def heading(column: str) -> str:
    return translate(_HEADINGS[column])


def headed(table: pd.DataFrame) -> pd.DataFrame:
    return table.rename(columns=heading)


def spots(report: Report) -> pd.DataFrame:
    return report.spots[list(_SPOT_COLUMNS)]


def fixes(report: Report) -> pd.DataFrame:
    rows = [
        (
            *(v.spot, v.fix.day, v.fix.description, wording.verdict_label(v)),
            *(v.change, v.low, v.high, v.days_needed, wording.verdict_text(v)),
        )
        for v in report.verdicts
    ]
    columns = "spot day description verdict change low high days_needed reason"
    return pd.DataFrame(rows, columns=columns.split())


def notes(report: Report) -> pd.DataFrame:
    rows = [(note.day, note.note, note.left_out) for note in report.notes]
    return pd.DataFrame(rows, columns=["day", "note", "left_out"])
