"""Tells a poster or a statue from a person who sits still."""

import cv2
import numpy as np

from .squares import cut_square

FIXTURE_S = 10.0
PATCH_PX = 24
PATCH_MARGIN = 1.3
RIM_PX = 4
SAME_LEVEL = 7.0  # grey levels: more than compression leaves in a patch, and less than a blink
# Someone who sways comes back to the same pose now and then; a poster is the same nearly always.
SAME_PER_DIFFERENT = 3
PATIENCE = 15  # sightings that differ, as when someone passes in front, before starting afresh


class Stillness:
    """Compares one fixed place in the picture with how it looked before."""

    _centre: np.ndarray
    _side: float
    _patch: np.ndarray
    _contrast: float
    _same: int
    _different: int
    _differing: int

    def __init__(
        self, seconds: float, picture: np.ndarray, centre: np.ndarray, size: float
    ) -> None:
        self._earlier_fixed_s = 0.0
        self._begin(seconds, picture, centre, size)

    @property
    def fixed_s(self) -> float:
        """Time spent in unchanged spells of at least `FIXTURE_S`."""
        spell_s = self._until_s - self._since_s
        fixed = spell_s >= FIXTURE_S and self._same >= SAME_PER_DIFFERENT * self._different
        return self._earlier_fixed_s + spell_s * fixed

    def rescale(self, factor: float) -> None:
        self._centre, self._side = self._centre * factor, self._side * factor

    def unchanged(self, seconds: float, picture: np.ndarray) -> bool:
        patch = self._cut(picture)
        gain = np.clip(self._contrast / (patch.std() + 1e-3), 0.7, 1.4)  # a cloud is no change
        difference = np.abs(patch * gain - self._patch)
        same = difference.max() < SAME_LEVEL
        if same:
            self._same, self._different = self._same + 1, self._different + self._differing
            self._until_s, self._differing = seconds, 0
        # Whatever passes in front crosses the rim; a blink or a smile does not.
        difference[RIM_PX:-RIM_PX, RIM_PX:-RIM_PX] = 0
        self._changed_within = not same and difference.max() < SAME_LEVEL
        return bool(same)

    def seen_changed(
        self, seconds: float, picture: np.ndarray, centre: np.ndarray, size: float
    ) -> bool:
        """Returns whether this is the look to compare with from now on."""
        self._differing += 1
        settled = self._until_s - self._since_s >= 1
        if self._changed_within or not settled or self._differing > PATIENCE:
            self._earlier_fixed_s = self.fixed_s
            self._begin(seconds, picture, centre, size)
            return True
        return False

    def _begin(self, seconds: float, picture: np.ndarray, centre: np.ndarray, size: float) -> None:
        self._centre, self._side = centre, size * PATCH_MARGIN
        self._patch = self._cut(picture)
        self._contrast = self._patch.std()
        self._since_s = self._until_s = seconds
        self._same = self._different = 0  # sightings within the spell
        self._differing = 0  # sightings since its end
        self._changed_within = False

    def _cut(self, picture: np.ndarray) -> np.ndarray:
        patch = cut_square(picture, self._centre, self._side, PATCH_PX)
        grey = cv2.blur(cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY).astype(np.float32), (2, 2))
        return grey - grey.mean()
