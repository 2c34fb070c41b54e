"""What a manager adds on the report page: fixes, notes on days, ratings and imported visits."""

from datetime import date, datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

import streamlit as st

from ..errors import UserError
from ..language import _
from ..satisfaction import wording
from ..satisfaction.report import Report
from ..store import logbook
from ..store.database import open_site
from . import report_charts, report_summary
from .access import require_manager
from .changes import ANY_DAY, changing, confirmed, say_done
from .report_site import Shown
from .shell import NAME_PX, TABLE_ENDINGS, choice, plain

if TYPE_CHECKING:
    from ..store.imports import Kind


def fixes(shown: Shown, report: Report) -> None:
    with st.form("fix"):
        with st.container(horizontal=True):
            spot = st.selectbox(_("Spot"), report.names, width=NAME_PX)
            day = st.date_input(_("First day with the change"), _today(shown), **ANY_DAY)
            window = st.selectbox(
                _("Days before the first verdict"),
                logbook.WINDOWS_DAYS,
                help=_(
                    "A quiet spot needs longer. If that is unclear, one more look follows as "
                    "many days later."
                ),
            )
        # The key empties the box once its fix is in the log, and keeps the text of one refused.
        description = st.text_input(
            _("What was done"), max_chars=logbook.LONGEST_TEXT, key=f"done-{len(shown.site.fixes)}"
        )
        if st.form_submit_button(_("Log this fix"), type="primary"):
            with changing():
                logbook.log_fix(shown.engine, spot or "", day, description, window)
                say_done(_("The fix is logged."))
    for verdict in report.verdicts:
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container():
                report_summary.verdict(verdict)
            if confirmed(_("Remove"), _("Remove this fix"), f"fix-{verdict.fix.id}"):
                with changing():
                    logbook.remove_fix(shown.engine, verdict.fix.id)
    listed = {verdict.fix for verdict in report.verdicts}
    if later := sum(fix.day > report.last and fix not in listed for fix in shown.site.fixes):
        st.caption(_("Fixes logged after these days: {count}.", count=later))


def notes(shown: Shown, report: Report) -> None:
    with st.form("note"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            days = st.date_input(_("Day or days"), (report.last, report.last), width=250, **ANY_DAY)
            note = st.text_input(
                _("Note"), max_chars=logbook.LONGEST_TEXT, placeholder=_("Holiday, rain, closure")
            )
        left_out = st.checkbox(_("Leave out of every figure, finding and verdict"))
        if st.form_submit_button(_("Note these days"), type="primary"):
            with changing():
                if not days or not (note.strip() or left_out):
                    raise UserError("Choose the days, then write a note or leave them out.")
                run = (days[0] + timedelta(n) for n in range((days[-1] - days[0]).days + 1))
                logbook.note_days(shown.engine, (logbook.DayNote(d, note, left_out) for d in run))
                say_done(_("The days are noted."))
    for first, last, each in logbook.runs(shown.site.notes)[::-1]:
        with st.container(horizontal=True, vertical_alignment="center"):
            badge = f":orange-badge[{_('Left out')}]" if each.left_out else ""
            when = plain(wording.days_text(first, last))
            st.markdown(f"**{when}** {plain(each.note)} {badge}", width="stretch")
            if st.button(_("Remove"), key=f"note-{first}"):
                with changing():
                    logbook.remove_notes(shown.engine, first, last)


def survey(shown: Shown, report: Report) -> None:
    if not len(report.agreement.pairs):
        st.info(
            _(
                "No ratings meet an index in these days. Bring your own survey under Import, to "
                "see how well the index agrees with what visitors say."
            )
        )
        return
    st.write(plain(wording.agreement_text(report.agreement)))
    report_charts.agreement(report)
    if confirmed(_("Remove ratings"), _("Remove every spot's ratings in these days"), "ratings"):
        with changing():
            logbook.remove_ratings(shown.engine, report.first, report.last)


def imports() -> None:
    if not require_manager():
        return
    from ..expression.facts import current_profile
    from ..store.imports import REQUIRED, import_table
    from ..tables import MAX_MEGABYTES, read_table

    names: dict[Kind, str] = {"visits": _("Visits"), "fixes": _("Fixes"), "survey": _("Survey")}
    kind: Kind = choice(st.radio, _("The file holds"), names, "holds", "visits", horizontal=True)
    st.caption(
        _(
            "A CSV file or workbook with the columns {columns}. It goes into your own site, and "
            "rows that are there already are skipped.",
            columns=", ".join(f"`{column}`" for column in REQUIRED[kind]),
        )
    )
    upload = st.file_uploader(_("Table to import"), TABLE_ENDINGS, max_upload_size=MAX_MEGABYTES)
    if st.button(_("Import this file"), type="primary", disabled=upload is None) and upload:
        with changing(_("Importing")):
            read = partial(read_table, upload.name, upload.getvalue())
            say_done(str(import_table(open_site(), kind, read, current_profile)))


def _today(shown: Shown) -> date:
    return datetime.now(ZoneInfo(shown.site.zone)).date()
