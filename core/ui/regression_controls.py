"""The playground's widgets. Each shows the session's value, and hands a change straight back."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from ..errors import UserError
from ..language import N_, _, language, translate
from ..regression.playground import MAX_EPOCHS, Playground
from ..regression.presets import PRESETS, preset_of
from ..regression.recipe import (
    ACTIVATIONS,
    AUTOMATIC,
    HALVING_EPOCHS,
    MAX_LAYERS,
    MAX_UNITS,
    RANGES,
    RISING_EPOCHS,
    Layer,
    Recipe,
)
from ..tables import MAX_MEGABYTES
from ..training import Run, State, View
from .regression_session import Session, session
from .shell import plain

OWN_TABLE = "own"
FULL_PACE = 0
PACES = (1, 2, 5, 10, 20, 50, 100, FULL_PACE)
RATES = (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
STRENGTHS = (AUTOMATIC, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)
BATCHES = (AUTOMATIC, *(2**power for power in range(13)))
TEST_SHARES = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
FURTHER_EPOCHS = 50
FIRST_POINT_S = 0.5  # a button waits this long, so that the page it draws already has the epoch

NAMES = {
    "relu": "ReLU",
    "silu": "SiLU",
    "tanh": "tanh",
    "sigmoid": "sigmoid",
    "linear": N_("linear"),
    "adam": "Adam",
    "rmsprop": "RMSprop",
    "momentum": N_("SGD with momentum"),
    "sgd": "SGD",
    "peak": N_("Rise, then fall"),
    "constant": N_("Constant"),
    "none": N_("Not used"),
    "l1": "L1",
    "l2": "L2",
    "standard": N_("Standardised"),
    "minmax": N_("0 to 1"),
}


def data_choice(state: Session) -> None:
    """A preset on the cars data, or the user's own table."""

    def choose(name: str | None) -> None:
        if name in PRESETS:
            state.cars.use(PRESETS[name].recipe)
            state.pace = PRESETS[name].pace
        state.on_own_table = name == OWN_TABLE

    chosen = OWN_TABLE if state.on_own_table else preset_of(state.cars.recipe)
    labels = {name: translate(preset.label) for name, preset in PRESETS.items()}
    _widget(
        st.pills,
        _("Presets"),
        "preset",
        chosen,
        choose,
        **_options(labels | {OWN_TABLE: _("Your own table")}),
        label_visibility="collapsed",
    )
    with st.container():
        if state.on_own_table:
            _upload(state)
        elif chosen:
            st.markdown(f":material/lightbulb: {translate(PRESETS[chosen].notice)}")
        else:
            st.markdown(_("Your own settings, on the cars data. The address bar holds them."))


def settings(playground: Playground) -> None:
    recipe = playground.recipe

    def change(**changes: Any) -> None:
        playground.use(replace(playground.recipe, **changes))

    def setting(draw: Callable[..., Any], label: str, name: str, **options: Any) -> None:
        _widget(
            draw, label, name, getattr(recipe, name), lambda new: change(**{name: new}), **options
        )

    def steps(name: str, values: Iterable[float], text: Callable[[float], str]) -> dict[str, Any]:
        """A link may hold a value between the usual ones."""
        return _options({value: text(value) for value in sorted({*values, getattr(recipe, name)})})

    _columns(playground, change)
    with st.expander(_("Network"), expanded=True):
        _layers(playground, change)
    with st.expander(_("How it learns")):
        setting(
            st.select_slider,
            _("Learning rate"),
            "rate",
            **steps("rate", RATES, "{:g}".format),
            help=_("The size of each step. Too small crawls, and too large overshoots."),
        )
        setting(
            st.selectbox,
            _("Rate over time"),
            "schedule",
            **_named("peak", "constant"),
            help=_(
                "The rate can rise gently for {rising} epochs and then halve every {epochs}, "
                "which lets the curve settle.",
                rising=RISING_EPOCHS,
                epochs=HALVING_EPOCHS,
            ),
        )
        setting(
            st.selectbox,
            _("Optimiser"),
            "optimiser",
            **_named("adam", "rmsprop", "momentum", "sgd"),
        )
        setting(
            st.selectbox,
            _("Batch size"),
            "batch",
            **steps("batch", BATCHES, amount),
            help=_("Rows behind each step. Automatic is 32, and more for a large table."),
        )
        setting(
            st.number_input,
            _("Epochs"),
            "epochs",
            min_value=1,
            max_value=MAX_EPOCHS,
            step=10,
            help=_("An epoch is one pass through the training rows."),
        )
        setting(
            st.selectbox,
            _("Regularisation"),
            "regularisation",
            **_named("none", "l1", "l2"),
            help=_("A penalty on large weights, which keeps the curve from chasing noise."),
        )
        setting(
            st.selectbox,
            _("Strength of the penalty"),
            "strength",
            **steps("strength", STRENGTHS, amount),
            help=_("Automatic is stronger the noisier the training rows look."),
            disabled=recipe.regularisation == "none",
        )
    with st.expander(_("Scaling and test rows")):
        setting(
            st.selectbox,
            _("Scaling"),
            "scaling",
            **_named("standard", "minmax", "none"),
            help=_("Brings features and target to a like size. Fitted on the training rows only."),
        )
        setting(
            st.select_slider,
            _("Test share"),
            "test_share",
            **steps("test_share", TEST_SHARES, "{:.0%}".format),
            help=_("Rows kept from the network, to see how it does on new ones."),
        )
        setting(
            st.number_input,
            _("Seed"),
            "seed",
            min_value=0,
            max_value=RANGES["seed"][1],
            help=_("Decides the test rows, the first weights and the order of the batches."),
        )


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
            on_click=partial(_guarded, lambda: _first_point(action())),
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


