"""The report as a workbook, with real dates, numbers and charts."""

import io
from dataclasses import asdict
from datetime import date

import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from ..labels import COLOURS, EXPRESSIONS
from ..language import _, translate
from . import sheets, views, wording
from .report import Report

_TEAL = "#0B7A75"


def workbook(report: Report) -> bytes:
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True, "default_date_format": "yyyy-mm-dd"}) as book:
        book.set_properties({"title": wording.title(report)})
        _summary(book, report)
        emotions, trend = views.emotions(report, None), views.trend(report, None)
        spots = sheets.spots(report)
        ranking = _sheet(book, _("Spots"), spots)
        days = _sheet(book, _("Trend"), trend)
        counts = _sheet(
            book,
            _("Expressions"),
            emotions.assign(expression=emotions["expression"].map(translate)),
        )
        _sheet(book, _("By spot and day"), views.by_day(report))
        _sheet(book, _("Fixes"), sheets.fixes(report))
        _sheet(book, _("Noted days"), sheets.notes(report))
        _sheet(book, _("Survey"), report.agreement.pairs)
        if report.totals.visits:
            margins = {"type": "custom"} | {
                f"{side}_values": (spots[end] - spots["index"]).abs().fillna(0).round(1).tolist()
                for side, end in (("plus", "high"), ("minus", "low"))
            }
            bars = {"fill": {"color": _TEAL}, "y_error_bars": margins}
            _chart(book, ranking, "column", len(spots), {2: bars}, (len(spots) + 2, 0))
            band = {"line": {"color": "#9CCFCB", "width": 1}}
            dots = {"line": {"none": True}, "marker": {"type": "circle", "size": 4}}
            lines = {2: dots, 3: {"line": {"color": _TEAL}}, 4: band, 5: band}
            _chart(book, days, "line", len(trend), lines, (1, 7))
            colours = {"points": [{"fill": {"color": COLOURS[name]}} for name in EXPRESSIONS]}
            _chart(book, counts, "column", len(emotions), {1: colours}, (1, 4))
        for sheet in book.worksheets():
            sheet.set_landscape()
            sheet.fit_to_pages(1, 0)
            if report.simulated:
                sheet.set_header(f"&C{wording.simulated_text()}")
    return content.getvalue()


def _summary(book: Workbook, report: Report) -> None:
    sheet = book.add_worksheet(_("Summary"))
    sheet.set_column(0, 0, 30)
    sheet.set_column(1, 2, 20, book.add_format({"align": "right"}))
    now, before = asdict(report.totals), asdict(report.before)
    findings = [wording.finding_text(finding) for finding in report.findings]
    blocks: list[list[list]] = [
        [
            [wording.title(report)],
            *[[wording.simulated_text()]] * report.simulated,
            [_("First day"), report.first],
            [_("Last day"), report.last],
            [_("Time zone"), report.zone],
        ],
        [[line] for line in [_("Findings"), *(findings or [wording.no_findings_text(report)])]],
        [
            ["", _("These days"), _("Period before")],
            *([sheets.heading(name), now[name], before[name]] for name in now),
        ],
        [[line] for line in [_("How to read this"), *wording.caveats(report)]],
    ]
    if len(report.agreement.pairs):
        blocks[-1].append([wording.agreement_text(report.agreement)])
    row, bold = 0, book.add_format({"bold": True, "font_size": 12, "font_color": _TEAL})
    for block in blocks:
        sheet.set_row(row, None, bold)
        for cells in block:
            _write(sheet, row, cells)
            row += 1
        row += 1


def _sheet(book: Workbook, name: str, table: pd.DataFrame) -> Worksheet:
    sheet = book.add_worksheet(name)
    header = book.add_format({"bold": True, "font_color": "white", "bg_color": _TEAL})
    sheet.write_row(0, 0, sheets.headed(table).columns, header)
    for row, cells in enumerate(table.astype(object).to_numpy().tolist(), 1):
        _write(sheet, row, cells)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(table), len(table.columns) - 1)
    sheet.autofit(500)
    return sheet


def _write(sheet: Worksheet, row: int, cells: list) -> None:
    """Never through `write` for text, which would make formulas and links of it."""
    for column, cell in enumerate(cells):
        if isinstance(cell, str) and cell.startswith("<r>"):
            # XlsxWriter takes such text for its own markup, unless it is given as rich text.
            sheet.write_rich_string(row, column, *cell[:2], cell[2:])
        elif isinstance(cell, str):
            sheet.write_string(row, column, cell)
        elif isinstance(cell, date):
            sheet.write_datetime(row, column, cell)
        elif not pd.isna(cell):
            sheet.write(row, column, cell)


def _chart(
    book: Workbook, sheet: Worksheet, kind: str, rows: int, series: dict, corner: tuple[int, int]
) -> None:
    """`series` gives the look of each column to draw against the first."""
    chart, name = book.add_chart({"type": kind}), sheet.get_name()
    for column, look in series.items():
        cells = {"categories": [name, 1, 0, rows, 0], "values": [name, 1, column, rows, column]}
        chart.add_series({"name": [name, 0, column], **cells, **look})
    chart.set_legend({"position": "bottom", "none": len(series) == 1})
    chart.set_x_axis({"label_position": "low"})
    chart.set_y_axis({"major_gridlines": {"visible": True, "line": {"color": "#E4E7EA"}}})
    chart.set_size({"width": 760, "height": 360})
    sheet.insert_chart(*corner, chart)
