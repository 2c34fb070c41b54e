"""Recorded sittings for the gaze benchmarks and tests, as pictures or as a browser's webcam."""

import base64
import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from PIL import Image

from core.gaze.accuracy import errors_percent
from core.gaze.estimator import fit

if TYPE_CHECKING:
    from playwright.sync_api import Page

FOLDER = Path(__file__).parents[2] / "shared" / "data" / "gaze"

# The webcam shows frame `webcam.frame`, or an empty room for -1. While a task shows a dot, it
# shows the first of `webcam.follows` whose own dot is nearest, as a person following it would.
_WEBCAM = """
navigator.mediaDevices.getUserMedia = async () => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 640, height: 480 });
  const pen = canvas.getContext("2d", { alpha: false });
  const webcam = top.webcam;
  setInterval(() => {
    const target = top.document.querySelector(".gaze-target:not([hidden])");
    if (target && webcam.follows) {
      const [x, y] = target.style.translate.split(" ").map(parseFloat);
      const far = (i) => Math.hypot(webcam.dots[i][0] - x / top.innerWidth,
                                    webcam.dots[i][1] - y / top.innerHeight);
      webcam.frame = webcam.follows.reduce((best, i) => (far(i) < far(best) ? i : best));
    }
    if (webcam.frame !== webcam.drawn) webcam.drawnAt = top.performance.now();
    webcam.drawn = webcam.frame;
    if (webcam.frame < 0) pen.fillRect(0, 0, 640, 480);
    else pen.drawImage(webcam.pictures[webcam.frame], 0, 0);
  }, 1000 / webcam.fps);
  return canvas.captureStream();
};
"""
# Keeps what the overlay hears: the dot's updates, and the answers to its requests.
_LISTEN = """
window.updates = [];
window.answers = [];
window.WebSocket = class extends WebSocket {
  constructor(address, protocols) {
    super(address, protocols);
    if (!String(address).includes("gaze-link")) return;
    this.addEventListener("message", ({ data }) => {
      const { kind, gaze, problem } = JSON.parse(data);
      if (gaze) updates.push([performance.now(), gaze[0]]);
      if (kind !== "sight") answers.push(problem ?? "");
    });
  }
};
"""
_LOAD = """async ([jpegs, dots, fps]) => {
  const pictures = {};
  for (const [frame, jpeg] of Object.entries(jpegs)) {
    const file = await fetch(`data:image/jpeg;base64,${jpeg}`);
    pictures[frame] = await createImageBitmap(await file.blob());
  }
  window.webcam = { pictures, dots, fps, frame: Number(Object.keys(jpegs)[0]) };
}"""


@dataclass(frozen=True)
class Recorded:
    files: list[Path]
    dots: np.ndarray
    screen_px: np.ndarray

    def picture(self, frame: int) -> np.ndarray:
        return np.asarray(Image.open(self.files[frame]).convert("RGB"))


def recorded(folder: Path) -> Recorded:
    points = pd.read_csv(folder / "points.csv")
    screen_px = json.loads((folder / "sitting.json").read_text())["screen_px"]
    files = [folder / name for name in points["file"]]
    return Recorded(files, points[["x", "y"]].to_numpy(), np.array(screen_px))


def mouth_covered(picture: np.ndarray, mesh: np.ndarray, variant: int) -> np.ndarray:
    """From under the nose to the chin and from cheek to cheek: black, grey, skin or mask blue."""
    colours = [(0, 0, 0), (128, 128, 128), (200, 160, 135), (170, 205, 235)]
    left, right, top, bottom = mesh[[132, 361, 2, 152], [0, 0, 1, 1]].astype(int).clip(0)
    covered = picture.copy()
    covered[top : bottom + 8, left:right] = colours[variant % len(colours)]
    return covered


def tight_crop(picture: np.ndarray, mesh: np.ndarray) -> np.ndarray:
    (left, top), (right, bottom) = np.quantile(mesh[:, :2], [0, 1], axis=0).astype(int).clip(0)
    return picture[top:bottom, left:right].copy()


def trial_errors(
    sitting: Recorded,
    trials: pd.DataFrame,
    first: dict[int, np.ndarray],
    later: dict[int, np.ndarray],
) -> list[float]:
    """Calibrate on features in `first` and test on `later`. A lost face guesses the middle."""
    errors = []
    for calibration, test in zip(trials["calibration"], trials["test"], strict=True):
        known = [frame for frame in map(int, calibration.split()) if frame in first]
        estimator = fit(np.array([first[frame] for frame in known]), sitting.dots[known])
        tested = list(map(int, test.split()))
        guesses = np.array([estimator(later[f]) if f in later else (0.5, 0.5) for f in tested])
        errors.append(errors_percent(guesses, sitting.dots[tested], sitting.screen_px).mean())
    return errors


def sit_down(page: "Page", address: str, sitting: Recorded, frames: range, fps: int) -> None:
    """Open the gaze page with those frames as its webcam, and start the camera."""
    page.add_init_script(_WEBCAM + _LISTEN)
    page.goto(f"{address}/gaze")
    jpegs = {str(i): base64.b64encode(sitting.files[i].read_bytes()).decode() for i in frames}
    page.evaluate(_LOAD, [jpegs, sitting.dots.tolist(), fps])
    page.frame_locator("iframe").get_by_role("button").first.click()
    page.locator(".gaze-crop").wait_for()


def press_space(page: "Page") -> bool:
    """Whether a sample was taken."""
    page.evaluate("answers.length = 0")
    page.keyboard.press("Space")
    page.wait_for_function("answers.length")
    return not page.evaluate("answers[0]")


def sample_by_hand(page: "Page", sitting: Recorded, frames: range) -> None:
    size_px = page.evaluate("[innerWidth, innerHeight]")
    for frame in frames:
        page.evaluate(f"webcam.frame = {frame}")
        page.mouse.move(*(sitting.dots[frame] * size_px))
        page.wait_for_function(f"webcam.drawn === {frame}")
        page.wait_for_timeout(600)
        # An overloaded machine skips frames; the page says so, and one presses again.
        if not any(press_space(page) for _ in range(30)):
            raise TimeoutError("the page took no sample")
