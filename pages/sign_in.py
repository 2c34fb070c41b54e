"""Signing in with the password; for a manager, setting it and signing out."""

import streamlit as st

from core.ui import sign_in
from core.ui.access import is_manager
from core.ui.shell import errors_shown

with st.container(width=520), errors_shown():
    if is_manager():
        sign_in.sign_out()
        sign_in.change_password()
    else:
        sign_in.ask_password()
