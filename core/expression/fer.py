"""FER2013, with the FER+ votes."""

from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import UserError
from ..labels import EXPRESSIONS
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
    table = _read(path, ["emotion", "pixels", "usage"]).dropna(how="all")
    _refuse_any(path, ~table["emotion"].isin([str(n) for n in range(len(EXPRESSIONS))]), "emotion")
    usage = table["usage"].str.strip().str.lower()
    _refuse_any(path, ~usage.isin([name.lower() for name in _USAGES]), "Usage")
    pixels = np.array([_face(text, row, path) for row, text in table["pixels"].items()], np.uint8)
    if as_published or not path.with_name(VOTES_FILE).exists():
        votes = np.eye(len(EXPRESSIONS), dtype=np.float32)[table["emotion"].astype(int)]
    else:
        votes = _votes(path, len(table))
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


def _read(path: Path, columns: list[str]) -> pd.DataFrame:
    """Not through the reader of tables, since this file is past its limits and may be packed."""
    try:
        table = pd.read_csv(path, dtype=str, skip_blank_lines=False)
    except Exception as error:  # each kind of archive has errors of its own
        raise UserError(
            "{file} cannot be read as FER2013 data: {cause}", file=path.name, cause=str(error)
        ) from error
    table.columns = table.columns.str.strip().str.lower()
    if missing := [column for column in columns if column not in table]:
        raise UserError(
            "{file} is not FER2013 data: it lacks the comma-separated columns {columns}.",
            file=path.name,
            columns=", ".join(missing),
        )
    return table[columns]


def _refuse_any(path: Path, wrong: pd.Series, column: str) -> None:
    if wrong.any():
        raise UserError(
            "{file}, line {line}: {column} has a value that FER2013 does not use.",
            file=path.name,
            line=wrong.idxmax() + 2,
            column=column,
        )


def _face(text: object, row: int, path: Path) -> np.ndarray:
    try:
        levels = np.fromstring(str(text), np.int32, sep=" ").reshape(FACE_PX, FACE_PX)
        return levels.astype(np.uint8, casting="same_value")
    except ValueError as error:
        raise UserError(
            "{file}, line {line}: this is not a 48 x 48 picture.", file=path.name, line=row + 2
        ) from error


def _votes(path: Path, faces: int) -> np.ndarray:
    file = path.with_name(VOTES_FILE)
    votes = _read(file, _VOTE_COLUMNS + _OTHER_VOTES).dropna(how="all")
    if len(votes) != faces:
        raise UserError(
            "{votes} and {file} differ in their number of rows.", votes=VOTES_FILE, file=path.name
        )
    for column in votes:
        _refuse_any(file, ~votes[column].str.fullmatch(r"\s*\d+\s*"), column)
    return votes.astype(np.float32).to_numpy()
