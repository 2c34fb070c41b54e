"""The counts and the timeline that stand beside a camera or a file."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from ..labels import COLOURS, LABELS
from ..language import _, translate
from ..monitor.timeline import Summary

_MARGIN = {"l": 0, "r": 0, "t": 30, "b": 0}


def show_counts(visits: np.ndarray, seconds: np.ndarray | None, key: str) -> None:
    """The answer in words, then visits and seconds by expression."""
    total, readable = int(visits.sum()), int(visits[:-1].sum())
    sentence = _("**Visits: {total}.** Readable: {readable}.", total=total, readable=readable)
    if readable:
        leading = translate(LABELS[visits[:-1].argmax()])
        sentence += " " + _("Most common expression: {expression}.", expression=leading)
    st.markdown(sentence)
    charts = [(_("Visits"), visits)]
    if seconds is not None:
        charts.append((_("Seconds in view"), seconds.round(1)))
    for column, (title, values) in zip(st.columns(len(charts)), charts, strict=True):
        with column:
            _bars(title, values.tolist(), f"{key}_{values.dtype}")


def show_timeline(summary: Summary, key: str) -> None:
    times = (np.arange(len(summary.faces_in_view)) + 0.5) * summary.bar_s
    in_minutes = summary.bar_s > 2
    traces = [
        {
            "type": "bar",
            "name": translate(label),
            "x": times / 60 if in_minutes else times,
            "y": faces.round(2),
            "marker": {"color": COLOURS[label], "line": {"width": 0}},
        }
        for label, faces in zip(LABELS, summary.faces_in_view.T, strict=True)
        if faces.any()
    ]
    layout = {
        "barmode": "stack",
        "bargap": 0.05,
        "xaxis": {
            "title": {
                "text": _("Minutes from the start") if in_minutes else _("Seconds from the start")
            },
            "rangemode": "tozero",
        },
    }
    if traces:
        _chart(_("Faces in view"), traces, layout, 200, f"{key}_timeline")


def _bars(title: str, values: Sequence[float], key: str) -> None:
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": values,
        "y": [translate(label) for label in LABELS],
        "text": [f"{value:g}" for value in values],
        "textposition": "outside",
        "hoverinfo": "skip",
        "marker": {"color": [COLOURS[label] for label in LABELS]},
    }
    layout = {
        "xaxis": {"visible": False, "range": [0, max(*values, 1) * 1.35]},
        "yaxis": {"autorange": "reversed"},
    }
    _chart(title, [trace], layout, 230, key)


def _chart(
    title: str, traces: list[dict[str, Any]], layout: dict[str, Any], height: int, key: str
) -> None:
    common = {"title": {"text": title}, "margin": _MARGIN, "showlegend": False, "dragmode": False}
    figure = {"data": traces, "layout": common | layout}
    st.plotly_chart(figure, height=height, key=key, config={"displayModeBar": False})
