"""Gaze calibration: teach the page where you look, then test what a poster draws the eye to."""

import streamlit as st

from core.gaze.calibration import MAX_FILE_MB, from_json, to_json
from core.gaze.poster import MAX_POSTER_MB, built_in_poster, read_poster
from core.gaze.samples import MIN_SAMPLES, count, split
from core.language import _, translate
from core.ui import gaze_results
from core.ui.gaze_link import Link
from core.ui.gaze_overlay import overlay
from core.ui.gaze_results import METHODS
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


def reset() -> None:
    sitting.reset()
    state["gaze_method"] = "default"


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
    saved = st.file_uploader(_("Load a calibration"), "json", max_upload_size=MAX_FILE_MB)
    if saved and saved.file_id != state.get("gaze_loaded"):
        with errors_shown():
            sitting.reset(from_json(saved.name, saved.getvalue()))
            state["gaze_loaded"] = saved.file_id
            state["gaze_method"] = next(iter(sitting.calibration))
            st.success(_("Loaded. Sit as you did then, and press Re-centre."))

with camera_column:
    camera_on = webcam("gaze_camera", link.on_frame, link.on_end)
    overlay_place = st.container()

with control_column:
    ready = camera_on and bool(sitting.calibration)
    with st.container(horizontal=True):
        st.button(
            _("Calibrate (30 s)"),
            key="gaze_task_calibrate",
            type="primary",
            icon=":material/fullscreen:",
            disabled=not camera_on,
        )
        st.button(_("Re-centre"), key="gaze_task_recentre", disabled=not ready)
        st.button(_("Check accuracy"), key="gaze_task_check", disabled=not ready)
        st.button(
            _("Reset"),
            on_click=reset,
            disabled=not (sitting.looks or sitting.calibration),
            help=_("Forget the samples and the calibration, for the next person."),
        )
    st.caption(_("Or by hand: look at the mouse pointer, anywhere in the window, and press SPACE."))
    training, validation = split(sitting.looks)
    with st.container(horizontal=True, gap="medium"):
        st.metric(_("Training samples"), count(training), width="content")
        st.metric(_("Validation samples"), count(validation), width="content")
        for method in METHODS:
            gaze_results.error_metric(sitting, method)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        state.setdefault("gaze_method", sitting.method)
        names = {method: translate(name) for method, name in METHODS.items()}
        st.segmented_control(
            _("The dot follows"),
            names,
            format_func=names.__getitem__,
            key="gaze_method",
            required=True,
        )
        sitting.method = state["gaze_method"]
        st.button(
            _("Train the classic network"),
            on_click=errors_shown()(sitting.train),
            disabled=not sitting.can_train or sitting.training is not None,
            help=_(
                "Lookie Lookie's small network learns from the 50 × 25 crops of the same samples. "
                "It needs {count}, and training again continues the same network.",
                count=MIN_SAMPLES,
            ),
        )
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
        st.write(_("See what a poster, sign or map draws the eye to. Calibrate first."))
        upload = st.file_uploader(_("Your own picture"), max_upload_size=MAX_POSTER_MB)
        if (upload and upload.file_id) != state.get("gaze_poster"):
            link.poster, state["gaze_poster"] = built_in_poster(), None
            if upload:
                with errors_shown():
                    link.poster = read_poster(upload.name, upload.getvalue())
                    state["gaze_poster"] = upload.file_id
        seconds = st.slider(_("Seconds to look"), 3, 30, 8, key="gaze_seconds")
        st.button(
            _("Start the test"),
            key="gaze_task_attend",
            type="primary",
            icon=":material/fullscreen:",
            disabled=not (camera_on and sitting.fitted),
        )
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
