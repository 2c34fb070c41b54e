"""Above the playground's charts: the choice of data, and the buttons that run the training."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from ..language import _, translate
from ..regression.playground import MAX_EPOCHS, Playground
from ..regression.presets import PRESETS, preset_of
from ..tables import MAX_MEGABYTES
from ..training import Run, State, View
from .regression_session import Session
from .regression_widgets import guarded, labelled, widget
from .shell import TABLE_ENDINGS, plain

OWN_TABLE = "own"
FULL_PACE = 0
PACES = (1, 2, 5, 10, 20, 50, 100, FULL_PACE)
FURTHER_EPOCHS = 50
FIRST_POINT_S = 0.5  # a button waits this long, so that the page it draws already has the epoch


def data_choice(state: Session) -> None:
    """A preset on the cars data, or the user's own table."""

    def choose(name: str | None) -> None:
        if name in PRESETS:
            state.cars.use(PRESETS[name].recipe)
            state.pace = PRESETS[name].pace
        state.on_own_table = name == OWN_TABLE

    chosen = OWN_TABLE if state.on_own_table else preset_of(state.cars.recipe)
    labels = {name: translate(preset.label) for name, preset in PRESETS.items()}
    widget(
        st.pills,
        _("Presets"),
        "preset",
        chosen,
        choose,
        **labelled(labels | {OWN_TABLE: _("Your own table")}),
        label_visibility="collapsed",
    )
    with st.container():
        if state.on_own_table:
            _upload(state)
        elif chosen:
            st.markdown(f":material/lightbulb: {translate(PRESETS[chosen].notice)}")
        else:
            st.markdown(_("Your own settings, on the cars data. The address bar holds them."))


def buttons(state: Session, playground: Playground, view: View | None) -> None:
    run = playground.attempt().run
    stage = view.state if view else None
    running = stage in (State.STARTING, State.RUNNING)
    extendable = stage is State.FINISHED and playground.recipe.epochs < MAX_EPOCHS

    def button(label: str, icon: str, key: str, action: Callable[[], Any], **options: Any) -> None:
        st.button(
            label,
            key=f"regression_{key}",
            icon=f":material/{icon}:",
            on_click=partial(guarded, lambda: _first_point(action())),
            **options,
        )

    with st.container(horizontal=True, vertical_alignment="center"):
        main = {"type": "primary", "width": 130}
        if run and running:
            button(_("Pause"), "pause", "main", run.pause, **main)
        elif stage is State.PAUSED or extendable:
            further = _("Train this network for {epochs} more epochs.", epochs=FURTHER_EPOCHS)
            go_on = partial(playground.go_on, state.pace, FURTHER_EPOCHS)
            button(
                _("Continue"),
                "play_arrow",
                "main",
                go_on,
                help=further if extendable else None,
                **main,
            )
        else:
            button(_("Train"), "play_arrow", "main", lambda: playground.train(state.pace), **main)
        stuck = bool(stage and stage.ended and not extendable)
        button(_("One epoch"), "skip_next", "step", playground.step, disabled=stuck)
        button(_("Reset"), "restart_alt", "reset", playground.reset, disabled=not view)
        _pace(state, run)


def _first_point(run: Run | None) -> None:
    if run:
        run.wait_for_epochs(len(run.view().history) + 1, FIRST_POINT_S)


def _pace(state: Session, run: Run | None) -> None:
    def change(pace: int) -> None:
        state.pace = pace
        if run:
            run.set_pace(pace)

    texts = {pace: _("{epochs} epochs a second", epochs=pace) for pace in PACES}
    texts |= {1: _("1 epoch a second"), FULL_PACE: _("Full pace")}
    widget(
        st.selectbox,
        _("Pace"),
        "pace",
        state.pace,
        change,
        **labelled(texts),
        label_visibility="collapsed",
        width=200,
    )


def _upload(state: Session) -> None:
    def read() -> None:
        if file := st.session_state["regression_upload"]:
            state.upload(file.name, file.getvalue())

    if state.linked:
        text = _(
            "This link is for {file}. Upload that table to repeat the run.", file=state.linked[0]
        )
        st.info(plain(text))
    st.file_uploader(
        _("A CSV or XLSX file with a header, and a column of numbers to predict"),
        TABLE_ENDINGS,
        key="regression_upload",
        on_change=partial(guarded, read),
        max_upload_size=MAX_MEGABYTES,
    )