def amount(value: float) -> str:
    return _("Automatic") if value == AUTOMATIC else f"{value:g}"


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
    _widget(
        st.selectbox,
        _("Pace"),
        "pace",
        state.pace,
        change,
        **_options(texts),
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
        ["csv", "tsv", "txt", "xlsx", "xls"],
        key="regression_upload",
        on_change=partial(_guarded, read),
        max_upload_size=MAX_MEGABYTES,
    )


def _columns(playground: Playground, change: Callable[..., None]) -> None:
    dataset, recipe = playground.dataset, playground.recipe
    labels = {column: dataset.label(column) for column in dataset.values}
    targets = {c: text for c, text in labels.items() if dataset.is_number(c) or c == recipe.target}

    def predict(target: str) -> None:
        change(target=target, features=tuple(f for f in playground.recipe.features if f != target))

    st.caption(_("Cars of 1970 to 1982") if dataset.is_cars else plain(dataset.name))
    _widget(st.selectbox, _("Predict"), "target", recipe.target, predict, **_options(targets))
    _widget(
        st.multiselect,
        _("From these features"),
        "features",
        [feature for feature in recipe.features if feature != recipe.target],
        lambda features: change(features=tuple(features)),
        **_options({c: text for c, text in labels.items() if c != recipe.target}),
        placeholder=_("All features"),
        help=_("Leave this empty for all the usable columns."),
    )


def _layers(playground: Playground, change: Callable[..., None]) -> None:
    def resize(count: int) -> None:
        layers = playground.recipe.layers
        change(layers=(layers + (layers or Recipe().layers)[-1:] * count)[:count])

    def edit(at: int, name: str, value: Any) -> None:
        layers = list(playground.recipe.layers)
        layers[at] = Layer(**layers[at]._asdict() | {name: value})
        change(layers=tuple(layers))

    layers = playground.recipe.layers
    _widget(
        st.number_input,
        _("Hidden layers"),
        "depth",
        len(layers),
        resize,
        min_value=0,
        max_value=MAX_LAYERS,
        help=_("With none, the network is a straight line."),
    )
    for at, layer in enumerate(layers):
        row = st.container(horizontal=True, wrap=False)
        _widget(
            row.number_input,
            _("Neurons, layer {number}", number=at + 1),
            f"units_{at}",
            layer.units,
            partial(edit, at, "units"),
            min_value=1,
            max_value=MAX_UNITS,
        )
        _widget(
            row.selectbox,
            _("Activation"),
            f"activation_{at}",
            layer.activation,
            partial(edit, at, "activation"),
            **_named(*ACTIVATIONS),
        )


def _widget(
    draw: Callable[..., Any],
    label: str,
    name: str,
    value: Any,
    on_change: Callable[[Any], None],
    **extra: Any,
) -> None:
    # The browser remembers a choice by its text, so each language has widgets of its own.
    key = f"regression_{name}_{language()}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    draw(
        label,
        key=key,
        on_change=partial(_guarded, lambda: on_change(st.session_state[key])),
        **extra,
    )


def _options(texts: Mapping[Any, str]) -> dict[str, Any]:
    return {"options": list(texts), "format_func": lambda value: texts.get(value, str(value))}


def _named(*choices: str) -> dict[str, Any]:
    return _options({choice: translate(NAMES[choice]) for choice in choices})


def _guarded(action: Callable[[], None]) -> None:
    """An error raised in a callback would end the script before it had drawn anything."""
    try:
        action()
    except UserError as error:
        session().error = error
