"""FER2013, with the FER+ votes."""

from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import UserError
from ..labels import EXPRESSIONS
from ..tables import Table, read_table_file
from .crop import FACE_PX
from .data import DataSet, LabelledFaces

FACES_FILE = "fer2013.csv"
VOTES_FILE = "fer2013new.csv"
_VOTE_COLUMNS = ["anger", "disgust", "fear", "happiness", "sadness", "surprise", "neutral"]
_OTHER_VOTES = ["contempt", "unknown", "nf"]
_USAGES = ("Training", "PublicTest", "PrivateTest")


def find_fer(path: Path) -> Path | None:
    """The file of faces, packed or not, given itself or its folder."""
    if not path.is_dir():
        return path
    return next((p for p in sorted(path.iterdir()) if p.name.lower().startswith(FACES_FILE)), None)


def load_fer(path: Path, as_published: bool = False) -> DataSet:
    """Read `fer2013.csv`, with the votes if they lie beside it.

    Validation and test keep the faces whose single top vote is one of the seven. Training keeps
    ties too, and loses every exact copy of a validation or test face. `as_published` gives the
    original labels and split instead, copies and all.
    """
    path = find_fer(path) or path / FACES_FILE
    table = read_table_file(path, ["emotion", "pixels", "usage"])
    emotion, usage = table.numbers("emotion"), table.cells["usage"].str.lower()
    _refuse_any(table, "emotion", ~emotion.isin(range(len(EXPRESSIONS))))
    _refuse_any(table, "usage", ~usage.isin([name.lower() for name in _USAGES]))
    texts = table.cells["pixels"].items()
    pixels = np.array([_face(text, line, path) for line, text in texts], np.uint8)
    if as_published or not path.with_name(VOTES_FILE).exists():
        votes = np.eye(len(EXPRESSIONS), dtype=np.float32)[emotion.astype(int)]
    else:
        votes = _votes(path, len(pixels))
    top = votes.max(axis=1, keepdims=True)
    seven = votes[:, : len(EXPRESSIONS)]
    usable = (seven == top).any(axis=1) & (top[:, 0] > 0)
    decided = usable & ((votes == top).sum(axis=1) == 1)
    shares = seven / seven.sum(axis=1, keepdims=True).clip(1)
    faces = LabelledFaces(pixels.reshape(-1, FACE_PX, FACE_PX), shares)
    training, validation, test = ((usage == name.lower()).to_numpy() for name in _USAGES)
    held_out = faces.marks[:0] if as_published else faces.marks[~training]
    return DataSet(
        path.name,
        faces[training & usable].without(held_out),
        faces[validation & decided],
        faces[test & decided],
        has_own_test=bool(test.any()),
    )


def _refuse_any(table: Table, column: str, wrong: pd.Series) -> None:
    if wrong.any():
        raise UserError(
            "{file}, line {line}: {column} has a value that FER2013 does not use.",
            **table.where(column, wrong),
        )


def _face(text: str, line: int, path: Path) -> np.ndarray:
    try:
        levels = np.fromstring(text, np.int32, sep=" ").reshape(FACE_PX, FACE_PX)
        return levels.astype(np.uint8, casting="same_value")
    except ValueError as error:
        raise UserError(
            "{file}, line {line}: this is not a 48 x 48 picture.", file=path.name, line=line
        ) from error


def _votes(path: Path, faces: int) -> np.ndarray:
    columns = _VOTE_COLUMNS + _OTHER_VOTES
    table = read_table_file(path.with_name(VOTES_FILE), columns)
    if len(table.cells) != faces:
        raise UserError(
            "{votes} and {file} differ in their number of rows.", votes=VOTES_FILE, file=path.name
        )
    votes = {column: table.numbers(column) for column in columns}
    for column, counts in votes.items():
        _refuse_any(table, column, ~(counts >= 0))
    return np.column_stack(list(votes.values())).astype(np.float32)
