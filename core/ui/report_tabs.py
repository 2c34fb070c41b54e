"""The report's tabs. The address names the open one in English, whatever the page's language."""

import streamlit as st
from streamlit.elements.lib.mutable_tab_container import TabContainer

from ..language import N_, language, translate
from .report_site import link, linked
from .shell import choose_language

VIEWS = [N_("All spots"), N_("One spot"), N_("Fixes"), N_("Noted days"), N_("Survey"), N_("Import")]
_SCROLL = "document.querySelector('[role=tablist]').scrollIntoView({block: 'center'})"


def tabs() -> list[TabContainer]:
    st.session_state.setdefault(_key(), translate(linked("view", VIEWS) or VIEWS[0]))
    drawn = list(st.tabs(list(map(translate, VIEWS)), key=_key(), on_change="rerun"))
    opened = next(view for view, tab in zip(VIEWS, drawn, strict=True) if tab.open)
    link("view", opened if opened != VIEWS[0] else None)
    return drawn


def open_spot(names: list[str], spot: str) -> None:
    """A button's callback, which leads to that spot under "One spot"."""
    choose_language()
    st.session_state.update({_key(): translate(VIEWS[1]), f"focus-{names}": spot, "scroll": True})


def scroll_if_led_here() -> None:
    if st.session_state.pop("scroll", False):
        # Streamlit runs a script again only if its text has changed.
        script = f"<script>{_SCROLL} // {st.session_state['page_runs']}\n</script>"
        st.html(script, unsafe_allow_javascript=True)


def _key() -> str:
    return f"view-{language()}"
