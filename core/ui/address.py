"""Choices that live in the page's address, so that a view can be sent as a link."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from ..language import language, translate


def linked(name: str, options: Sequence[str]) -> str | None:
    """The choice that the address makes, if it is a possible one."""
    return st.query_params[name] if st.query_params.get(name) in options else None


def link(name: str, value: str | list[str] | None) -> None:
    wanted = [value] if isinstance(value, str) else value or []
    if not wanted:
        st.query_params.pop(name, None)
    elif st.query_params.get_all(name) != wanted:
        st.query_params[name] = wanted


def tabs(views: Sequence[str]) -> Sequence[Any]:
    """The address names the open tab in English, whatever the page's language."""
    key = _key(views)
    st.session_state.setdefault(key, translate(linked("view", views) or views[0]))
    drawn = st.tabs(list(map(translate, views)), key=key, on_change="rerun")
    opened = next(view for view, tab in zip(views, drawn, strict=True) if tab.open)
    link("view", opened if opened != views[0] else None)
    return drawn


def open_tab(views: Sequence[str], view: str) -> None:
    st.session_state[_key(views)] = translate(view)


def _key(views: Sequence[str]) -> str:
    return f"view-{views}-{language()}"
