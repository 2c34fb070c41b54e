"""The one face crop, used in training, evaluation and live reading."""

import cv2
import numpy as np

from ..errors import UserError
from ..vision.faces import Faces
from ..vision.finder import FaceFinder
from ..vision.squares import cut_square
from .facts import Framing

FACE_PX = 48
FREE_ROLL_DEG = 8  # training faces lean this much; only what is beyond it is turned upright
FRAMING_FACES = 600


def learn_framing(faces: np.ndarray, finder: FaceFinder) -> Framing:
    """Find out how training faces were cropped, by detecting them with a margin put round them."""
    found, side = Faces(), 2 * FACE_PX
    for face in faces[:FRAMING_FACES]:
        padded = np.full((3 * side, 3 * side, 3), face.mean(), np.uint8)
        padded[side:-side, side:-side] = cv2.resize(face, (side, side))[..., None]
        found += finder.confirm(padded, finder.detector.scan_whole(padded, 0.3)[:1])
    if not found:
        raise UserError("No face can be found in the training pictures.")
    down = (1.5 * side - found.centres[:, 1]) / found.sizes
    return Framing(float(np.median(down)), float(np.median(side / found.sizes)))


def crop_faces(picture: np.ndarray, faces: Faces, framing: Framing) -> np.ndarray:
    """Grey (n, 48, 48) crops of an RGB picture, framed as the training faces are."""
    rolls = faces.rolls_deg
    turns = rolls - rolls.clip(-FREE_ROLL_DEG, FREE_ROLL_DEG)
    downwards = np.column_stack([-np.sin(np.radians(turns)), np.cos(np.radians(turns))])
    centres = faces.centres + downwards * faces.sizes[:, None] * framing.down
    crops = [
        cv2.cvtColor(cut_square(picture, centre, side, FACE_PX, turn), cv2.COLOR_RGB2GRAY)
        for centre, side, turn in zip(centres, faces.sizes * framing.side, turns, strict=True)
    ]
    return np.array(crops, np.uint8).reshape(-1, FACE_PX, FACE_PX)


def whole_face(picture: np.ndarray) -> np.ndarray:
    """The crop of an RGB picture that is one face, already cut out."""
    grey = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)
    return cv2.resize(grey, (FACE_PX, FACE_PX), interpolation=cv2.INTER_AREA)


def standardise(faces: np.ndarray) -> np.ndarray:
    """Grey faces (n, 48, 48) as network input, with brightness and contrast taken out."""
    pixels = faces.astype(np.float32)[..., None]
    pixels -= pixels.mean(axis=(1, 2), keepdims=True)
    # The constant stops a flat picture's noise from being stretched into features.
    return (pixels / (pixels.std(axis=(1, 2), keepdims=True) + 4)).clip(-4, 4)
