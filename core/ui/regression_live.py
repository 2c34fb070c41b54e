"""The part of the playground that moves while a network trains."""

import streamlit as st

from ..language import _, translate
from ..regression.playground import Attempt, PastRun, Playground
from ..regression.verdict import BASELINE_LABELS, verdict
from ..training import State, View
from . import regression_figures as figures
from . import shell
from .live_chart import live_chart
from .loss_chart import REFRESH_S, loss_chart

HEIGHT = 380


def watch(playground: Playground, view: View | None) -> None:
    """`view` is the run as the rest of the page drew it."""
    attempt, was_active = playground.attempt(), bool(view and view.active)

    def draw() -> None:
        now = attempt.view()
        if was_active and not (now and now.active):
            st.rerun()
        _progress(attempt, now)
        with st.container(key="regression_answer"):
            _answer(attempt, now)
        _charts(attempt, now, playground.earlier)

    shell.live(draw, REFRESH_S if was_active else None)


def _progress(attempt: Attempt, view: View | None) -> None:
    problem, planned = attempt.problem, attempt.recipe.epochs
    done = len(view.history) if view else 0
    sizes = _(
        "{training:,} training rows · {test:,} test rows · {weights:,} weights",
        training=problem.training_rows,
        test=len(problem.test),
        weights=attempt.weights,
    )
    if view and view.state is State.STARTING and not done:
        stage = _("Loading TensorFlow, which only the first run waits for…")
    else:
        stage = _("Epoch {done} of {planned}", done=done, planned=planned)
    st.progress(done / planned, f"**{stage}** · {sizes}")


def _answer(attempt: Attempt, view: View | None) -> None:
    if view and view.error:
        shell.show_user_error(view.error)
    elif view and view.history:
        target = attempt.problem.dataset.label(attempt.problem.target)
        st.markdown(shell.plain(" ".join(verdict(view.history, attempt.baselines, target))))
    else:
        st.markdown(_("The network has not trained yet. The grey lines are what it has to beat."))


def _charts(attempt: Attempt, view: View | None, earlier: list[PastRun]) -> None:
    problem, baselines, history = attempt.problem, attempt.baselines, view.history if view else ()
    network = attempt.network(view) if view and history else None
    left, right = st.columns(2)
    with left:
        if problem.has_curve:
            figure = figures.fit_figure(problem, network, baselines, earlier)
        else:
            figure = figures.agreement_figure(problem, network)
        live_chart(figure, key="regression_fit", height=HEIGHT)
    with right:
        tested, epochs = bool(len(problem.test)), attempt.recipe.epochs
        lines = {"train_mse": _("Training rows")} | ({"test_mse": _("Test rows")} if tested else {})
        levels = {
            translate(BASELINE_LABELS[name]): baselines[name].errors[list(lines)[-1]]
            for name in figures.BASELINE_DASHES
        }
        height = HEIGHT if tested else HEIGHT // 2
        if not tested:
            scaled = {"loss": _("Loss over the batches, in scaled units")}
            loss_chart(history, scaled, key="regression_loss", epochs=epochs, height=height)
        loss_chart(
            history,
            lines,
            key="regression_mse",
            epochs=epochs,
            y_title=_("Loss (MSE, real units)") if tested else "MSE",
            levels=levels,
            height=height,
        )
