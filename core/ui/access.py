"""Whether this browser is a manager's. Anyone else is a demo user."""

import streamlit as st

from ..access import passes
from ..language import _


def is_manager() -> bool:
    return passes.is_valid(own_pass())


def require_manager() -> bool:
    """Say in one line how to get in, unless this is a manager."""
    if is_manager():
        return True
    st.info(
        _("For managers only. Choose “Sign in” in the menu, or open the link printed at start-up."),
        icon=":material/lock:",
    )
    return False


def own_pass() -> str | None:
    return st.context.cookies.get(passes.cookie_name())
