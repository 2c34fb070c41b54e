"""Expression monitor: try a webcam or files, and record their visits at a spot."""

import streamlit as st

from core.language import _
from core.ui.address import link, linked
from core.ui.monitor_camera import show_camera
from core.ui.monitor_files import show_files
from core.ui.shell import choice

sources = {"files": _("Photos and videos"), "camera": _("Webcam")}
first = linked("source", list(sources)) or "files"
source = choice(
    st.segmented_control,
    _("Source of pictures"),
    sources,
    "monitor_source",
    first,
    required=True,
    label_visibility="collapsed",
)
link("source", source)

if source == "camera":
    show_camera()
else:
    show_files()
