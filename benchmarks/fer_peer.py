"""`fer`, the peer at reading faces. It needs another OpenCV, so it gets an environment of its own.

`ask` runs this file there, where only NumPy, OpenCV and `fer` can be imported.
"""

import json
import pickle
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path
from typing import Any

import cv2
import numpy as np

ENVIRONMENT = Path(__file__).parents[1] / "runs" / "fer"
# Without its own list of needs, which has PyTorch for a detector that is off by default.
INSTALLS = [
    ["--no-deps", "fer==25.10.3"],
    ["opencv-contrib-python-headless<5", "tensorflow", "setuptools<80", "requests", "pillow"],
]


def ask(job: str, material: np.ndarray | Path | list[Path]) -> np.ndarray:
    """The result of the function below that is named `job`."""
    builder = venv.EnvBuilder(with_pip=True)
    python, ready = builder.ensure_directories(ENVIRONMENT).env_exec_cmd, ENVIRONMENT / "ready"
    if not ready.exists():
        builder.create(ENVIRONMENT)
        for packages in INSTALLS:
            subprocess.run([python, "-m", "pip", "install", "--quiet", *packages], check=True)
        ready.touch()
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "exchange")
        path.write_bytes(pickle.dumps(material))
        subprocess.run([python, "-P", __file__, job, path], capture_output=True, check=True)
        return np.array(json.loads(path.read_bytes()))


def video_seconds(peer: Any, path: Path) -> float:
    """CPU time at its defaults, on every fifth frame, after its models have loaded."""
    video, number, began = cv2.VideoCapture(str(path)), 0, time.process_time()
    while video.grab():
        if number % 5 == 0:
            peer.detect_emotions(video.retrieve()[1])
        number += 1
    return time.process_time() - began


def probabilities(peer: Any, faces: np.ndarray) -> list[list[float]]:
    """Its classifier on grey faces already cut out, so that its detector cannot let it down."""
    scaled = (cv2.resize(face, (64, 64)).astype("float32") / 127.5 - 1 for face in faces)
    return [peer._classify_emotions(face[None]).ravel().tolist() for face in scaled]


def boxes(peer: Any, photos: list[Path]) -> list[list[int]]:
    """A row for each face found: its photo's number, x, y, width and height."""
    return [
        [number, *map(int, box)]
        for number, path in enumerate(photos)
        for box in peer.find_faces(cv2.imread(str(path)))
    ]


if __name__ == "__main__":
    from fer.fer import FER

    exchange = Path(sys.argv[2])
    result = globals()[sys.argv[1]](FER(), pickle.loads(exchange.read_bytes()))
    exchange.write_text(json.dumps(result))
