"""The report's tabs, and the way from a finding to its spot."""

import streamlit as st

from ..language import N_
from . import address, shell

VIEWS = [N_("All spots"), N_("One spot"), N_("Fixes"), N_("Noted days"), N_("Survey"), N_("Import")]
_SCROLL = "document.querySelector('[role=tablist]').scrollIntoView({block: 'center'})"


def open_spot(names: list[str], spot: str) -> None:
    """A button's callback, which leads to that spot under "One spot"."""
    shell.choose_language()
    address.open_tab(VIEWS, "One spot")
    st.session_state.update({f"focus-{names}": spot, "scroll": True})


def scroll_if_led_here() -> None:
    if st.session_state.pop("scroll", False):
        # Streamlit runs a script again only if its text has changed.
        script = f"<script>{_SCROLL} // {shell.page_runs()}\n</script>"
        st.html(script, unsafe_allow_javascript=True)
