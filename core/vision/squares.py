"""Cuts square, turned regions out of pictures."""

import cv2
import numpy as np


def square_warp(centre: np.ndarray, side: float, out_px: int, roll_deg: float = 0) -> np.ndarray:
    """The 2 x 3 matrix that takes a place in the cut-out to its place in the picture.

    Places are continuous: pixel (0, 0) covers 0 to 1 on both axes.
    """
    cos, sin = np.cos(np.radians(roll_deg)), np.sin(np.radians(roll_deg))
    turn = np.array([[cos, -sin], [sin, cos]]) * side / out_px
    return np.column_stack([turn, centre - turn.sum(axis=1) * out_px / 2])


def cut_square(
    picture: np.ndarray,
    centre: np.ndarray,
    side: float,
    out_px: int,
    roll_deg: float = 0,
    border: int = cv2.BORDER_REPLICATE,
) -> np.ndarray:
    # Warping only samples, so a large region is cut at a multiple of the size and averaged down.
    oversampling = int(np.clip(side / out_px + 0.4, 1, 4))
    wide_px = out_px * oversampling
    warp = square_warp(centre, side, wide_px, roll_deg)
    warp[:, 2] += warp[:, :2].sum(axis=1) / 2 - 0.5
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    cut = cv2.warpAffine(picture, warp, (wide_px, wide_px), flags=flags, borderMode=border)
    return cv2.resize(cut, (out_px, out_px), interpolation=cv2.INTER_AREA)
