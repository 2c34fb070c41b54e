"""The playground's sidebar: a widget for each setting of the recipe."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from ..language import _
from ..regression.playground import Playground
from ..regression.recipe import (
    ACTIVATIONS,
    AUTOMATIC,
    CHOICES,
    HALVING_EPOCHS,
    MAX_LAYERS,
    MAX_UNITS,
    RANGES,
    RISING_EPOCHS,
    Layer,
    Recipe,
)
from .regression_widgets import amount, labelled, named, widget
from .shell import plain

STEPS: dict[str, tuple[float, ...]] = {
    "rate": (0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0),
    "strength": (AUTOMATIC, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0),
    "batch": (AUTOMATIC, *(2**power for power in range(13))),
    "test_share": (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9),
}


def settings(playground: Playground) -> None:
    def change(**changes: Any) -> None:
        playground.use(replace(playground.recipe, **changes))

    _columns(playground, change)
    with st.expander(_("Network"), expanded=True):
        _layers(playground, change)
    with st.expander(_("How it learns")):
        _learning(_Form(playground.recipe, change))
    with st.expander(_("Scaling and test rows")):
        _rows(_Form(playground.recipe, change))


@dataclass(frozen=True)
class _Form:
    recipe: Recipe
    change: Callable[..., None]

    def choice(self, name: str, label: str, hint: str | None = None) -> None:
        self._draw(st.selectbox, name, label, help=hint, **named(*CHOICES[name]))

    def whole(self, name: str, label: str, hint: str, step: int = 1) -> None:
        low, high = RANGES[name]
        limits = {"min_value": low, "max_value": high, "step": step}
        self._draw(st.number_input, name, label, help=hint, **limits)

    def slider(self, name: str, label: str, hint: str, form: str) -> None:
        self._draw(st.select_slider, name, label, help=hint, **self._steps(name, form.format))

    def size(self, name: str, label: str, hint: str, disabled: bool = False) -> None:
        steps = self._steps(name, amount)
        self._draw(st.selectbox, name, label, help=hint, disabled=disabled, **steps)

    def _steps(self, name: str, text: Callable[[float], str]) -> dict[str, Any]:
        """A link may hold a value between the usual ones."""
        values = sorted({*STEPS[name], getattr(self.recipe, name)})
        return labelled({value: text(value) for value in values})

    def _draw(self, draw: Callable[..., Any], name: str, label: str, **options: Any) -> None:
        value = getattr(self.recipe, name)
        widget(draw, label, name, value, lambda new: self.change(**{name: new}), **options)


def _learning(form: _Form) -> None:
    hint = _("The size of each step. Too small crawls, and too large overshoots.")
    form.slider("rate", _("Learning rate"), hint, "{:g}")
    hint = _(
        "The rate can rise gently for {rising} epochs and then halve every {epochs}, "
        "which lets the curve settle.",
        rising=RISING_EPOCHS,
        epochs=HALVING_EPOCHS,
    )
    form.choice("schedule", _("Rate over time"), hint)
    form.choice("optimiser", _("Optimiser"))
    hint = _("Rows behind each step. Automatic is 32, and more for a large table.")
    form.size("batch", _("Batch size"), hint)
    form.whole("epochs", _("Epochs"), _("An epoch is one pass through the training rows."), 10)
    hint = _("A penalty on large weights, which keeps the curve from chasing noise.")
    form.choice("regularisation", _("Regularisation"), hint)
    hint = _("Automatic is stronger the noisier the training rows look.")
    form.size("strength", _("Strength of the penalty"), hint, form.recipe.regularisation == "none")


def _rows(form: _Form) -> None:
    hint = _("Brings features and target to a like size. Fitted on the training rows only.")
    form.choice("scaling", _("Scaling"), hint)
    hint = _("Rows kept from the network, to see how it does on new ones.")
    form.slider("test_share", _("Test share"), hint, "{:.0%}")
    hint = _("Decides the test rows, the first weights and the order of the batches.")
    form.whole("seed", _("Seed"), hint)


def _columns(playground: Playground, change: Callable[..., None]) -> None:
    dataset, recipe = playground.dataset, playground.recipe
    labels = {column: dataset.label(column) for column in dataset.values}
    targets = {c: text for c, text in labels.items() if dataset.is_number(c) or c == recipe.target}

    def predict(target: str) -> None:
        change(target=target, features=tuple(f for f in playground.recipe.features if f != target))

    st.caption(_("Cars of 1970 to 1982") if dataset.is_cars else plain(dataset.name))
    widget(st.selectbox, _("Predict"), "target", recipe.target, predict, **labelled(targets))
    widget(
        st.multiselect,
        _("From these features"),
        "features",
        [feature for feature in recipe.features if feature != recipe.target],
        lambda features: change(features=tuple(features)),
        **labelled({c: text for c, text in labels.items() if c != recipe.target}),
        placeholder=_("All features"),
        select_all=False,
        help=_("Leave this empty for all the usable columns."),
    )


def _layers(playground: Playground, change: Callable[..., None]) -> None:
    def resize(count: int) -> None:
        layers = playground.recipe.layers
        change(layers=(layers + (layers or Recipe().layers)[-1:] * count)[:count])

    def edit(at: int, name: str, value: Any) -> None:
        layers = list(playground.recipe.layers)
        if at < len(layers):  # the same click may have taken this layer away
            layers[at] = Layer(**layers[at]._asdict() | {name: value})
            change(layers=tuple(layers))

    layers = playground.recipe.layers
    widget(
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
        widget(
            row.number_input,
            _("Neurons, layer {number}", number=at + 1),
            f"units_{at}",
            layer.units,
            partial(edit, at, "units"),
            min_value=1,
            max_value=MAX_UNITS,
        )
        widget(
            row.selectbox,
            _("Activation"),
            f"activation_{at}",
            layer.activation,
            partial(edit, at, "activation"),
            **named(*ACTIVATIONS),
        )
