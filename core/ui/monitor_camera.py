"""The webcam half of the monitor page."""

import av
import streamlit as st

from ..language import _, language, speaking
from ..monitor.files import set_aside_remarks
from ..monitor.live import LiveMonitor
from . import shell
from .access import is_manager
from .monitor_charts import prepare_timeline, show_counts, show_timeline
from .spot_picker import pick_spot
from .webcam import webcam

REFRESH_S = 1.0


def show_camera() -> None:
    if "live_monitor" not in st.session_state:
        with st.spinner(_("Loading the face models…")):
            st.session_state["live_monitor"] = LiveMonitor()
    monitor: LiveMonitor = st.session_state["live_monitor"]
    language_code = language()

    def on_frame(frame: av.VideoFrame) -> av.VideoFrame:
        with speaking(language_code):
            picture = monitor.show(frame.to_ndarray(format="rgb24"))
        return av.VideoFrame.from_ndarray(picture, "rgb24")

    left, right = st.columns(2, gap="large")
    with left:
        monitor.spot = pick_spot(_("Record visits at"), "camera_spot") if is_manager() else None
        if not is_manager():
            st.caption(_("Just trying: nothing is stored. Only managers can record visits."))
        elif monitor.spot:
            spot = shell.plain(monitor.spot)
            st.caption(_("While the camera is on, visits are stored at {spot}.", spot=spot))
        else:
            st.caption(_("Just trying: nothing is stored until you choose a spot."))
        playing = webcam("monitor_camera", on_frame, monitor.end)
    with right:
        refreshing = playing or monitor.busy
        shell.live(
            lambda: _show_run(monitor, playing, refreshing), REFRESH_S if refreshing else None
        )


def _show_run(monitor: LiveMonitor, playing: bool, refreshing: bool) -> None:
    if refreshing and not playing and not monitor.busy:
        st.rerun()
    run = monitor.run
    if run is None:
        st.info(
            _("Start the camera. Each face gets a box and a label, and the counts appear here.")
        )
        prepare_timeline()
        return
    summary = run.summary
    if error := run.failure or monitor.fault:
        shell.show_user_error(error)
    if not refreshing and summary.visits.any() and is_manager():
        spot = run.spot or monitor.spot
        if run.spot and not run.failure:
            st.success(_("These visits are stored at {spot}.", spot=shell.plain(run.spot)))
        elif spot and st.button(_("Save to {spot}", spot=shell.plain(spot)), type="primary"):
            run.spot = spot
            run.store()
            st.rerun()
    show_counts(summary.visits, summary.seconds)
    show_timeline(summary, "camera")
    for remark in set_aside_remarks(summary.set_aside):
        st.caption(remark)
