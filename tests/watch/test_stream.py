import base64
import contextlib
import http.server
import itertools
import threading
import time
import traceback
from urllib.parse import quote

import cv2
import numpy as np
import pytest

from benchmarks.cameras import PASSWORD, Camera
from core.errors import UserError
from core.store.addresses import Address, parse_address
from core.watch import stream
from core.watch.stream import camera_frames
from tests.footage import pair, walk, write_video


def take(address, count):
    with contextlib.closing(camera_frames(address)) as frames:
        return list(itertools.islice(filter(None, frames), count))


def refusal(address):
    with pytest.raises(UserError) as caught:
        take(address, 10**6)
    told = "".join(traceback.format_exception(caught.value))
    assert PASSWORD not in told and quote(PASSWORD) not in told
    return str(caught.value)


@pytest.fixture
def http_camera(tmp_path):
    jpeg = cv2.imencode(".jpg", pair())[1].tobytes()
    files = {
        "/still.jpg": jpeg,
        "/clip.mkv": write_video(tmp_path / "clip.mkv", walk(seconds=1)).read_bytes(),
        "/page": b"<html>Sign in</html>",
        "/list.m3u8": b"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nnext.ts\n#EXT-X-ENDLIST\n",
    }
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            wanted = "Basic " + base64.b64encode(f"admin:{PASSWORD}".encode()).decode()
            allowed = self.headers["Authorization"] == wanted
            self.send_response(200 if allowed else 401)
            self.send_header("WWW-Authenticate", 'Basic realm="camera"')
            if self.path == "/video":
                self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            else:
                self.send_header("Content-Length", len(files[self.path]) * allowed)
            self.end_headers()
            with contextlib.suppress(OSError):
                while allowed and self.path == "/video":
                    head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}"
                    self.wfile.write(head.encode() + b"\r\n\r\n" + jpeg + b"\r\n")
                    time.sleep(0.1)
                self.wfile.write(files.get(self.path, b"") * allowed)

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        place = f"http://127.0.0.1:{server.server_port}"
        yield (lambda path: parse_address("network", place + path, "admin", PASSWORD)), asked
        server.shutdown()


@pytest.mark.parametrize("clip", ["gate", "h265"])
def test_an_rtsp_camera_gives_frames_in_order_and_leaves_no_thread(camera, clip):
    threads = threading.active_count()
    frames = take(camera.address(clip), 6)
    assert frames[0].picture.shape == (360, 640, 3)
    assert (np.diff([frame.seconds for frame in frames]) > 0).all()
    assert frames[-1].seconds <= time.monotonic()
    assert threading.active_count() == threads


@pytest.mark.parametrize(("real", "typed"), [("a%41/b:c?", "a%41/b:c?"), ("a@b#", "a%40b%23")])
def test_a_password_works_as_typed_or_as_another_program_encoded_it(clips, real, typed):
    with Camera(*clips, password=real) as camera:
        assert take(parse_address("network", camera.url("gate").replace(real, typed)), 1)


def test_each_fault_is_named_without_the_password(camera, monkeypatch):
    monkeypatch.setattr(stream, "OPEN_TIMEOUT_S", 3)
    monkeypatch.setattr(stream, "READ_TIMEOUT_S", 1)
    address = camera.address("gate")
    assert "refused the user" in refusal(Address("network", address.place, "guest", PASSWORD))
    assert "no stream at" in refusal(camera.address("absent"))
    frames = camera_frames(address)
    next(frames)
    camera.stall()
    with pytest.raises(UserError, match="does not answer"):
        list(frames)
    assert "does not answer" in refusal(address)
    camera.switch_off()
    assert "Connection refused" in refusal(address)


def test_a_slow_reader_gets_fewer_frames_and_never_falls_behind(camera):
    lags, missed = [], 0
    with contextlib.closing(camera_frames(camera.address("gate"))) as frames:
        for frame in frames:
            missed += frame is None
            if frame:
                lags.append(time.monotonic() - frame.seconds)
                time.sleep(4 if len(lags) == 2 else 1)
            if len(lags) == 6:
                break
    # Had every frame been read, the last would be seven seconds old.
    assert missed > 15
    assert max(lags) < stream.HOPELESS_S + 2


def test_times_follow_the_stamps_through_a_hiccup_and_our_clock_through_a_jump():
    clock = stream._Clock(stamped=True)
    arrivals = [(50, 0), (51, 1), (52, 5), (53, 5), (56, 6), (3, 7), (4, 8), (900, 9), (901, 10)]
    times = [clock.seconds(*arrival) for arrival in arrivals]
    assert times == pytest.approx([0, 1, 2, 3, 6, 7, 8, 9, 10], abs=0.01)


def test_an_mjpeg_camera_is_read_directly_though_the_computer_has_a_proxy(http_camera, monkeypatch):
    address, asked = http_camera
    monkeypatch.setenv("http_proxy", address("").place)
    monkeypatch.setenv("no_proxy", "")
    assert take(address("/video"), 3)[-1].picture.shape == (360, 640, 3)
    assert set(asked) == {"/video"}


@pytest.mark.parametrize("path", ["/still.jpg", "/clip.mkv", "/page", "/list.m3u8"])
def test_what_is_no_live_video_is_refused_and_nothing_else_is_opened(http_camera, path):
    address, asked = http_camera
    assert "no live video" in refusal(address(path))
    assert set(asked) == {path}


def test_a_usb_camera_gives_rgb_until_it_is_unplugged(tmp_path):
    """OpenCV's capture on a file stands in for a device."""
    red = np.full((64, 64, 3), (200, 0, 0), np.uint8)
    device = Address("usb", str(write_video(tmp_path / "device.mp4", [red] * 3)))
    assert take(device, 1)[0].picture[0, 0].argmax() == 0
    assert "does not answer" in refusal(device)
    assert "not there" in refusal(Address("usb", str(tmp_path / "absent")))
