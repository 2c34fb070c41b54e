"""Expression monitor: try a webcam or files, and record their visits at a spot."""

import streamlit as st

from core.language import _
from core.ui.address import link, linked
from core.ui.monitor_camera import show_camera
from core.ui.monitor_files import show_files

sources = {"files": _("Photos and videos"), "camera": _("Webcam")}
source = st.segmented_control(
    _("Source of pictures"),
    sources,
    format_func=sources.__getitem__,
    default=linked("source", list(sources)) or "files",
    key="monitor_source",
    required=True,
    label_visibility="collapsed",
)
link("source", source)

if source == "camera":
    show_camera()
else:
    show_files()
