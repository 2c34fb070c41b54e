"""Chooses one of the real site's spots, or names a new one."""

import streamlit as st

from ..language import _
from ..store.database import open_site
from ..store.spots import clean_spot_name, spot_names
from . import shell


def pick_spot(label: str, key: str) -> str | None:
    choice = st.selectbox(
        label,
        spot_names(open_site()),
        index=None,
        key=key,
        placeholder=_("Choose a spot, or type a new name"),
        accept_new_options=True,
    )
    with shell.errors_shown():
        return None if choice is None else clean_spot_name(choice)
    return None
