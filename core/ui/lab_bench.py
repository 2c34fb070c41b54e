"""The part of the model lab that trains and scores on the user's data."""

import streamlit as st

from ..expression import lab
from ..expression.evaluation import CONDITIONS
from ..expression.study import DESIGNS, STUDY_EPOCHS
from ..expression.wording import model_title
from ..language import _
from ..settings import SHIPPED
from ..training import Run, State, View
from . import shell
from .lab_results import model_scores
from .loss_chart import loss_chart

REFRESH_S = 1  # an epoch takes far longer
MOST_EPOCHS = 500


@st.cache_resource(show_spinner=False)
def _bench() -> lab.Bench:
    return lab.Bench()


def data_choice() -> str:
    """Opens on the data of the server's run, so that a new tab can resume it."""
    training = _bench().training
    st.session_state.setdefault("lab_data", str(training[0].source) if training else "")
    source = st.text_input(_("Labelled faces: a file or folder on the server"), key="lab_data")
    st.caption(
        _(
            "Either one folder of face pictures for each expression (happy, sad, …), or "
            "`fer2013.csv` from Kaggle's *Challenges in Representation Learning: Facial Expression "
            "Recognition*. To score against the FER+ votes, put `fer2013new.csv` from "
            "microsoft/FERPlus beside it. The five networks train on the original labels."
        )
    )
    return source


def training(source: str) -> None:
    bench = _bench()
    order, run = bench.training or (None, None)
    view = run.view() if run else None
    busy = bool(view and view.active)
    st.session_state.setdefault("lab_epochs", order.epochs if order else STUDY_EPOCHS)
    titles = {number: model_title(number) for number in DESIGNS}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        last = order.number if order else 1
        number = shell.choice(
            st.selectbox, _("Network"), titles, "lab_number", last, disabled=busy, width=380
        )
        epochs = st.number_input(
            _("Epochs"), 1, MOST_EPOCHS, key="lab_epochs", disabled=busy, width=140
        )
        stopped = view is not None and view.state is State.STOPPED
        resumes = (
            stopped
            and source.strip()
            and order == lab.Order(lab.typed_path(source), number, epochs)
        )
        start = st.button(_("Resume") if resumes else _("Train"), type="primary", disabled=busy)
        if st.button(_("Stop"), disabled=not busy) and run:
            run.stop()
            st.rerun()
    if start:
        bench.train(lab.Order(lab.typed_path(source), number, epochs))
        st.rerun()
    if order and run:
        _watch_training(order, run, busy)


def _watch_training(order: lab.Order, run: Run, busy: bool) -> None:
    def draw() -> None:
        view = run.view()
        if busy and not view.active:
            st.rerun()
        if view.error:
            shell.show_user_error(view.error)
            return
        stage = f"**{model_title(order.number)}** · {_stage(order, view)}"
        st.progress(len(view.history) / order.epochs, stage)
        for column, metric, title in zip(
            st.columns(2), ("loss", "accuracy"), (_("Loss"), _("Accuracy")), strict=True
        ):
            lines = {metric: _("Training"), f"val_{metric}": _("Validation")}
            with column:
                key = f"lab_{metric}"
                loss_chart(view.history, lines, key=key, epochs=order.epochs, y_title=title)

    shell.live(draw, REFRESH_S if busy else None)


def _stage(order: lab.Order, view: View) -> str:
    done = len(view.history)
    if view.state is State.FINISHED:
        share = view.history[-1]["val_accuracy"]
        return _("Finished, with a validation accuracy of {share:.1%}.", share=share)
    if view.state is State.STOPPED:
        return _("Stopped after epoch {done} of {planned}.", done=done, planned=order.epochs)
    if not done:
        return _("Reading the faces and training the first epoch…")
    if done == order.epochs:
        return _("Saving the model…")
    return _("Epoch {done} of {planned}", done=done, planned=order.epochs)


def scoring(source: str) -> None:
    models = {str(SHIPPED): _("The shipped model")}
    models |= {str(folder): model_title(n) for n, folder in lab.trained_models().items()}
    models[""] = _("Another, made by “vistapulse model train”")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        model = shell.choice(st.selectbox, _("Model"), models, "lab_model", str(SHIPPED), width=380)
        folder = model or st.text_input(_("The model's folder"), key="lab_folder", width=380)
        start = st.button(_("Score"), type="primary")
    if start:
        st.session_state.pop("lab_scoring", None)
        run = lab.start_scoring(lab.typed_path(source), lab.typed_path(folder))
        st.session_state["lab_scoring"] = (source, folder, run)
    # Scores are shown only beside the data and the model that they are of.
    *scored, run = st.session_state.get("lab_scoring", (None, None, None))
    if scored == [source, folder]:
        _watch_scoring(run)


def _watch_scoring(run: Run) -> None:
    def draw() -> None:
        if not run.view().active:
            st.rerun()
        st.progress(len(run.view().history) / len(CONDITIONS), _("Scoring the model"))
        if st.button(_("Stop scoring"), icon=":material/stop:"):
            run.stop()
            del st.session_state["lab_scoring"]
            st.rerun()

    if run.view().active:
        shell.live(draw, REFRESH_S)
    else:
        model_scores(run.wait().result, "scored")
