"""Caps the demo users who are connected at once."""

import threading

import streamlit as st
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from ..language import _
from ..settings import Settings
from . import shell

RETRY_S = 5

_lock = threading.Lock()
_seated: set[str] = set()


def require_seat() -> bool:
    """Take a seat, or else say so and wait for one."""
    if _take_seat():
        return True
    _wait()
    return False


def _take_seat() -> bool:
    context = get_script_run_ctx()
    assert context
    with _lock:
        runtime = Runtime.instance()
        _seated.difference_update([tab for tab in _seated if not runtime.is_active_session(tab)])
        if len(_seated) < Settings().max_sessions:
            _seated.add(context.session_id)
        return context.session_id in _seated


@st.fragment(run_every=RETRY_S)
def _wait() -> None:
    shell.choose_language()
    if _take_seat():
        st.rerun()
    st.info(
        _(
            "Sorry, all places are taken just now. Keep this page open, and it will go on by "
            "itself as soon as someone leaves."
        ),
        icon=":material/hourglass_top:",
    )
