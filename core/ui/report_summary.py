"""The top of the report page: findings, verdicts, the four figures, and the files."""

from collections.abc import Callable

import streamlit as st

from ..csv_text import csv_file
from ..language import _, language, speaking
from ..satisfaction import charts, files, views, wording
from ..satisfaction.report import Report
from ..satisfaction.verdicts import Verdict
from .report_tabs import open_spot
from .shell import plain

LATEST_FIXES = 3
_BADGES = {
    "better": ("green", "trending_up"),
    "worse": ("red", "trending_down"),
    "undecided": ("gray", "hourglass_empty"),
}


def downloads(report: Report) -> None:
    code = language()
    stem = f"vistapulse-{'simulated-' * report.simulated}{report.first}-{report.last}"

    def offer(label: str, ending: str, build: Callable[[], bytes]) -> None:
        def on_demand() -> bytes:
            with speaking(code):
                return build()

        st.download_button(label, on_demand, stem + ending, on_click="ignore", width="stretch")

    with st.popover(_("Download"), icon=":material/download:"):
        offer(_("PDF for a director"), ".pdf", lambda: files.render(report, "pdf"))
        offer(_("Excel workbook"), ".xlsx", lambda: files.render(report, "xlsx"))
        offer(_("CSV by spot"), ".csv", lambda: files.render(report, "csv"))
        offer(
            _("CSV by spot and day"),
            "-days.csv",
            lambda: csv_file(files.csv_table(report, views.by_day(report))),
        )
        offer("JSON", ".json", lambda: files.render(report, "json"))


def findings(report: Report) -> None:
    st.subheader(_("Findings"), anchor=False)
    if not report.findings:
        for line in wording.no_findings_lines(report):
            st.write(plain(line))
    for number, finding in enumerate(report.findings):
        arrow = ":green[▲]" if finding.gap > 0 else ":red[▼]"
        label = f"{arrow} **{plain(wording.finding_text(finding))}**"
        with st.expander(label, key=f"finding-{number}", on_change="rerun") as opened:
            if opened.open:
                st.caption(plain(wording.evidence_text(finding)))
                st.altair_chart(charts.evidence(report, finding))
                if finding.spot:
                    st.button(
                        _("Show this spot below"),
                        key=f"show-{number}",
                        on_click=open_spot,
                        args=(report.names, finding.spot),
                    )


def latest_fixes(report: Report) -> None:
    st.subheader(_("Did the fixes work?"), anchor=False)
    if not report.verdicts:
        st.caption(_("When you change something at a spot, log it under Fixes, below."))
    for each in report.verdicts[:LATEST_FIXES]:
        verdict(each)


def verdict(judged: Verdict) -> None:
    colour, icon = _BADGES[judged.verdict]
    st.markdown(
        f":{colour}-badge[:material/{icon}: {wording.verdict_label(judged)}] "
        f"**{plain(judged.spot)}** · {plain(judged.fix.description)}  \n"
        f":small[{plain(wording.day_text(judged.fix.day))} · {plain(wording.verdict_text(judged))}]"
    )


def figures(report: Report) -> None:
    meanings = (
        wording.caveats(report)[0],
        _("Each face that passed a camera. Someone who comes back counts again."),
        _("Visits whose face could be read. If it is low, move the camera closer to face height."),
        _("Time filmed, as a share of the hours in which visitors come."),
    )
    with st.container(horizontal=True):
        for figure, meaning in zip(wording.figures(report), meanings, strict=True):
            with st.container(border=True, gap="xxsmall"):
                st.metric(
                    figure.label,
                    figure.value,
                    figure.change,
                    help=plain(meaning),
                    delta_color="off",  # whether a change is more than chance is for the findings
                    delta_description=figure.change and _("on the period before"),
                )
                st.caption(figure.note)
