"""Joins a sitting to its browser: frames come from the webcam, and requests from the overlay."""

import base64
import time
from collections.abc import Callable
from typing import Annotated, Any, Literal

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from pydantic import BaseModel, Field, FiniteFloat

from ..errors import UserError
from ..gaze.attention import attend
from ..gaze.camera import Camera, Sight, preview
from ..gaze.poster import Poster, built_in_poster
from ..gaze.samples import MIN_SAMPLES, Look, count
from ..gaze.sitting import NETWORK, Sitting
from ..gaze.smoothing import Smoother
from ..gaze.timeline import Clock, Timeline
from ..language import speaking, translate
from ..training import warm
from .gaze_routes import links

_Side = Annotated[float, Field(ge=1, le=1e5)]


class Shown(BaseModel):
    """A place on the screen, and when it was looked at by the browser's clock."""

    place: tuple[FiniteFloat, FiniteFloat]
    start_s: FiniteFloat
    end_s: FiniteFloat


class Request(BaseModel):
    kind: Literal["tick", "sample", "calibrate", "check", "recentre", "poster", "attend"]
    sent_s: FiniteFloat
    screen_px: tuple[_Side, _Side]
    shown: list[Shown] = Field([], max_length=100)  # for `attend`, two corners of the picture


class Link:
    def __init__(self) -> None:
        self.sitting = Sitting()
        self.poster: Poster = built_in_poster()
        self.language = "en"
        self.listener: Callable[[dict[str, Any]], None] | None = None
        self.token = links.register(self)
        self._timeline, self._browser_clock, self._smoother = Timeline(), Clock(), Smoother()
        self._camera: Camera | None = None
        self._reformatter = VideoReformatter()

    def on_frame(self, frame: av.VideoFrame) -> av.VideoFrame:
        arrived_s = time.monotonic()
        camera = self._camera = self._camera or Camera()
        picture = self._reformatter.reformat(frame, format="rgb24", threads=1).to_ndarray()
        sight = camera.see(picture, frame.time or 0, arrived_s)
        self._timeline.add(sight.time_s, sight.reading)
        if listener := self.listener:
            listener(self._message(sight))
        return av.VideoFrame.from_ndarray(preview(picture, sight.eyes), "rgb24")

    def on_end(self) -> None:
        self._camera = None
        self._timeline.clear()

    def hear(self, text: str, arrived_s: float) -> Request | None:
        """The request with its times by our clock, or None if it only told the time."""
        request = Request.model_validate_json(text)
        self._browser_clock.hear(request.sent_s, arrived_s)
        for shown in request.shown:
            shown.start_s, shown.end_s = map(self._browser_clock.ours, (shown.start_s, shown.end_s))
        return None if request.kind == "tick" else request

    def answer(self, request: Request) -> dict[str, Any]:
        if request.kind == "poster":
            return {"kind": request.kind, "jpeg": base64.b64encode(self.poster.jpeg).decode()}
        self.sitting.screen_px = np.array(request.screen_px)
        try:
            self._carry_out(request)
        except UserError as error:
            with speaking(self.language):
                return {"kind": request.kind, "problem": str(error)}
        return {"kind": request.kind}

    def _carry_out(self, request: Request) -> None:
        sitting = self.sitting
        match request.kind, request.shown:
            case "sample", [press]:
                sitting.sample(np.clip(press.place, 0, 1), self._timeline.at(press.end_s))
                if count(sitting.looks) == MIN_SAMPLES // 2:
                    warm(NETWORK)
            case "calibrate", dots:
                sitting.calibrate(self._looks(dots))
            case "check", dots:
                sitting.check(self._looks(dots))
            case "recentre", dots:
                sitting.recentre(self._looks(dots))
            case "attend", [corner, opposite] if fitted := sitting.fitted:
                area, span_s = (
                    np.array([corner.place, opposite.place]),
                    (corner.start_s, corner.end_s),
                )
                readings = self._timeline.between(*span_s)
                sitting.attention = attend(self.poster, area, readings, span_s, fitted)

    def _looks(self, dots: list[Shown]) -> list[Look]:
        return [
            Look(np.clip(dot.place, 0, 1), self._timeline.between(dot.start_s, dot.end_s))
            for dot in dots
        ]

    def _message(self, sight: Sight) -> dict[str, Any]:
        with speaking(self.language):
            hints = [(good, translate(text)) for good, text in sight.hints]
        fitted = self.sitting.fitted
        message = {"kind": "sight", "hints": hints, "calibrated": fitted is not None}
        if sight.crop is not None:
            message["crop"] = base64.b64encode(sight.crop.tobytes()).decode()
        if fitted and sight.reading:
            place = self._smoother.update(fitted(sight.reading).clip(0, 1), sight.time_s)
            message["gaze"] = place.tolist()
        return message
