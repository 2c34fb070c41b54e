"""The browser's camera, through streamlit-webrtc."""

from collections.abc import Callable
from pathlib import Path

import av
import streamlit as st
from streamlit_webrtc import webrtc_streamer

from ..language import _

_SCRIPT = (Path(__file__).parent / "web" / "webcam.js").read_text("utf-8")


def webcam(
    key: str,
    on_frame: Callable[[av.VideoFrame], av.VideoFrame],
    on_end: Callable[[], None],
) -> bool:
    """Draw the camera with its start button, and say whether it is on.

    Both callbacks run in other threads. `on_end` follows a stop, a page change or a closed tab.
    """
    advice = {
        "NotFoundError": _("No camera was found. Plug one in and reload the page."),
        "NotAllowedError": _(
            "The camera is blocked. Allow it in the browser's address bar and reload the page."
        ),
        "NotReadableError": _("Another program is using the camera. Close it and try again."),
    }
    _forget_run_count(key)
    context = webrtc_streamer(
        key=key,
        # Without this, Google's STUN server is contacted.
        rtc_configuration={"iceServers": []},
        media_stream_constraints={"video": {"width": 640, "height": 480}, "audio": False},
        video_frame_callback=on_frame,
        on_video_ended=on_end,
        media_toggle_controls=False,
        translations={
            "start": _("Start camera"),
            "stop": _("Stop camera"),
            "select_device": _("Choose camera"),
            "media_api_not_available": _(
                "Browsers give a camera only to localhost or HTTPS. Open this page on the "
                "computer that runs VistaPulse."
            ),
            "device_ask_permission": _("Please allow this page to use the camera."),
            "device_not_available": advice["NotFoundError"],
            "device_access_denied": advice["NotAllowedError"],
        },
    )
    explain = st.components.v2.component("webcam_advice", js=_SCRIPT)
    explain(key=f"{key}_advice", data={"advice": advice}, height=0)
    return bool(context.state.playing)


def _forget_run_count(key: str) -> None:
    """streamlit-webrtc takes a fragment's runs for a visit to another page, and drops the camera.

    So it is left its count only after a real visit elsewhere. This is the one use of a private
    name of that library, whose version is bound for it.
    """
    state = st.session_state
    page_run = state.get("page_runs", 0)
    if page_run - state.get(f"{key}_page_run", 0) <= 1 and key in state:
        state[key]._last_rendered_run_count = None
    state[f"{key}_page_run"] = page_run
