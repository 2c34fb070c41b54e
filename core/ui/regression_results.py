"""What the playground shows of a network at rest: errors, effects, what-if, runs, downloads."""

from dataclasses import replace
from functools import partial
from math import floor, log10

import pandas as pd
import streamlit as st

from ..language import _, language, translate
from ..regression import downloads, explain
from ..regression.columns import MAX_MAGNITUDE
from ..regression.network import Network
from ..regression.playground import PastRun, Playground
from ..regression.recipe import Recipe
from ..regression.verdict import ERROR_LABELS, errors_table, figure
from ..training import View
from . import regression_figures as figures
from . import shell
from .live_chart import live_chart
from .regression_widgets import NAMES, amount

HEIGHT = 320
EFFECTS_SHOWN = 12
PER_ROW = 3


def results(playground: Playground, view: View | None) -> None:
    attempt = playground.attempt()
    network = attempt.network(view) if view and view.history and not view.active else None
    parts = {
        "errors": _("Errors"),
        "inside": _("What it learnt"),
        "what_if": _("What if"),
        "runs": _("Compare runs"),
        "downloads": _("Take it away"),
    }
    tabs = st.tabs(list(parts.values()), key=f"regression_tab_{language()}", on_change="rerun")
    part, tab = next((part, tab) for part, tab in zip(parts, tabs, strict=True) if tab.open)
    with tab:
        if part == "runs":
            _runs(playground)
        elif not (view and network):
            st.caption(_("This fills in when a run finishes, or when you pause it."))
        elif part == "errors":
            _errors(playground, view, network)
        elif part == "inside":
            (_neurons if network.problem.has_curve else _effects)(network)
        elif part == "what_if":
            shell.live(lambda: _what_if(network))
        else:
            _downloads(network, replace(attempt.settled, epochs=len(view.history)))


def _errors(playground: Playground, view: View, network: Network) -> None:
    left, right = st.columns(2)
    with left:
        st.table(errors_table(view.history[-1], playground.attempt().baselines).map(figure))
        target = playground.dataset.label(network.problem.target)
        note = _(
            "Lower is better. The mean error is in the units of {target}. MSE, the mean squared "
            "error, is in their square, and weighs large misses more.",
            target=target,
        )
        st.caption(shell.plain(note))
    with right:
        live_chart(figures.residual_figure(network), key="regression_residuals", height=HEIGHT)
        st.caption(
            _("Residuals: an even band round zero is noise, and a shape is something it missed.")
        )


def _neurons(network: Network) -> None:
    st.markdown(
        _(
            "Each neuron of the last hidden layer draws a simple shape, and the curve is their "
            "sum. Try three neurons, or another activation, to see the shapes change."
        )
    )
    charts = figures.neuron_figures(network)
    for number, column in enumerate(st.columns(len(charts))):
        with column:
            live_chart(charts[number], key=f"regression_neurons_{number}", height=HEIGHT)


def _effects(network: Network) -> None:
    problem = network.problem
    importance = explain.importance(network).head(EFFECTS_SHOWN)
    leading = _(
        "The network leans most on {feature}. That is how it predicts, and no proof of cause.",
        feature=problem.dataset.label(importance.index[0]),
    )
    st.markdown(shell.plain(leading))
    bars = figures.importance_figure(problem, importance)
    live_chart(bars, key="regression_importance", height=90 + 26 * len(importance))
    st.caption(
        _("Each feature's effect: the mean prediction as it changes and the others stay put.")
    )
    ranked = list(importance.index)
    if others := [feature for feature in problem.features if feature not in ranked]:
        ranked.append(st.selectbox(_("Another feature"), others))
    charts = figures.effect_figures(problem, {f: explain.effect(network, f) for f in ranked})
    for number, chart in enumerate(charts):
        if number % PER_ROW == 0:
            columns = st.columns(PER_ROW)
        with columns[number % PER_ROW]:
            live_chart(chart, key=f"regression_effect_{number}", height=220)


