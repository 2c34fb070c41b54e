"""Gaze calibration: teach the page where you look, then test what a poster draws the eye to."""

import streamlit as st

from core.gaze.calibration import to_json
from core.language import _
from core.ui import gaze_controls, gaze_results
from core.ui.gaze_link import Link
from core.ui.gaze_overlay import overlay
from core.ui.shell import errors_shown
from core.ui.webcam import webcam
from core.vision.models import fetch_face_models

state = st.session_state
if "gaze_link" not in state:
    with st.spinner(_("Getting the face models ready")):
        fetch_face_models()
    state["gaze_link"] = Link()
link: Link = state["gaze_link"]
sitting = link.sitting

camera_column, control_column = st.columns([2, 3], gap="large")
advice_place = control_column.container()
accuracy_tab, attention_tab, file_tab = st.tabs(
    [_("Accuracy map"), _("Attention test"), _("Save and load")]
)

# These two change the calibration, so they come before all that shows it.
with advice_place, errors_shown():
    sitting.finish_training()
with file_tab:
    st.write(_("The file holds weights and measured errors, and no picture."))
    download_place = st.container()
    gaze_controls.load(sitting)

with camera_column:
    camera_on = webcam("gaze_camera", link.on_frame, link.on_end)
    overlay_place = st.container()

with control_column:
    gaze_controls.calibration(sitting, camera_on)
    gaze_results.losses(sitting)
    with advice_place:
        gaze_results.next_step(sitting, camera_on)

with accuracy_tab:
    if not sitting.calibration:
        st.write(_("After calibrating, a map of the screen shows here how close the dot comes."))
    for column, (method, fitted) in zip(st.columns(2), sitting.calibration.items(), strict=False):
        with column:
            gaze_results.accuracy_map(fitted.accuracy, method)

with attention_tab:
    choice_column, picture_column = st.columns([2, 3], gap="large")
    with choice_column:
        seconds = gaze_controls.attention_test(link, camera_on)
    with picture_column:
        if sitting.attention and sitting.attention.poster is link.poster:
            gaze_results.heat_map(sitting.attention)
        else:
            st.image(link.poster.thumbnail)

download_place.download_button(
    _("Download calibration"),
    lambda: to_json(sitting.calibration),
    "gaze-calibration.json",
    on_click="ignore",
    disabled=not sitting.calibration,
)
with overlay_place:
    overlay(link, seconds, camera_on)
