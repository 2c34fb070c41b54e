"""The playground's widgets each show the session's value, and hand a change straight back."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from ..errors import UserError
from ..language import N_, _, language, translate
from ..regression.recipe import AUTOMATIC
from .regression_session import session
from .shell import page_runs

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


def widget(
    draw: Callable[..., Any],
    label: str,
    name: str,
    value: Any,
    on_change: Callable[[Any], None],
    **extra: Any,
) -> None:
    # The browser remembers a choice by its text, so each language has widgets of its own.
    key = f"regression_{name}_{language()}"
    # A widget that was off the screen comes back at its lowest value, unless it is told again.
    run, drawn = page_runs(), st.session_state.setdefault("drawn_in", {})
    was_away, drawn[key] = drawn.get(key, run) < run - 1, run
    if was_away or key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    draw(
        label,
        key=key,
        on_change=partial(guarded, lambda: on_change(st.session_state[key])),
        **extra,
    )


def labelled(texts: Mapping[Any, str]) -> dict[str, Any]:
    return {"options": list(texts), "format_func": lambda value: texts.get(value, str(value))}


def named(*choices: str) -> dict[str, Any]:
    return labelled({choice: translate(NAMES[choice]) for choice in choices})


def guarded(action: Callable[[], None]) -> None:
    """An error raised in a callback would end the script before it had drawn anything."""
    try:
        action()
    except UserError as error:
        session().error = error


def amount(value: float) -> str:
    return _("Automatic") if value == AUTOMATIC else f"{value:g}"
