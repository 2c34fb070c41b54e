"""The gaze page's buttons and uploads. The overlay's script starts those keyed `gaze_task_*`."""

import streamlit as st

from ..gaze.calibration import MAX_FILE_MB, from_json
from ..gaze.poster import MAX_POSTER_MB, built_in_poster, read_poster
from ..gaze.samples import MIN_SAMPLES, count, split
from ..gaze.sitting import Sitting
from ..language import _, translate
from .gaze_link import Link
from .gaze_results import METHODS, error_metric
from .shell import choice, errors_shown

state = st.session_state


def calibration(sitting: Sitting, camera_on: bool) -> None:
    def reset() -> None:
        sitting.reset()
        state["gaze_method"] = "default"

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
            error_metric(sitting, method)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = {method: translate(name) for method, name in METHODS.items()}
        sitting.method = choice(
            st.segmented_control,
            _("The dot follows"),
            names,
            "gaze_method",
            sitting.method,
            required=True,
        )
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


def load(sitting: Sitting) -> None:
    saved = st.file_uploader(_("Load a calibration"), "json", max_upload_size=MAX_FILE_MB)
    if saved and saved.file_id != state.get("gaze_loaded"):
        with errors_shown():
            sitting.reset(from_json(saved.name, saved.getvalue()))
            state["gaze_loaded"] = saved.file_id
            state["gaze_method"] = next(iter(sitting.calibration))
            st.success(_("Loaded. Sit as you did then, and press Re-centre."))


def attention_test(link: Link, camera_on: bool) -> int:
    """For how many seconds the picture is to be shown."""
    st.write(_("See what a poster, sign or map draws the eye to."))
    if not link.sitting.fitted:
        st.caption(_("Calibrate first."))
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
        disabled=not (camera_on and link.sitting.fitted),
    )
    return seconds
