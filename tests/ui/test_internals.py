"""The undocumented names. Those that need a running server are met by tests/browser."""

import warnings
from fractions import Fraction

import av
import pytest
from aiortc.codecs.base import EncoderConfig
from aiortc.codecs.vpx import Vp8Encoder
from streamlit_webrtc import WebRtcStreamerContext, WebRtcStreamerState
from streamlit_webrtc.webrtc import SignallingTimeoutError

from core.ui import internals


def test_the_printed_address_is_one_that_a_browser_can_open(monkeypatch):
    monkeypatch.setattr("streamlit.get_option", {"server.address": "0.0.0.0"}.get)
    assert internals.own_address() == "http://localhost:8501"


def test_the_run_count_that_is_forgotten_is_one_that_the_streamer_keeps():
    streamer = WebRtcStreamerContext(None, WebRtcStreamerState(playing=False, signalling=False))
    kept = set(vars(streamer))
    internals.forget_run_count(streamer)
    assert set(vars(streamer)) == kept


def test_only_silent_ice_servers_are_ignored():
    with internals.ignoring_silent_ice_servers():
        raise SignallingTimeoutError
    with pytest.raises(OSError, match="other"), internals.ignoring_silent_ice_servers():
        raise OSError("other")


def test_a_webcams_encoder_starts_without_a_warning():
    frame = av.VideoFrame(64, 48, "yuv420p")
    frame.pts, frame.time_base = 0, Fraction(1, 25)
    with warnings.catch_warnings(record=True, action="always") as heard:
        internals.hush_encoder()
        Vp8Encoder().encode(frame, config=EncoderConfig(max_payload_size=1200))
    assert heard == []
