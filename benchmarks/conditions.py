"""Hard conditions through the whole pipeline, with `fer` on the same faces, and the cost a face."""

import time

import numpy as np
import typer

from core.expression.conditions import SIDE_PX, under
from core.expression.evaluation import CONDITIONS, bearing
from core.expression.facts import WEIGHTS_FILE
from core.expression.fer import load_fer
from core.monitor.pipeline import Pipeline
from core.monitor.readings import Reader
from core.settings import SHIPPED
from core.vision.media import Frame

from . import fer_peer
from .scenes import DATA


def read_in_frames(reader: Reader, faces: np.ndarray) -> np.ndarray:
    """Each face's label when it stands in a grey frame, or -1 if it is not read."""
    labels = np.full(len(faces), -1)
    for row, face in enumerate(faces):
        frame = np.pad(face, len(face) // 2, constant_values=128)[..., None].repeat(3, axis=2)
        readings = Pipeline(reader).read_photo(Frame(0, frame))
        labels[row] = next(iter(readings.codes[readings.readable]), -1)
    return labels


def main(faces: int = 600) -> None:
    reader, test = Reader(), load_fer(DATA / "fer2013").test[:faces]
    began = time.process_time()
    reader.classifier.read(test.pixels)
    cost_ms = 1000 * (time.process_time() - began) / len(test)
    print(
        f"{cost_ms:.2f} ms a face (1), {(SHIPPED / WEIGHTS_FILE).stat().st_size / 1e6:.1f} MB (5)"
    )
    changed = np.vstack([under(each, test.pixels, SIDE_PX) for each in CONDITIONS.values()])
    theirs = fer_peer.ask("probabilities", changed).argmax(axis=1).reshape(len(CONDITIONS), -1)
    print(f"{'':20} {'read':>6} {'right':>6} {'wrong':>6} {'fer':>6}")
    for (name, condition), peer in zip(CONDITIONS.items(), theirs, strict=True):
        ours = read_in_frames(
            reader, under(condition, test.pixels, 32 if "32" in name else SIDE_PX)
        )
        shares = bearing(ours >= 0, ours == test.labels)
        figures = (shares.read, shares.accuracy or 0, shares.wrong, (peer == test.labels).mean())
        print(f"{name:20}", *(f"{figure:6.1%}" for figure in figures), flush=True)


if __name__ == "__main__":
    typer.run(main)
