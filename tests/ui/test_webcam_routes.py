import io
import queue
import struct

import av
import numpy as np
import pytest
from PIL import Image
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from core.ui.gate import Gate
from core.ui.webcam_relay import Relay
from core.ui.webcam_routes import PATH, ROUTES


def frame(size=(64, 48), stamp_ms=0, kind="JPEG"):
    file = io.BytesIO()
    Image.new("RGB", size, (250, 0, 0)).save(file, kind)
    return struct.pack(">I", stamp_ms) + file.getvalue()


@pytest.fixture
def events():
    return queue.Queue()


@pytest.fixture
def connect(events):
    def negative(frame):
        events.put(frame.time)
        return av.VideoFrame.from_ndarray(255 - frame.to_ndarray(format="rgb24"), "rgb24")

    relay = Relay(negative, lambda: events.put("end"))
    with TestClient(Starlette(routes=ROUTES, middleware=[Middleware(Gate)])) as client:
        yield lambda token=relay.token, origin="http://testserver": client.websocket_connect(
            PATH, [token], headers={"origin": origin}
        )


def test_a_frame_comes_back_drawn_on_and_closing_ends_the_run(connect, events):
    with connect() as socket:
        socket.send_bytes(frame(stamp_ms=1500))
        shown = np.asarray(Image.open(io.BytesIO(socket.receive_bytes())))
    assert shown.shape == (48, 64, 3)
    assert shown[0, 0] == pytest.approx([5, 255, 255], abs=5)
    assert [events.get(timeout=10) for _ in range(2)] == [1.5, "end"]


@pytest.mark.parametrize("wrong", [{"token": "0" * 32}, {"origin": "http://testserver:1"}])
def test_only_the_tab_that_owns_a_camera_reaches_it(connect, events, wrong):
    with pytest.raises(WebSocketDisconnect), connect(**wrong):
        pass
    assert events.empty()


@pytest.mark.parametrize(
    "message",
    [b"", b"a", b"not a picture", frame()[:-40], frame(kind="PNG"), frame((2000, 8)), "text"],
    ids=["empty", "short", "junk", "cut", "png", "wide", "text"],
)
def test_what_is_not_a_frame_closes_the_socket(connect, events, message):
    with connect() as socket:
        (socket.send_text if isinstance(message, str) else socket.send_bytes)(message)
        with pytest.raises(WebSocketDisconnect):
            socket.receive_bytes()
    assert events.get(timeout=10) == "end"


def test_a_new_connection_replaces_a_stale_one_without_ending_the_run(connect, events):
    with connect() as stale:
        stale.send_bytes(frame(stamp_ms=1000))
        stale.receive_bytes()
        with connect() as fresh:
            fresh.send_bytes(frame(stamp_ms=2000))
            fresh.receive_bytes()
            stale.send_bytes(frame(stamp_ms=9000))
            with pytest.raises(WebSocketDisconnect):
                stale.receive_bytes()
            assert list(events.queue) == [1, 2]
