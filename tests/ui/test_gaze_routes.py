import json
import time
from fractions import Fraction

import av
import pytest
from skimage.data import astronaut
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from core.ui import gaze_routes
from core.ui.gate import Gate
from core.ui.gaze_link import Link

OWN = {"origin": "http://testserver"}


@pytest.fixture
def client():
    with TestClient(Starlette(routes=gaze_routes.ROUTES, middleware=[Middleware(Gate)])) as client:
        yield client


def press(place, at_s):
    shown = [{"place": place, "start_s": at_s, "end_s": at_s}]
    request = {"kind": "sample", "sent_s": time.monotonic(), "screen_px": [800, 600]}
    return json.dumps(request | {"shown": shown})


def show(link):
    frame = av.VideoFrame.from_ndarray(astronaut(), "rgb24")
    frame.pts, frame.time_base = int(time.monotonic() * 90_000), Fraction(1, 90_000)
    link.on_frame(frame)
    return frame.time


@pytest.mark.parametrize("wrong", ["token", "origin"])
def test_only_the_page_that_owns_a_sitting_reaches_it(client, wrong):
    link = Link()
    token = "0" * 32 if wrong == "token" else link.token
    headers = {"origin": "http://localhost:1"} if wrong == "origin" else dict(OWN)
    with (
        pytest.raises(WebSocketDisconnect),
        client.websocket_connect(gaze_routes.PATH, [token], headers=headers),
    ):
        pass


def test_a_burst_of_presses_is_all_kept_in_order_and_forgotten_on_leaving(client, monkeypatch):
    monkeypatch.setattr(gaze_routes, "FORGET_AFTER_S", 0)
    link = Link()
    show(link)
    pressed_s = show(link) + 0.1
    time.sleep(0.4)
    show(link)
    with client.websocket_connect(gaze_routes.PATH, [link.token], headers=dict(OWN)) as socket:
        for i in range(9):
            socket.send_text(press([i / 10, 0.5], pressed_s))
        assert [socket.receive_json() for _ in range(9)] == [{"kind": "sample"}] * 9
        assert [look.dot[0] for look in link.sitting.looks] == [i / 10 for i in range(9)]
    for _ in range(500):
        if link.sitting.looks:
            time.sleep(0.01)
    assert link.sitting.looks == []


def test_a_press_with_no_camera_is_answered_and_nonsense_closes_the_socket(client):
    link = Link()
    link.language = "zh"
    with client.websocket_connect(gaze_routes.PATH, [link.token], headers=dict(OWN)) as socket:
        socket.send_text(press([0.5, 0.5], time.monotonic()))
        assert "未能采样" in socket.receive_json()["problem"]
        socket.send_text('{"kind": "sample"}')
        with pytest.raises(WebSocketDisconnect):
            socket.receive_json()


def test_a_sitting_ends_with_its_page():
    token = Link().token
    assert token not in gaze_routes.links.by_token
