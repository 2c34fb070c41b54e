"""FER2013 with the FER+ votes."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import UserError
from ..labels import EXPRESSIONS
from .crop import FACE_PX

VOTES_FILE = "fer2013new.csv"
_VOTE_COLUMNS = ["anger", "disgust", "fear", "happiness", "sadness", "surprise", "neutral"]
_OTHER_VOTES = ["contempt", "unknown", "NF"]


@dataclass(frozen=True)
class LabelledFaces:
    pixels: np.ndarray  # (n, 48, 48) grey
    shares: np.ndarray  # (n, 7) share of the votes for each expression

    def __len__(self) -> int:
        return len(self.pixels)

    @property
    def labels(self) -> np.ndarray:
        return self.shares.argmax(axis=1)


@dataclass(frozen=True)
class DataSet:
    training: LabelledFaces
    validation: LabelledFaces
    test: LabelledFaces


def load_fer(path: Path) -> DataSet:
    """Read `fer2013.csv` (packed or not, or its folder), with the votes if they lie beside it.

    Validation and test keep the faces whose single top vote is one of the seven. Training keeps
    ties too, and loses every exact copy of a validation or test face.
    """
    path = next(path.glob("fer2013.csv*"), path / "fer2013.csv") if path.is_dir() else path
    table = _read(path, ["emotion", "pixels", "Usage"])
    pixels = np.array([_face(text, row, path) for row, text in enumerate(table["pixels"])])
    votes = _votes(table, path)
    top = votes.max(axis=1, keepdims=True)
    usable = (votes[:, : len(EXPRESSIONS)] == top).any(axis=1) & (top[:, 0] > 0)
    decided = usable & ((votes == top).sum(axis=1) == 1)
    usage = table["Usage"]
    copied = table["pixels"].isin(set(table["pixels"][usage != "Training"]))

    def part(name: str, keep: np.ndarray) -> LabelledFaces:
        rows = keep & (usage == name).to_numpy()
        if not rows.any():
            raise UserError("{file} has no faces marked {usage}.", file=path.name, usage=name)
        seven = votes[rows, : len(EXPRESSIONS)]
        if missing := np.flatnonzero(seven.sum(axis=0) == 0).tolist():
            raise UserError(
                '{file} has no "{expression}" faces marked {usage}.',
                file=path.name,
                expression=EXPRESSIONS[missing[0]],
                usage=name,
            )
        return LabelledFaces(pixels[rows], seven / seven.sum(axis=1, keepdims=True))

    return DataSet(
        part("Training", usable & ~copied.to_numpy()),
        part("PublicTest", decided),
        part("PrivateTest", decided),
    )


def _read(path: Path, columns: list[str]) -> pd.DataFrame:
    try:
        return pd.read_csv(path, usecols=columns)
    except (OSError, ValueError, EOFError) as error:
        raise UserError(
            "{file} cannot be read as FER2013 data: {cause}", file=path.name, cause=str(error)
        ) from error


def _face(text: object, row: int, path: Path) -> np.ndarray:
    try:
        return np.fromstring(str(text), np.uint8, sep=" ").reshape(FACE_PX, FACE_PX)
    except ValueError as error:
        raise UserError(
            "{file}, line {line}: this is not a 48 x 48 picture.", file=path.name, line=row + 2
        ) from error


def _votes(table: pd.DataFrame, path: Path) -> np.ndarray:
    if not path.with_name(VOTES_FILE).exists():
        return np.equal.outer(table["emotion"].to_numpy(), range(len(EXPRESSIONS))).astype("f4")
    columns = _VOTE_COLUMNS + _OTHER_VOTES
    votes = _read(path.with_name(VOTES_FILE), columns)
    if len(votes) != len(table):
        raise UserError(
            "{votes} and {file} differ in their number of rows.", votes=VOTES_FILE, file=path.name
        )
    return votes[columns].to_numpy(np.float32)
