"""Regression playground: watch a network learn, then try your own table."""

import streamlit as st

from core.regression.job import TRAINER
from core.training import warm
from core.ui import regression_controls as controls
from core.ui import shell
from core.ui.regression_live import watch
from core.ui.regression_results import results
from core.ui.regression_session import keep_in_step_with_address, session
from core.ui.regression_settings import settings

state = session()
keep_in_step_with_address(state)

controls.data_choice(state)
with st.container():
    if state.error:
        shell.show_user_error(state.error)
        state.error = None

if playground := state.playground:
    with st.sidebar:
        settings(playground)
    with shell.errors_shown():
        attempt = playground.attempt()
        view = attempt.view()
        controls.buttons(state, playground, view)
        watch(playground, view)
        st.caption(shell.plain(" ".join(attempt.problem.notices())))
        results(playground, view)

# Last, so that loading TensorFlow does not slow the first drawing.
warm(TRAINER)
