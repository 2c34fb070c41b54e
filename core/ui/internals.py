"""Every use of a name that Streamlit, streamlit-webrtc or aiortc does not document.

requirements.txt binds the first two to one minor version for this module's sake.
"""

import contextlib
import warnings
from collections.abc import Iterator
from typing import Any

import streamlit as st
from google.protobuf.message import Message
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.web.server.server_util import get_display_address, get_url

PAGE_SOCKET = "/_stcore/stream"
FILES = "/media/"


def own_address() -> str:
    return get_url(get_display_address(st.get_option("server.address")))


def tab_id() -> str:
    context = get_script_run_ctx()
    assert context
    return context.session_id


def is_connected(tab: str) -> bool:
    return Runtime.instance().is_active_session(tab)


def offered_files(sent: bytes) -> Iterator[str]:
    """The addresses of the pictures and downloads in a message on the page's socket."""
    if FILES.encode() in sent:
        yield from _urls(ForwardMsg.FromString(sent))


def _urls(message: Message) -> Iterator[str]:
    for field, value in message.ListFields():
        if field.name == "url":
            yield value
        elif field.message_type:
            for part in [value] if isinstance(value, Message) else value:
                yield from _urls(part) if isinstance(part, Message) else ()


def forget_run_count(streamer: Any) -> None:
    """streamlit-webrtc takes a fragment's runs for a visit elsewhere, and drops the camera."""
    streamer._last_rendered_run_count = None


def ignoring_silent_ice_servers() -> contextlib.suppress:
    from streamlit_webrtc.webrtc import SignallingTimeoutError  # too slow for the server's start

    return contextlib.suppress(SignallingTimeoutError)


def hush_encoder() -> None:
    """aiortc gives VP8 one option that FFmpeg does not have, and PyAV warns at every camera."""
    warnings.filterwarnings(
        "ignore", r".* did not use these options: \{'partitions': '0'\}", module=r"aiortc\."
    )
