"""The report page's views of all spots, and of one."""

import streamlit as st

from ..language import _
from ..satisfaction import charts, sheets, views
from ..satisfaction.report import Report
from .report_site import link, linked


def all_spots(report: Report) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        _chart(_("Spots ranked, with 95% intervals"), charts.ranking(report))
    with right:
        _chart(_("Visits by leading expression"), charts.emotions(report, None))
    _chart(_("Index by day, with the seven-day trend"), charts.trend(report, None))
    _chart(_("Index by spot and day"), charts.calendar(report))
    one_decimal = st.column_config.NumberColumn(format="%.1f")
    table = sheets.headed(sheets.spots(report))
    st.dataframe(
        table,
        hide_index=True,
        placeholder=_("too few"),
        column_config=dict.fromkeys(table.select_dtypes(float), one_decimal),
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
        width=300,
    )
    link("focus", spot)
    if not report.spots.set_index("name").at[spot, "visits"]:
        st.info(_("There are no visits in these days."))
        return
    _chart(_("Index by day, with the seven-day trend"), charts.trend(report, spot))
    left, right = st.columns(2, gap="large")
    with left:
        _chart(_("Index by weekday and hour"), charts.week(report, spot))
    with right:
        _chart(_("Visits by leading expression"), charts.emotions(report, spot))
    left, right = st.columns(2, gap="large")
    with left:
        counts, mean_s = views.dwell(report, spot)
        if counts["visits"].any():
            title = _("Dwell time: {seconds:.1f} seconds on average", seconds=mean_s)
            _chart(title, charts.dwell(counts))
        else:
            st.caption(_("Dwell time needs video. These visits have no length."))
    with right:
        levels = views.crowding(report, spot)
        if len(levels) > 1:
            _chart(_("Index against crowding"), charts.crowding(levels))
        else:
            st.caption(_("Crowding needs eight hours of visits, some busier than others."))


def agreement(report: Report) -> None:
    _chart(_("Each day's rating of a spot against its index"), charts.agreement(report))


def _chart(title: str, chart: charts.Chart) -> None:
    st.markdown(f"**{title}**")
    st.altair_chart(chart, alt=title)
