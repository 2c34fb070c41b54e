"""Which spot needs attention, when, and whether the last fix helped."""

import streamlit as st

from core.language import _
from core.satisfaction import wording
from core.ui import (
    address,
    changes,
    report_charts,
    report_forms,
    report_site,
    report_summary,
    report_tabs,
)
from core.ui.shell import plain

changes.show_done()
choices = st.container(horizontal=True, vertical_alignment="bottom")
with choices:
    shown = report_site.choose_site()
if shown.real_is_empty and not shown.simulated:
    st.info(_("Your site has no visits yet. Save a recording to a spot, or import a table."))
    st.page_link("pages/monitor.py", icon=":material/videocam:")
    report_forms.imports()
    st.stop()
with choices:
    report = report_site.choose_report(shown)
    report_summary.downloads(report)

if shown.simulated:
    start = _("To begin your own, open Expression monitor or the Import tab below.")
    st.warning(
        f"{wording.simulated_text()} {start * shown.real_is_empty}", icon=":material/science:"
    )
elif shown.site.name:
    st.caption(plain(f"{shown.site.name} · {wording.period_text(report)}"))

left, right = st.columns(2, gap="large")
with left:
    report_summary.findings(report)
with right:
    report_summary.latest_fixes(report)
report_summary.figures(report)

all_spots, one_spot, fixes, notes, survey, imports = address.tabs(report_tabs.VIEWS)
if all_spots.open and report.totals.visits:
    with all_spots:
        report_charts.all_spots(report)
if one_spot.open:
    with one_spot:
        report_charts.one_spot(report)
if fixes.open:
    with fixes:
        report_forms.fixes(shown, report)
if notes.open:
    with notes:
        report_forms.notes(shown, report)
if survey.open:
    with survey:
        report_forms.survey(shown, report)
if imports.open:
    with imports:
        report_forms.imports()

st.divider()
st.caption("  \n".join(map(plain, wording.caveats(report))))
