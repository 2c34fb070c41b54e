"""Advice on distance, light and position, from one frame."""

import numpy as np

from ..language import N_
from .eyes import Eyes
from .features import head_turn

# The distance between the eyes, as a share of the picture's longer side: about 80 and 30 cm from
# a common webcam.
FAR, NEAR = 0.075, 0.2
DARK, BRIGHT = 55, 225  # mean level round the eyes
SIDE_LIT = 2.0  # one eye this many times brighter than the other
OFF_CENTRE = np.array([0.22, 0.3])  # of the picture, which leaves room to move
TURNED = np.array([0.35, 0.55])  # sines; a laptop's camera sees every face from below

Hint = tuple[bool, str]  # whether all is well, and the text to translate


def hints(
    shape: tuple[int, ...], eyes: Eyes | None, crop: np.ndarray | None, company: bool
) -> list[Hint]:
    if eyes is None or crop is None:
        return [
            (False, N_("No face in view. Sit in front of the camera, with light on your face."))
        ]
    found = [_distance(shape, eyes), _light(crop), _position(shape, eyes)]
    if company:
        found.append((False, N_("Someone else is in view. Only the outlined face is followed.")))
    return found


def _distance(shape: tuple[int, ...], eyes: Eyes) -> Hint:
    span = np.linalg.norm(eyes.across) / max(shape)
    if span < FAR:
        return False, N_("Move closer to the camera")
    if span > NEAR:
        return False, N_("Move back a little")
    return True, N_("Distance is good")


def _light(crop: np.ndarray) -> Hint:
    dimmer, brighter = sorted(half.mean() for half in np.array_split(crop, 2, axis=1))
    if brighter < DARK:
        return False, N_("Too dark: face a lamp or a window")
    if dimmer > BRIGHT:
        return False, N_("Too bright: turn away from the light")
    if brighter > SIDE_LIT * dimmer:
        return False, N_("One eye is in shadow: face the light")
    return True, N_("Light is good")


def _position(shape: tuple[int, ...], eyes: Eyes) -> Hint:
    if (np.abs(eyes.centres.mean(axis=0) / shape[1::-1] - 0.5) > OFF_CENTRE).any():
        return False, N_("Move to the middle of the picture")
    if (np.abs(head_turn(eyes)) > TURNED).any():
        return False, N_("Face the screen")
    return True, N_("Position is good")
