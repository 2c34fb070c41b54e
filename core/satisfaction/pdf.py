"""The report on one or two pages. Typst lays out report.typ, and is given all text as data."""

import json
from dataclasses import asdict
from pathlib import Path

import pylopdf_fonts_zh_cn
import typst
import vl_convert

from ..language import _, language
from . import charts, panels, sheets, wording
from .report import Report

# What two pages hold at a size that can be read. The workbook has the rest.
MOST_FIXES, MOST_CHARTED_SPOTS, MOST_SPOTS = 5, 12, 56
_FONTS = str(pylopdf_fonts_zh_cn.sans_path().parent)
_FONT = "Noto Sans SC"
_CHART_STYLE = {
    "font": _FONT,
    "view": {"stroke": None},
    "axis": {"gridColor": "#E8EAED", "domainColor": "#C5CAD0", "tickColor": "#C5CAD0"}
    | {"labelFontSize": 11, "titleFontWeight": "normal", "titleColor": "#59636E"},
    "legend": {"titleFontWeight": "normal", "gradientLength": 110},
}


def pdf(report: Report) -> bytes:
    fixes = [
        {
            "what": f"{wording.day_text(v.fix.day)} · {v.spot} · {v.fix.description}",
            "verdict": v.verdict,
            "label": wording.verdict_label(v),
            "text": wording.verdict_text(v),
        }
        for v in report.verdicts[:MOST_FIXES]
    ]
    findings = [
        {"text": wording.finding_text(f), "evidence": wording.evidence_text(f), "good": f.gap > 0}
        for f in report.findings
    ]
    remarks = wording.caveats(report)
    if len(report.agreement.pairs):
        remarks.append(wording.agreement_text(report.agreement))
    if len(report.verdicts) > MOST_FIXES or len(report.spots) > MOST_SPOTS:
        remarks.append(_("Not every fix and spot fits on these pages. The workbook has them all."))
    document = {
        "font": _FONT,
        "language": language(),
        "title": wording.title(report),
        "period": wording.period_text(report),
        "simulated": wording.simulated_text() if report.simulated else None,
        "figures": [
            asdict(f) | {"change": f.change and _("{change} on the period before", change=f.change)}
            for f in wording.figures(report)
        ],
        "findings": findings,
        "no_findings": wording.no_findings_lines(report),
        "fixes": fixes,
        "spots": _spots(report),
        "charts": _charts(report) if report.totals.visits else {},
        "remarks": remarks,
        "words": {
            "findings": _("Findings"),
            "fixes": _("Did the fixes work?"),
            "spots": _("Spots"),
            "remarks": _("How to read this"),
        },
    }
    return typst.compile(
        str(Path(__file__).with_name("report.typ")),
        font_paths=[_FONTS],
        sys_inputs={"report": json.dumps(document)},
    )


def _spots(report: Report) -> list[list[str]]:
    spots = report.spots
    if len(spots) > MOST_SPOTS:
        spots = spots.drop(spots.index[MOST_SPOTS // 2 : -MOST_SPOTS // 2])
    header = [sheets.heading("spot"), sheets.heading("index"), _("95% interval")]
    header += [_("Period before"), _("Visits"), _("Readable share"), _("Camera coverage")]
    rows = [
        [
            spot["name"],
            wording.index_text(spot["index"]),
            wording.range_text(spot["low"], spot["high"]),
            wording.index_text(spot["index_before"]) if report.before.visits else "—",
            f"{spot['visits']:,}",
            wording.percent_text(spot["readable_share"]),
            wording.percent_text(spot["coverage"]),
        ]
        for spot in spots.to_dict("records")
    ]
    return [header, *rows]


def _charts(report: Report) -> dict[str, dict[str, str]]:
    vl_convert.register_font_directory(_FONTS)
    ranked = 1 < len(report.spots) <= MOST_CHARTED_SPOTS
    sized = {
        "trend": (panels.trend(report, None), 680, 210),
        "emotions": (panels.emotions(report, None), 300, 200),
        "hours": (panels.hours(report, None), 380, 200),
        "ranking": (panels.ranking(report) if ranked else None, 680, 50 + 22 * len(report.spots)),
    }
    return {
        name: {"title": panel.title, "svg": _svg(panel.chart, width, height)}
        for name, (panel, width, height) in sized.items()
        if panel
    }


def _svg(chart: charts.Chart, width: int, height: int) -> str:
    spec = chart.properties(width=width, height=height, autosize="fit").to_dict()
    spec["config"] = spec.get("config", {}) | _CHART_STYLE
    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])
