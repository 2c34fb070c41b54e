"""The attention test: where on a picture someone looked, as a heat map and a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
import pandas as pd

from ..errors import UserError
from .calibration import Fitted
from .poster import Poster
from .samples import Reading

SIGMA_PER_ERROR = 0.8  # a round Gaussian scatter's mean distance is 1.25 of its sigma
GRID_PX = 200  # the heat is far too smooth to need more
OPACITY = 0.7


@dataclass(frozen=True, eq=False)
class Attention:
    poster: Poster
    gaze: pd.DataFrame  # seconds; x and y, 0 to 1 from the picture's top left; on_picture
    blur: float  # sigma, as a share of the picture's width

    @property
    def share_on_picture(self) -> float:
        return float(self.gaze["on_picture"].mean())

    def shares(self) -> np.ndarray:
        """The share of the time in each ninth of the picture, in reading order."""
        counts = np.histogram2d(self.gaze["y"], self.gaze["x"], 3, [(0, 1), (0, 1)])[0]
        return counts.ravel() / len(self.gaze)

    def heat(self) -> np.ndarray:
        """From 0 to 1, at the picture's size. A guess just outside it warms its edge."""
        height, width = self.poster.picture.shape[:2]
        places = (np.arange(GRID_PX) + 0.5) / GRID_PX
        across, down = (
            np.exp(-(((places - self.gaze[[axis]].to_numpy()) / sigma) ** 2) / 2)
            for axis, sigma in (("x", self.blur), ("y", self.blur * width / height))
        )
        heat = down.T @ across
        # The floor keeps a picture that was hardly looked at from glowing.
        return cv2.resize(heat / max(heat.max(), len(self.gaze) / 20), (width, height))

    @cached_property
    def heat_map(self) -> Poster:
        heat = self.heat()
        colours = cv2.applyColorMap((heat * 255).astype(np.uint8), cv2.COLORMAP_INFERNO)[..., ::-1]
        cover = (OPACITY * np.minimum(1, 0.45 + heat))[..., None]
        return Poster((self.poster.picture * (1 - cover) + colours * cover).astype(np.uint8))


def attend(
    poster: Poster,
    area: np.ndarray,
    readings: Sequence[Reading],
    span_s: tuple[float, float],
    fitted: Fitted,
) -> Attention:
    """`area` is the picture's top left and bottom right corners on the screen."""
    seconds = np.array([reading.time_s - span_s[0] for reading in readings])
    if len(np.unique(seconds // 1)) <= (span_s[1] - span_s[0]) / 2:
        raise UserError("Your eyes were out of view for most of the test. Please try again.")
    size = area[1] - area[0]
    places = (np.clip([fitted(reading) for reading in readings], 0, 1) - area[0]) / size
    gaze = pd.DataFrame(places, columns=["x", "y"]).round(4)
    gaze["on_picture"] = (gaze.ge(0) & gaze.le(1)).all(axis=1)
    gaze.insert(0, "seconds", seconds.round(3))
    width_px = size[0] * fitted.accuracy.screen_px[0]
    return Attention(poster, gaze, max(SIGMA_PER_ERROR * fitted.accuracy.pixels, 1) / width_px)
