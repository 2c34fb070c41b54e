"""A running camera as frames, about five a second, that are never far behind the present.

Times are by `time.monotonic`. Every wait has a time-out, and every end is a `UserError`.
"""

import contextlib
import errno
import math
import queue
import threading
import time
from collections.abc import Generator, Iterator

import av
import cv2
from av.video.reformatter import VideoReformatter

from ..errors import UserError
from ..language import N_
from ..store.addresses import Address
from ..vision.media import DECODER_OPTIONS, Frame, reading_slot, to_rgb

OPEN_TIMEOUT_S = 8.0
READ_TIMEOUT_S = 6.0  # outlasts a hiccup of the network, and leaves a stall noticed within 15 s
KEYFRAME_TIMEOUT_S = 20.0  # cameras that save bandwidth send one only every 10 s or so
BACKLOG_S = 0.5  # what piled up while connecting comes at once, too fast for faces to be followed
# When the computer cannot keep up and frames have waited this long, every other one is read.
# Faces could not be followed on fewer,
LATE_S = 1.0
# so after this long nothing is even decoded, up to a keyframe that is not late.
HOPELESS_S = 3.0
LONGEST_DELAY_S = 8.0  # beyond any that the time-out allows, so the camera's clock has jumped
DRIFT_S = 0.001  # a frame: more than any camera's clock runs slow by
_OPTIONS = {
    # No playlists, which would open further addresses, and no MP4, which is a file and not live.
    "format_whitelist": "rtsp,mpjpeg,mjpeg,mpegts,flv,matroska,h264,hevc",
    "protocol_whitelist": "tcp,rtp,udp,http,https,tls",
    "analyzeduration": "1000000",
    "timeout": str(round(READ_TIMEOUT_S * 1e6)),
}
_SCHEME_OPTIONS = {
    # UDP loses packets whenever the computer is busy.
    "rtsp": {"rtsp_transport": "tcp", "allowed_media_types": "video"},
    # The computer's proxy would otherwise be sent the camera's password.
    "http": {"http_proxy": "none"},
}
_UNTIMED = ("mpjpeg", "mjpeg", "h264", "hevc")  # formats for which FFmpeg makes stamps up


class RefusedError(UserError):
    """Cameras lock an account after a few wrong passwords, so this is not worth a quick retry."""


def camera_frames(address: Address) -> Generator[Frame | None]:
    """`None` stands for a frame that was due, but was passed over to catch up."""
    return _usb_frames(address.place) if address.kind == "usb" else _network_frames(address)


def _network_frames(address: Address) -> Generator[Frame | None]:
    with _explained(), _open(address) as container:
        streams = [stream for stream in container.streams.video if stream.codec_context]
        if not streams or container.duration:
            raise _no_stream()
        decoder = streams[0].codec_context
        decoder.thread_count = 1
        decoder.options = dict(DECODER_OPTIONS)
        clock, reformatter = _Clock(container.format.name not in _UNTIMED), VideoReformatter()
        decoded_s, whole, behind = time.monotonic(), False, False
        last_slot = reading_slot(decoded_s + BACKLOG_S)
        with contextlib.closing(_arrivals(container, streams[0])) as arrivals:
            for arrived_s, packet in arrivals:
                waited_s = time.monotonic() - arrived_s
                if waited_s > HOPELESS_S:
                    whole, behind, decoded_s = False, True, arrived_s
                elif packet.is_keyframe and waited_s < LATE_S:
                    whole, behind = True, False
                if arrived_s - decoded_s > KEYFRAME_TIMEOUT_S:
                    raise UserError("The camera sends video that cannot be decoded.")
                if behind and reading_slot(arrived_s) > last_slot:
                    last_slot = reading_slot(arrived_s)
                    yield None
                for frame in _decode(decoder, packet) if whole else []:
                    decoded_s, seconds = arrived_s, clock.seconds(frame.time, arrived_s)
                    if reading_slot(seconds) > last_slot:
                        last_slot = reading_slot(seconds)
                        late = waited_s > LATE_S and last_slot % 2
                        shape = decoder.sample_aspect_ratio
                        yield None if late else Frame(seconds, to_rgb(reformatter, frame, shape))


