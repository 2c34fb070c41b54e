"""The counts and the timeline that stand beside a camera or a file."""

import numpy as np
import streamlit as st

from ..labels import COLOURS, LABELS
from ..language import _, translate
from ..monitor.timeline import Summary
from .live_chart import live_chart


def show_counts(visits: np.ndarray, seconds: np.ndarray | None) -> None:
    """The answer in words, then visits and seconds by expression."""
    total, readable = int(visits.sum()), int(visits[:-1].sum())
    sentence = _("**Visits: {total}.** Readable: {readable}.", total=total, readable=readable)
    if readable:
        tied = np.flatnonzero(visits[:-1] == visits[:-1].max())
        leading = _(", ").join(translate(LABELS[code]) for code in tied)
        sentence += " " + _("Most common expression: {expression}.", expression=leading)
    st.markdown(sentence)

    # A table, since redrawing two more charts every second would take frames from the video.
    columns = {_("Visits"): visits}
    if seconds is not None:
        columns[_("Seconds in view")] = seconds
    head = "".join(f"<th>{title}</th>" for title in ["", *columns])
    rows = "".join(
        f"<tr><td>{translate(label)}</td>{''.join(_bar(v, row) for v in columns.values())}</tr>"
        for row, label in enumerate(LABELS)
    )
    st.html(f'<table class="counts"><tr>{head}</tr>{rows}</table>')


def _bar(values: np.ndarray, row: int) -> str:
    style = (
        f"width:{0.65 * values[row] / max(values.max(), 1):.1%};background:{COLOURS[LABELS[row]]}"
    )
    return f'<td><i style="{style}"></i>{values[row].round(1):g}</td>'


def prepare_timeline() -> None:
    """Load the chart's script now. Later it would hold up frames that go over the socket."""
    hidden = {"visible": False}
    layout = {"xaxis": hidden, "yaxis": hidden, "margin": dict.fromkeys("lrtb", 0)}
    live_chart({"data": [], "layout": layout}, key="blank_timeline", height=10)


def show_timeline(summary: Summary, key: str) -> None:
    in_minutes = summary.bar_s > 2
    bar = summary.bar_s / 60 if in_minutes else summary.bar_s
    traces = [
        {
            "type": "bar",
            "name": translate(label),
            "x0": bar / 2,
            "dx": bar,
            "y": faces.round(2).tolist(),
            "marker": {"color": COLOURS[label], "line": {"width": 0}},
        }
        for label, faces in zip(LABELS, summary.faces_in_view.T, strict=True)
        if faces.any()
    ]
    axis = _("Minutes from the start") if in_minutes else _("Seconds from the start")
    layout = {
        "xaxis": {"title": {"text": axis}},
        "barmode": "stack",
        "bargap": 0.05,
        "showlegend": False,
        "dragmode": False,
    }
    if traces:
        st.markdown(_("**Faces in view**"))
        live_chart({"data": traces, "layout": layout}, key=f"{key}_timeline", height=170)
