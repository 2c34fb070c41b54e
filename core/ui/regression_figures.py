"""The playground's Plotly figures. Training rows are blue dots and test rows orange diamonds."""

import html
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..language import _, translate
from ..regression.baselines import Baseline
from ..regression.explain import Effect, curve, neuron_parts
from ..regression.network import Network
from ..regression.playground import PastRun
from ..regression.problem import Problem
from ..regression.verdict import BASELINE_LABELS
from .loss_chart import COLOURS, GREY, LOG_AXIS

TRAINING, TEST, NETWORK, ACCENT = COLOURS[:4]
BASELINE_DASHES = {"line": "dot", "quadratic": "dash"}  # as in the loss chart
RUN_COLOURS = (*COLOURS, "#56B4E9", "#8C6BB1", "#A6A600", GREY)
DOTS_PER_SET = 600  # more would blot the chart, and slow every frame
GHOST_CURVES = 3
NEURONS_SHOWN = 12
UNLIKE_LENGTHS = 4  # a run this many times as long as another would squeeze it against the axis

Figure = dict[str, Any]
Trace = dict[str, Any]


def fit_figure(
    problem: Problem,
    network: Network | None,
    baselines: Mapping[str, Baseline],
    earlier: Sequence[PastRun],
) -> Figure:
    """The data under the network's curve. The axes hold still, so that only the curve moves."""
    (feature,) = problem.features
    # The fewer rows lie on top, or the ones that an overfitted curve chases would be hidden.
    sets = sorted(_sets(problem), key=lambda pair: -len(pair[0]))
    traces = [_dots(rows[feature], rows[problem.target], style) for rows, style in sets]
    for name, dash in BASELINE_DASHES.items():
        points = curve(problem, baselines[name].polynomial.predict)
        traces.append(_line(*points, translate(BASELINE_LABELS[name]), GREY, 1.5, dash))
    alike = [run for run in earlier if (run.features, run.target) == ((feature,), problem.target)]
    for run in [run for run in alike if not run.failed][-GHOST_CURVES:]:
        assert run.curve
        traces.append(_line(*run.curve, run_name(run), _colour(run), 1.5) | {"opacity": 0.6})
    if network:
        traces.append(_line(*curve(problem, network.predict), _("Network"), NETWORK, 4))
    label = problem.dataset.label
    x_range, y_range = _span(problem.rows[feature]), _span(problem.actual)
    return _figure(traces, label(feature), label(problem.target), x_range, y_range)


def agreement_figure(problem: Problem, network: Network | None) -> Figure:
    """Predicted against actual. Before training, every row is given the mean."""
    span, mean = _span(problem.actual), problem.actual[: problem.training_rows].mean()
    traces = [
        _dots(rows[problem.target], network.predict(rows) if network else [mean] * len(rows), style)
        for rows, style in _sets(problem)
    ]
    traces.append(_line(span, span, _("A perfect prediction"), GREY, 1.5, "dash"))
    target = problem.dataset.label(problem.target)
    titles = _("Actual {target}", target=target), _("Predicted {target}", target=target)
    return _figure(traces, *titles, span, span)


def residual_figure(network: Network) -> Figure:
    problem, traces = network.problem, []
    for rows, style in _sets(problem):
        predicted = network.predict(rows)
        across = rows[problem.features[0]] if problem.has_curve else predicted
        traces.append(_dots(across, rows[problem.target] - predicted, style))
    label = problem.dataset.label
    predicted_title = _("Predicted {target}", target=label(problem.target))
    x_title = label(problem.features[0]) if problem.has_curve else predicted_title
    figure = _figure(traces, x_title, _("Actual minus predicted"))
    figure["layout"]["yaxis"] |= {"zeroline": True, "zerolinecolor": GREY, "zerolinewidth": 2}
    return figure


def neuron_figures(network: Network) -> tuple[Figure, Figure]:
    """The neurons' shapes, and their sum, which would dwarf them on one scale."""
    x, parts = neuron_parts(network)
    name = _("The {count} strongest neurons", count=min(len(parts), NEURONS_SHOWN))
    neurons = [
        _line(x, part, name, RUN_COLOURS[rank % len(RUN_COLOURS)], 1.5)
        | {"legendgroup": name, "showlegend": not rank}
        for rank, part in enumerate(parts[:NEURONS_SHOWN])
    ]
    total = _line(x, parts.sum(axis=0), _("The sum of all {count}", count=len(parts)), NETWORK, 4)
    label, problem = network.problem.dataset.label, network.problem
    y_title = _("{target} above or below the average", target=label(problem.target))
    titles = label(problem.features[0]), y_title
    return _figure(neurons, *titles), _figure([total], *titles)


