"""Reads expressions with an exported model. It never imports TensorFlow."""

from pathlib import Path

import numpy as np
from scipy.special import softmax

from ..labels import LABELS
from ..settings import Settings
from ..vision.models import Network
from .crop import standardise
from .facts import WEIGHTS_FILE, read_facts


class Classifier:
    def __init__(self, folder: Path | None = None) -> None:
        folder = folder or Settings().expression_model
        facts = read_facts(folder)
        self.profile, self.framing = facts.profile, facts.framing
        self._temperature, self._close_call = facts.temperature, facts.close_call
        self._network = Network(folder / WEIGHTS_FILE)

    def read(self, faces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each grey crop's seven probabilities, and whether it is too blurred or covered."""
        return interpret(logits(self._network, faces, self._close_call), self._temperature)


def logits(network: Network, faces: np.ndarray, close_call: float) -> np.ndarray:
    """A face whose two likeliest expressions are that close is read again, mirrored."""
    raw = np.zeros((len(faces), len(LABELS)))
    for row, face in zip(raw, standardise(faces), strict=True):
        row[:] = network(face)[0]
        second, first = np.sort(row[:-1])[-2:]
        if first - second < close_call:
            row[:] = (row + network(face[:, ::-1].copy())[0]) / 2
    return raw


def interpret(raw: np.ndarray, temperature: float) -> tuple[np.ndarray, np.ndarray]:
    return softmax(raw[:, :-1] / temperature, axis=1), raw[:, -1] > 0
