"""What the pipeline hands to the store. Nothing here holds or can rebuild a face."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal


@dataclass(frozen=True)
class Visit:
    """One tracked face at one camera, or one face in a photo."""

    offset_s: float  # from the start of its recording
    seconds: float
    readable: int
    unreadable: int
    probabilities: tuple[float, ...] | None  # mean over the readable readings, if there are any
    expression: str  # the leading one, or "unreadable"


@dataclass(frozen=True)
class ModelProfile:
    identity: str
    # Row i is the model's mean output for faces whose true expression is i.
    response: tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Recording:
    """A photo, a video, or an unbroken run of a webcam or camera, with the visits read from it."""

    fingerprint: str  # the same for the same content under any name
    name: str
    kind: Literal["photo", "video", "webcam", "camera"]
    start_utc: datetime
    seconds: float
    model: ModelProfile
    visits: tuple[Visit, ...]
