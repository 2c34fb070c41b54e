"""The report as a file. The PDF and the workbook load their libraries only when asked for."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Literal, cast, get_args

import pandas as pd

from ..csv_text import csv_file
from ..errors import UserError
from ..language import language
from . import sheets, views, wording
from .report import Report

Format = Literal["json", "csv", "xlsx", "pdf"]


def format_of(path: Path | None) -> Format:
    ending = (path.suffix.lower()[1:] if path else "") or "json"
    if ending not in get_args(Format):
        raise UserError("Name the file .pdf, .xlsx, .csv or .json, or give --format.")
    return cast(Format, ending)


def render(report: Report, form: Format) -> bytes:
    if form == "pdf":
        from .pdf import pdf

        return pdf(report)
    if form == "xlsx":
        from .workbook import workbook

        return workbook(report)
    if form == "csv":
        return csv_file(csv_table(report, sheets.spots(report)))
    return json.dumps(_document(report), ensure_ascii=False, indent=2, default=str).encode() + b"\n"


def csv_table(report: Report, table: pd.DataFrame) -> pd.DataFrame:
    """In English the headings are the JSON's keys, which scripts can rely on."""
    table = table if language() == "en" else sheets.headed(table)
    return table.assign(simulated=True) if report.simulated else table


def _document(report: Report) -> dict[str, object]:
    agreement = report.agreement
    return {
        "site": report.site,
        "simulated": report.simulated,
        "from": report.first,
        "to": report.last,
        "time_zone": report.zone,
        "totals": asdict(report.totals),
        "period_before": asdict(report.before),
        "findings": [asdict(f) | {"text": wording.finding_text(f)} for f in report.findings],
        "no_findings": None if report.findings else wording.no_findings_text(report),
        "spots": _records(sheets.spots(report)),
        "fixes": [
            {"spot": verdict.spot, "date": verdict.fix.day, "description": verdict.fix.description}
            | {name: value for name, value in vars(verdict).items() if name != "fix"}
            | {"window_days": verdict.fix.window_days, "text": wording.verdict_text(verdict)}
            for verdict in report.verdicts
        ],
        "emotions": _records(views.emotions(report, None)),
        "days": _records(views.by_day(report).astype({"day": str})),
        "notes": [asdict(note) for note in report.notes],
        "survey": vars(agreement) | {"pairs": len(agreement.pairs)},
        "caveats": wording.caveats(report),
    }


def _records(table: pd.DataFrame) -> list[dict]:
    return table.astype(object).where(table.notna(), None).to_dict("records")