def _what_if(network: Network) -> None:
    problem, values = network.problem, explain.typical_row(network.problem)
    left, right = st.columns(2)
    inputs = left.container(horizontal=True)
    for feature, typical in values.items():
        label = shell.plain(problem.dataset.label(feature))
        key = f"regression_what_if_{id(problem.dataset)}_{feature}"
        if isinstance(typical, str):
            choices = problem.encoding.categories[feature]
            values[feature] = inputs.selectbox(
                label, choices, choices.index(typical), key=key, width=200
            )
        else:
            step = 10.0 ** floor(log10(problem.training[feature].std() or 1) - 0.3)
            values[feature] = inputs.number_input(
                label, -MAX_MAGNITUDE, MAX_MAGNITUDE, typical, step, "%g", key=key, width=200
            )
    prediction = network.predict(pd.DataFrame([values]))[0]
    with left if problem.has_curve else right:
        title = _("Predicted {target}", target=problem.dataset.label(problem.target))
        st.metric(shell.plain(title), figure(prediction))
        for warning in explain.outside_the_data(problem, values):
            st.warning(shell.plain(warning), icon=":material/explore_off:")
    if problem.has_curve:
        with right:
            chart = figures.what_if_figure(network, float(values[problem.features[0]]), prediction)
            live_chart(chart, key="regression_what_if", height=HEIGHT)


def _runs(playground: Playground) -> None:
    in_hand = playground.in_hand()
    runs = [*playground.earlier, *([in_hand] if in_hand else [])]
    if not runs:
        st.caption(_("Change a setting and train again: earlier runs stay here for comparison."))
        return
    rows = [_summary(playground, run) for run in reversed(runs)]
    st.dataframe(pd.DataFrame(rows).fillna(""), hide_index=True)
    if len({(run.recipe.seed, run.recipe.test_share) for run in runs}) > 1:
        st.caption(_("Runs with another seed or test share were tested on other rows."))
    alike = [run for run in runs if run.target == runs[-1].target]
    # A run that diverged would flatten all the others.
    alike = [run for run in alike if not run.failed] or alike
    live_chart(figures.runs_figure(alike), key="regression_runs", height=HEIGHT)
    with st.container(horizontal=True):
        for run in playground.earlier:
            st.button(
                figures.run_name(run),
                key=f"regression_restore_{run.number}",
                icon=":material/history:",
                help=_("Go back to this run's settings."),
                on_click=playground.use,
                args=(run.recipe,),
            )


def _summary(playground: Playground, run: PastRun) -> dict[str, str]:
    def name(choice: str) -> str:
        return translate(NAMES[choice])

    recipe, label = run.recipe, playground.dataset.label
    strength = f" {amount(recipe.strength)}" * (recipe.regularisation != "none")
    return {
        "": figures.run_name(run),
        **{
            translate(ERROR_LABELS[key]): figure(run.errors[key]) if key in run.errors else ""
            for key in ("test_mse", "train_mse")
        },
        _("Epochs"): _("diverged") if run.failed else str(recipe.epochs),
        _("Predict"): label(run.target),
        _("From these features"): ", ".join(map(label, recipe.features)) or _("All features"),
        _("Hidden layers"): ", ".join(f"{units} {name(kind)}" for units, kind in recipe.layers)
        or "0",
        _("Optimiser"): name(recipe.optimiser),
        _("Learning rate"): f"{recipe.rate:g} {name(recipe.schedule)}",
        _("Batch size"): amount(recipe.batch),
        _("Regularisation"): name(recipe.regularisation) + strength,
        _("Scaling"): name(recipe.scaling),
        _("Test share"): f"{recipe.test_share:.0%}",
        _("Seed"): str(recipe.seed),
    }


def _downloads(network: Network, recipe: Recipe) -> None:
    problem = network.problem
    inputs = ", ".join(problem.encoding.names)
    files = (
        (
            _("Predictions"),
            "predictions.csv",
            partial(downloads.predictions_file, network),
            _("Every row that was used, with its prediction and residual."),
        ),
        (
            _("Keras model"),
            "network.keras",
            partial(downloads.model_file, network),
            _(
                "Takes unscaled values and answers in real units. Its inputs: {inputs}",
                inputs=inputs,
            ),
        ),
        (
            _("Python script"),
            downloads.script_name(problem),
            partial(downloads.script_file, problem, recipe),
            _("Repeats this run with plain Keras, and needs nothing of VistaPulse."),
        ),
    )
    for column, (label, name, make, note) in zip(st.columns(len(files)), files, strict=True):
        column.download_button(label, make, name, icon=":material/download:", on_click="ignore")
        column.caption(shell.plain(note))
