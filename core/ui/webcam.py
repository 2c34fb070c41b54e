"""The browser's camera: through streamlit-webrtc, or over a socket where that cannot connect."""

from collections.abc import Callable
from typing import Any

import av
import streamlit as st
from streamlit_webrtc import Translations, VideoHTMLAttributes, webrtc_streamer

from ..language import _
from ..settings import Settings
from . import internals
from .shell import page_runs, web_text
from .webcam_relay import LONGEST_SIDE_PX, Relay
from .webcam_routes import PATH

_WISHES: Any = {"width": 640, "height": 480}
_VIDEO = VideoHTMLAttributes(autoPlay=True, muted=True, playsInline=True, style={"width": "100%"})
_JS = web_text("webcam_relay.js", "webcam.js")
_CSS, _HTML = web_text("webcam.css"), web_text("webcam.html")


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
    texts: Translations = {
        "start": _("Start camera"),
        "stop": _("Stop camera"),
        "select_device": _("Choose camera"),
        "media_api_not_available": _(
            "Browsers give a camera only to localhost or HTTPS. Open this page on the computer "
            "that runs VistaPulse, or ask for its https:// address."
        ),
        "device_ask_permission": _("Please allow this page to use the camera."),
        "device_not_available": advice["NotFoundError"],
        "device_access_denied": advice["NotAllowedError"],
    }
    if f"{key}_relay" not in st.session_state:
        st.session_state[f"{key}_relay"] = Relay(on_frame, on_end)
    relay: Relay = st.session_state[f"{key}_relay"]
    relay.on_frame, relay.on_end = on_frame, on_end
    data = {
        "advice": advice,
        "texts": texts,
        "offline": _("The connection to VistaPulse was lost. Trying again…"),
        "wishes": _WISHES,
        "longest": LONGEST_SIDE_PX,
        "path": PATH,
        "token": relay.token,
    }
    ice_servers = [server.model_dump(exclude_none=True) for server in Settings().ice_servers]
    _keep_unless_left(key)
    with st.container(key="webcam", gap=None):
        mount = st.components.v2.component(
            "webcam", html=_HTML, css=_CSS, js=_JS, isolate_styles=False
        )
        relayed = mount(key=f"{key}_relayed", data=data, on_playing_change=lambda: None)
        # When the server gets no answer from its ICE servers, the script above takes over.
        with internals.ignoring_silent_ice_servers():
            webrtc_streamer(
                key=key,
                # Without a list, even an empty one, Google's STUN server is contacted.
                rtc_configuration={"iceServers": ice_servers},
                media_stream_constraints={"video": _WISHES, "audio": False},
                video_html_attrs=_VIDEO,
                video_frame_callback=on_frame,
                on_video_ended=relay.on_webrtc_end,
                media_toggle_controls=False,
                translations=texts,
            )
    return bool(relayed.playing or st.session_state[key].state.playing)


def _keep_unless_left(key: str) -> None:
    """Let streamlit-webrtc drop the camera only after a real visit to another page."""
    state = st.session_state
    if page_runs() - state.get(f"{key}_page_run", 0) <= 1 and key in state:
        internals.forget_run_count(state[key])
    state[f"{key}_page_run"] = page_runs()
