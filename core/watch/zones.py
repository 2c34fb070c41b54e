"""Blanks the parts of a picture that a manager has left out, before anything looks for faces."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..store.sources import Zone
from ..vision.media import Frame

GREY = 128


def blanked(frame: Frame, zones: Sequence[Zone]) -> Frame:
    if not zones:
        return frame
    picture = frame.picture.copy()
    extent = np.tile(picture.shape[1::-1], 2)
    for left, top, right, bottom in np.rint(np.multiply(zones, extent)).astype(int):
        picture[top:bottom, left:right] = GREY
    return replace(frame, picture=picture)
