"""The report page's views of all spots, and of one."""

import streamlit as st

from ..labels import EXPRESSIONS
from ..language import _
from ..satisfaction import charts, panels, sheets, views
from ..satisfaction.panels import Panel
from ..satisfaction.report import Report
from .address import link, linked
from .report_tabs import scroll_if_led_here
from .shell import NAME_PX


def all_spots(report: Report) -> None:
    # With a single spot there is nothing to rank.
    ranking = panels.ranking(report) if len(report.names) > 1 else None
    left, right = st.columns([3, 2], gap="large")
    with left:
        _show(ranking or panels.hours(report, None))
    with right:
        _show(panels.emotions(report, None))
    _show(panels.trend(report, None))
    _show(panels.calendar(report))
    # The files have the counts of each expression too, which would not fit here.
    table = sheets.spots(report).drop(columns=list(EXPRESSIONS))
    table = sheets.headed(table if report.before.visits else table.drop(columns="index_before"))
    column = st.column_config.NumberColumn
    st.dataframe(
        table,
        hide_index=True,
        placeholder="—",
        column_config=dict.fromkeys(table.select_dtypes(float), column(format="%,.1f"))
        | dict.fromkeys(table.select_dtypes(int), column(format="%,d")),
    )


def one_spot(report: Report) -> None:
    """Opens on the spot of the first finding, or else on the lowest."""
    ranked = report.spots.dropna(subset="index")["name"].tolist()
    urgent = [*(f.spot for f in report.findings if f.spot), *ranked[::-1], *report.names]
    spot = st.selectbox(
        _("Spot"),
        report.names,
        report.names.index(linked("focus", report.names) or urgent[0]),
        key=f"focus-{report.names}",
        width=NAME_PX,
    )
    link("focus", spot)
    scroll_if_led_here()
    if not report.spots.set_index("name").at[spot, "visits"]:
        st.info(_("There are no visits in these days."))
        return
    _show(panels.trend(report, spot))
    left, right = st.columns(2, gap="large")
    with left:
        _show(panels.hours(report, spot))
    with right:
        _show(panels.emotions(report, spot))
    left, right = st.columns(2, gap="large")
    with left:
        counts, mean_s = views.dwell(report, spot)
        if counts["visits"].any():
            title = _("Dwell time: {seconds:.1f} seconds on average", seconds=mean_s)
            _show(Panel(title, charts.dwell(counts)))
        else:
            st.caption(_("Dwell time needs video. These visits have no length."))
    with right:
        levels = views.crowding(report, spot)
        if len(levels) > 1:
            _show(Panel(_("Index against crowding"), charts.crowding(levels)))
        else:
            st.caption(_("Crowding needs eight hours of visits, some busier than others."))


def agreement(report: Report) -> None:
    _show(Panel(_("Each day's rating of a spot against its index"), charts.agreement(report)))


def _show(panel: Panel | None) -> None:
    if panel:
        st.markdown(f"**{panel.title}**")
        st.altair_chart(panel.chart, alt=panel.title)
