"""Cuts square, turned regions out of pictures."""

import cmath
import math

import cv2
import numpy as np

# The pictures handled here are so small that more threads cost more than they save.
cv2.setNumThreads(1)


def square_warp(centre: np.ndarray, side: float, out_px: int, roll_deg: float = 0) -> np.ndarray:
    """The 2 x 3 matrix that takes a place in the cut-out to its place in the picture.

    Places are continuous: pixel (0, 0) covers 0 to 1 on both axes.
    """
    turn = cmath.rect(side / out_px, math.radians(roll_deg))
    corner = complex(*centre) - turn * (1 + 1j) * out_px / 2
    return np.array([[turn.real, -turn.imag, corner.real], [turn.imag, turn.real, corner.imag]])


def cut_square(
    picture: np.ndarray,
    centre: np.ndarray,
    side: float,
    out_px: int,
    roll_deg: float = 0,
    border: int = cv2.BORDER_REPLICATE,
) -> np.ndarray:
    # Warping only samples, so a large region is cut at a multiple of the size and averaged down.
    oversampling = min(max(int(side / out_px + 0.4), 1), 4)
    wide_px = out_px * oversampling
    warp = square_warp(centre, side, wide_px, roll_deg)
    warp[:, 2] += (warp[:, 0] + warp[:, 1] - 1) / 2  # OpenCV counts from the middle of a pixel
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    cut = cv2.warpAffine(picture, warp, (wide_px, wide_px), flags=flags, borderMode=border)
    return cv2.resize(cut, (out_px, out_px), interpolation=cv2.INTER_AREA)
