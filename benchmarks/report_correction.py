"""Error of the index on visits made from FER+ test faces, with and without the correction."""

import cv2
import numpy as np

from core.expression.classifier import Classifier
from core.expression.data import LabelledFaces
from core.expression.fer import load_fer
from core.labels import EXPRESSIONS
from core.satisfaction.scores import points
from core.store.spots import DEFAULT_GROUPING

from .scenes import DATA

VISITS, SITES = 2000, 1000
BLURS_PX = (0, 1.0, 1.5)


def error(points_by_face: np.ndarray, labels: np.ndarray) -> float:
    """Root mean square, over sites with 60 to 90% neutral visitors and any mix of the rest."""
    rng = np.random.default_rng(0)
    truth = points(DEFAULT_GROUPING, None)[labels]
    counts, errors = np.bincount(labels), []
    for _ in range(SITES):
        neutral = rng.uniform(0.6, 0.9)
        rest = rng.dirichlet(len(EXPRESSIONS) * counts[:-1] / counts[:-1].sum())
        shares = np.r_[(1 - neutral) * rest, neutral]
        visits = rng.choice(len(labels), VISITS, p=(shares / counts)[labels])
        errors.append(np.mean(points_by_face[visits] - truth[visits]))
    return float(np.sqrt(np.mean(np.square(errors))))


def peer_error(output: np.ndarray, labels: np.ndarray) -> float:
    """The better of a peer's two ways: counting its labels, or averaging its probabilities."""
    plain = points(DEFAULT_GROUPING, None)
    return min(error(plain[output.argmax(1)], labels), error(output @ plain, labels))


def our_errors(classifier: Classifier, faces: LabelledFaces) -> list[float]:
    """Uncorrected and corrected, on the faces that are read."""
    output, unreadable = classifier.read(faces.pixels)
    return [
        error(output[~unreadable] @ points(DEFAULT_GROUPING, response), faces.labels[~unreadable])
        for response in (None, classifier.profile.response)
    ]


def main() -> None:
    classifier, faces = Classifier(), load_fer(DATA / "fer2013").test
    for blur in BLURS_PX:
        pixels = [cv2.GaussianBlur(face, (0, 0), blur) if blur else face for face in faces.pixels]
        raw, corrected = our_errors(classifier, LabelledFaces(np.array(pixels), faces.shares))
        print(
            f"blur {blur} px: {corrected:.2f} points, "
            f"{corrected / raw:.2f} of the uncorrected {raw:.2f} (target {1 if blur else 0.6})"
        )


if __name__ == "__main__":
    main()
