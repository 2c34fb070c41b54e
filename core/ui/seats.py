"""Caps the demo users who are connected at once."""

import threading

import streamlit as st

from ..language import _
from ..settings import Settings
from . import internals, shell

RETRY_S = 5

_lock = threading.Lock()
_seated: set[str] = set()


def require_seat() -> bool:
    """Take a seat, or else say so and wait for one."""
    if _take_seat():
        return True
    shell.live(_wait, RETRY_S)
    return False


def _take_seat() -> bool:
    own = internals.tab_id()
    with _lock:
        _seated.difference_update([tab for tab in _seated if not internals.is_connected(tab)])
        if len(_seated) < Settings().max_sessions:
            _seated.add(own)
        return own in _seated


def _wait() -> None:
    if _take_seat():
        st.rerun()
    st.info(
        _(
            "Sorry, all places are taken just now. Keep this page open, and it will go on by "
            "itself as soon as someone leaves."
        ),
        icon=":material/hourglass_top:",
    )