def importance_figure(problem: Problem, importance: pd.Series) -> Figure:
    names = [_text(problem.dataset.label(feature)) for feature in importance.index]
    bars = {"type": "bar", "orientation": "h", "x": importance.tolist(), "y": names}
    bars |= {"marker": {"color": NETWORK}, "hovertemplate": "%{x:.3g}<extra></extra>"}
    figure = _figure([bars], _("Extra mean error when the feature is shuffled"), "")
    figure["layout"]["yaxis"] |= {"type": "category", "autorange": "reversed"}
    return figure


def effect_figures(problem: Problem, effects: Mapping[str, Effect]) -> list[Figure]:
    """All on one scale, so that a steep line means a large effect."""
    span = _span(np.concatenate([effect.predictions for effect in effects.values()]))
    label, figures = problem.dataset.label, []
    for feature, effect in effects.items():
        categorical = feature in problem.encoding.categories
        values = [_text(value) if isinstance(value, str) else value for value in effect.values]
        trace = _line(values, effect.predictions, "", NETWORK, 3)
        trace |= (
            {"mode": "markers", "marker": {"color": NETWORK, "size": 12}} if categorical else {}
        )
        figure = _figure([trace], label(feature), label(problem.target), y_range=span)
        figure["layout"]["xaxis"]["type"] = "category" if categorical else "linear"
        figures.append(figure)
    return figures


def what_if_figure(network: Network, value: float, prediction: float) -> Figure:
    """The curve drawn on as far as the value asked about."""
    problem = network.problem
    (feature,) = problem.features
    rows, style = _sets(problem)[0]
    marker = {"color": ACCENT, "size": 18, "symbol": "star"}
    traces = [
        _dots(rows[feature], rows[problem.target], style),
        _line(*curve(problem, network.predict, reaching=value), _("Network"), NETWORK, 3),
        _dots([value], [prediction], {"name": _("What if"), "marker": marker}),
    ]
    return _figure(traces, problem.dataset.label(feature), problem.dataset.label(problem.target))


def runs_figure(runs: Sequence[PastRun]) -> Figure:
    traces = [
        _line(
            np.arange(len(run.mse_by_epoch)) + 1, run.mse_by_epoch, run_name(run), _colour(run), 2
        )
        for run in runs
    ]
    figure = _figure(traces, _("Epoch"), _("Test MSE (training, if no test rows)"))
    figure["layout"]["yaxis"] |= LOG_AXIS
    lengths = [len(run.mse_by_epoch) for run in runs]
    if max(lengths) > UNLIKE_LENGTHS * min(lengths):
        figure["layout"]["xaxis"] |= LOG_AXIS | {"dtick": "D2"}  # ticks at 1, 2 and 5
    return figure


def run_name(run: PastRun) -> str:
    return _("Run {number}", number=run.number)


def _colour(run: PastRun) -> str:
    return RUN_COLOURS[(run.number + 2) % len(RUN_COLOURS)]


def _sets(problem: Problem) -> list[tuple[pd.DataFrame, Trace]]:
    """The rows are shuffled already, so the first of each set are a fair sample."""
    training, test = (0.55, 0.7) if problem.training_rows >= len(problem.test) else (1, 0.35)
    styles = (
        (problem.training, _("Training rows"), {"color": TRAINING, "opacity": training}),
        (problem.test, _("Test rows"), {"color": TEST, "symbol": "diamond", "opacity": test}),
    )
    return [
        (rows.head(DOTS_PER_SET), {"name": name, "marker": marker | {"size": 6}})
        for rows, name, marker in styles
        if len(rows)
    ]


def _dots(x: Any, y: Any, style: Trace) -> Trace:
    points = {"x": np.asarray(x).tolist(), "y": np.asarray(y).tolist(), "mode": "markers"}
    return points | {"hovertemplate": "%{x:.5~g}, %{y:.5~g}<extra></extra>"} | style


def _line(x: Any, y: Any, name: str, colour: str, width: float, dash: str = "solid") -> Trace:
    line = {"color": colour, "width": width, "dash": dash}
    return _dots(x, y, {"name": name, "mode": "lines", "line": line})


def _figure(
    traces: list[Trace],
    x_title: str,
    y_title: str,
    x_range: list[float] | None = None,
    y_range: list[float] | None = None,
) -> Figure:
    def axis(title: str, span: list[float] | None) -> dict[str, Any]:
        fixed = {"title": {"text": _text(title)}, "fixedrange": True, "zeroline": False}
        return fixed | ({"range": span} if span else {})

    layout = {
        "xaxis": axis(x_title, x_range),
        "yaxis": axis(y_title, y_range),
        "showlegend": any(trace.get("name") for trace in traces),
    }
    return {"data": traces, "layout": layout}


def _span(values: Any) -> list[float]:
    low, high = float(np.min(values)), float(np.max(values))
    margin = (high - low) * 0.06 or 1
    return [low - margin, high + margin]


def _text(text: str) -> str:
    return html.escape(text, quote=False)
