"""The one loss chart. While a run is active, draw it in `shell.live` every `REFRESH_S`."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..language import _
from .live_chart import live_chart

REFRESH_S = 0.25
# Okabe and Ito's colours, which colour-blind readers tell apart on light and dark grounds.
COLOURS = ("#2E8BD0", "#E69F00", "#009E73", "#CC79A7", "#D55E00")
GREY = "#8A8F98"
MAX_POINTS = 600  # a line; more than a chart has room to show
LOG_SPAN = 20  # beyond this ratio of values, a linear axis flattens the later epochs
LOG_AXIS = {"type": "log", "minorloglabels": "complete"}

History = Sequence[Mapping[str, float]]


def loss_chart(
    history: History,
    lines: Mapping[str, str],
    *,
    key: str,
    epochs: int | None = None,
    y_title: str | None = None,
    levels: Mapping[str, float] | None = None,
    height: int = 320,
) -> None:
    """Chart the metrics that `lines` maps to their labels, against the epoch.

    `epochs` fixes the axis, so that the lines grow into it. `levels` are labelled horizontal
    lines to compare with. An empty history gives empty axes.
    """
    figure = loss_figure(history, lines, epochs, y_title or _("Loss"), levels or {})
    live_chart(figure, key=key, height=height)


def loss_figure(
    history: History,
    lines: Mapping[str, str],
    epochs: int | None,
    y_title: str,
    levels: Mapping[str, float],
) -> dict[str, Any]:
    last_epoch = max(epochs or 0, len(history), 2)
    traces, shown = [], list(levels.values())
    for number, (metric, label) in enumerate(lines.items()):
        values = np.array([epoch.get(metric, np.nan) for epoch in history], float)
        kept = _outline(values)
        shown += values[kept].tolist()
        traces.append(
            {
                "x": (kept + 1).tolist(),
                "y": values[kept].tolist(),
                "name": html.escape(label, quote=False),
                "mode": "lines+markers" if len(history) <= 30 else "lines",
                "line": {"color": COLOURS[number % len(COLOURS)], "width": 2},
                "marker": {"size": 5},
                "hovertemplate": "%{y:.4g}",
            }
        )
    for number, (label, level) in enumerate(levels.items()):
        traces.append(
            {
                "x": [0, last_epoch],
                "y": [level, level],
                "name": html.escape(label, quote=False),
                "mode": "lines",
                "line": {"color": GREY, "width": 1, "dash": ("dot", "dash")[number % 2]},
                "hoverinfo": "skip",
            }
        )
    logarithmic = bool(shown) and min(shown) > 0 and max(shown) > LOG_SPAN * min(shown)
    y_axis: dict[str, Any] = {"title": {"text": html.escape(y_title, quote=False)}}
    y_axis |= LOG_AXIS if logarithmic else {"type": "linear", "rangemode": "tozero"}
    return {
        "data": traces,
        "layout": {
            "xaxis": {"title": {"text": _("Epoch")}, "range": [0, last_epoch], "fixedrange": True}
            | {"dtick": 1 if last_epoch < 8 else None},
            "yaxis": y_axis | {"fixedrange": True},
            "showlegend": True,
            "hovermode": "x unified",
        },
    }


def _outline(values: np.ndarray) -> np.ndarray:
    """The positions worth drawing: the ends, and the lowest and highest of each stretch."""
    finite = np.flatnonzero(np.isfinite(values))
    if len(finite) <= MAX_POINTS:
        return finite
    stretches = np.array_split(finite, MAX_POINTS // 2 - 1)
    extremes = [part[[values[part].argmin(), values[part].argmax()]] for part in stretches]
    return np.unique(np.concatenate([finite[[0, -1]], *extremes]))
