"""How the report and spots pages make a change to the site."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import Any

import streamlit as st

from ..language import _
from .shell import errors_shown, plain

# Streamlit would allow only ten years either way, and a recorder that lost power restarts in 1970.
ANY_DAY: dict[str, Any] = {
    "min_value": date(1970, 1, 1),
    "max_value": date(2100, 12, 31),
    "format": "YYYY-MM-DD",
}


@contextmanager
def changing(doing: str | None = None) -> Iterator[None]:
    """Redraw the page after a change, or else say why not and draw the rest of it."""
    with errors_shown():
        with st.spinner(doing or _("Saving…")):
            yield
        st.rerun()


def confirmed(label: str, question: str, key: str) -> bool:
    """A second click, for what cannot be undone."""
    with st.popover(label, key=f"ask-{key}"):
        return st.button(question, type="primary", key=f"yes-{key}")


def say_done(message: str) -> None:
    st.session_state["done"] = message


def show_done() -> None:
    """What the change before this run has to say."""
    if message := st.session_state.pop("done", None):
        st.toast(plain(message), icon=":material/check_circle:", duration="long")