class _Clock:
    """Puts a stream's stamps, which are evenly spaced where arrivals are not, on our own clock."""

    def __init__(self, stamped: bool) -> None:
        self._stamped, self._offset_s, self._last = stamped, math.inf, -math.inf

    def seconds(self, stamp: float | None, arrived_s: float) -> float:
        if stamp is None or not self._stamped:
            return arrived_s
        # Nothing arrives before it was filmed.
        self._offset_s = min(self._offset_s + DRIFT_S, arrived_s - stamp)
        if stamp < self._last or arrived_s - stamp - self._offset_s > LONGEST_DELAY_S:
            self._offset_s = arrived_s - stamp
        self._last = stamp
        return stamp + self._offset_s


def _open(address: Address) -> av.container.InputContainer:
    def attempt(url: str) -> av.container.InputContainer:
        options, timeout = _OPTIONS | _SCHEME_OPTIONS[url[:4]], (OPEN_TIMEOUT_S, READ_TIMEOUT_S)
        began_s = time.monotonic()
        try:
            return av.open(
                url, "r", options=DECODER_OPTIONS, container_options=options, timeout=timeout
            )
        except av.InvalidDataError:
            # Which is also what FFmpeg calls an RTSP reply that never came.
            if time.monotonic() - began_s >= READ_TIMEOUT_S:
                raise TimeoutError from None
            raise

    *first_tries, last_try = address.urls()
    for url in first_tries:
        with contextlib.suppress(av.HTTPUnauthorizedError):
            return attempt(url)
    return attempt(last_try)


def _arrivals(
    container: av.container.InputContainer, stream: av.VideoStream
) -> Generator[tuple[float, av.Packet]]:
    """Packets with their times of arrival. A thread takes them in, however busy their reader is."""
    inbox: queue.SimpleQueue[tuple[float, av.Packet] | Exception] = queue.SimpleQueue()
    closed = threading.Event()

    def receive() -> None:
        try:
            # All streams, so that a camera that sends nothing but sound cannot hold the thread.
            for packet in container.demux():
                if closed.is_set():
                    return
                if packet.size and packet.stream_index == stream.index:
                    inbox.put((time.monotonic(), packet))
            inbox.put(UserError("The camera ended the connection."))
        except Exception as error:
            inbox.put(error)

    receiver = threading.Thread(target=receive, daemon=True)
    receiver.start()
    try:
        while not isinstance(arrival := inbox.get(timeout=READ_TIMEOUT_S), Exception):
            yield arrival
        raise arrival
    finally:
        closed.set()
        receiver.join()


def _decode(decoder: av.VideoCodecContext, packet: av.Packet) -> list[av.VideoFrame]:
    with contextlib.suppress(av.FFmpegError):  # a damaged frame; the next keyframe mends it
        return decoder.decode(packet)
    return []


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    """FFmpeg's errors name the URL, password and all, so none is passed on or chained."""
    try:
        yield
    except (av.HTTPUnauthorizedError, av.HTTPForbiddenError):
        raise RefusedError(N_("The camera refused the user name or password.")) from None
    except av.HTTPNotFoundError:
        raise UserError("The camera has no stream at that address.") from None
    except (av.ExitError, TimeoutError, queue.Empty):
        raise UserError("The camera does not answer.") from None
    except av.FFmpegError as error:
        if isinstance(error, av.InvalidDataError) or error.errno == errno.EINVAL:
            raise _no_stream() from None
        raise UserError("The camera cannot be reached: {cause}.", cause=error.strerror) from None


def _no_stream() -> UserError:
    return UserError("That address gives no live video. Use the camera's RTSP or MJPEG address.")


def _usb_frames(device: str) -> Generator[Frame | None]:
    """The driver keeps too few frames to fall behind, and OpenCV times its reads out."""
    capture = cv2.VideoCapture(int(device) if device.isdigit() else device)
    try:
        if not capture.isOpened():
            raise UserError("The USB camera is not there, or another program is using it.")
        # Uncompressed, 720p is too much for a USB 2 port.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1280)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 720)
        last_slot = reading_slot(time.monotonic()) - 1
        while capture.grab():
            if (slot := reading_slot(seconds := time.monotonic())) == last_slot:
                continue
            yield from [None] * (slot - last_slot - 1)
            last_slot, (decoded, picture) = slot, capture.retrieve()
            if decoded:
                yield Frame(seconds, cv2.cvtColor(picture, cv2.COLOR_BGR2RGB))
        raise UserError("The camera does not answer.")
    finally:
        capture.release()
