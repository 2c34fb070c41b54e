"""Labelled faces, and their split into training, validation and test."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..errors import UserError
from ..labels import EXPRESSIONS
from .crop import FACE_PX

FEWEST_FACES = 3  # of each expression: one for each part


@dataclass(frozen=True)
class LabelledFaces:
    """Grey crops, and each one's shares of the votes. `LabelledFaces()` is the empty value."""

    pixels: np.ndarray = field(default_factory=lambda: np.zeros((0, FACE_PX, FACE_PX), np.uint8))
    shares: np.ndarray = field(default_factory=lambda: np.zeros((0, len(EXPRESSIONS)), np.float32))

    def __len__(self) -> int:
        return len(self.pixels)

    def __getitem__(self, rows: np.ndarray | slice) -> "LabelledFaces":
        return LabelledFaces(self.pixels[rows], self.shares[rows])

    def __add__(self, other: "LabelledFaces") -> "LabelledFaces":
        return LabelledFaces(
            np.vstack([self.pixels, other.pixels]), np.vstack([self.shares, other.shares])
        )

    @property
    def labels(self) -> np.ndarray:
        return self.shares.argmax(axis=1)

    @cached_property
    def marks(self) -> np.ndarray:
        """A checksum of each picture, by which its exact copies are known."""
        sums = b"".join(hashlib.sha256(face.tobytes()).digest()[:8] for face in self.pixels)
        return np.frombuffer(sums, "<u8")

    def without(self, marks: np.ndarray) -> "LabelledFaces":
        return self[~np.isin(self.marks, marks)]

    @property
    def missing(self) -> list[str]:
        return [name for label, name in enumerate(EXPRESSIONS) if label not in self.labels]


@dataclass(frozen=True)
class DataSet:
    name: str
    training: LabelledFaces
    validation: LabelledFaces
    test: LabelledFaces
    has_own_test: bool = True  # False if the test faces were set aside by us
    left_out: tuple[str, ...] = ()  # pictures with no face, or with two labels

    @property
    def digest(self) -> str:
        """Tells data sets apart, so that a run is never resumed on other faces."""
        parts = (self.training.pixels, self.training.shares, self.validation.pixels)
        return hashlib.sha256(b"".join(part.tobytes() for part in parts)).hexdigest()[:12]

    def check_trainable(self) -> None:
        if missing := (self.training.missing + self.validation.missing + self.test.missing):
            raise UserError(
                '{data} has too few "{expression}" faces. Training needs at least {fewest} of each '
                "expression, with some in each of its training, validation and test parts.",
                data=self.name,
                expression='", "'.join(dict.fromkeys(missing)),
                fewest=FEWEST_FACES,
            )
