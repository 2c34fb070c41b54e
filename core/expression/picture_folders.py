"""Labelled faces kept as one folder of pictures for each expression."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from ..errors import UserError
from ..labels import EXPRESSIONS
from ..language import speaking, translate
from ..settings import SHIPPED
from ..vision.disk import entries, open_file, walk
from ..vision.finder import FaceFinder
from ..vision.media import read_still
from .crop import FACE_PX, crop_faces, whole_face
from .data import DataSet, LabelledFaces
from .facts import read_facts

CUT_OUT_PX = 128  # a smaller picture is taken for a face without looking
CUT_OUT_SHARE = 0.6  # as is one whose face is at least this share of its longer side
_OTHER_NAMES = {
    "angry": ["anger", "愤怒"],
    "disgust": ["disgusted"],
    "fear": ["fearful", "afraid", "恐惧", "害怕"],
    "happy": ["happiness", "高兴", "开心", "快乐"],
    "sad": ["sadness", "悲伤", "伤心", "难过"],
    "surprise": ["surprised"],
    "neutral": ["中性", "平静"],
}
_PARTS = {"train": 0, "training": 0, "val": 1, "valid": 1, "validation": 1, "test": 2}


def load_folders(folder: Path) -> DataSet:
    """Read `folder/happy/…`, or `folder/train/happy/…` with `val` and `test` beside it.

    A part that has no folder gets every tenth training face of each expression.
    """
    split = [inner for inner in _folders(folder) if inner.name.lower() in _PARTS]
    if split and (stray := [p for p in _folders(folder) if p not in split]):
        raise UserError(
            "{folder} lies beside {part}. Put every expression's folder inside train, val or test.",
            folder=str(stray[0]),
            part=split[0].name,
        )
    pictures: list[list[tuple[Path, int]]] = [[], [], []]
    for inner in split or [folder]:
        pictures[_PARTS[inner.name.lower()] if split else 0] += _labelled_pictures(inner)
    finder = FaceFinder()
    (training, validation, test), left_out = zip(*(_read(p, finder) for p in pictures), strict=True)
    training = training.without((validation + test).marks)
    ranks = np.zeros(len(training), int)
    for label in range(len(EXPRESSIONS)):
        ranks[training.labels == label] = np.arange((training.labels == label).sum()) % 10
    to_validate, to_test = (ranks == 1) & (not validation), (ranks == 2) & (not test)
    return DataSet(
        folder.name,
        training[~to_validate & ~to_test],
        validation + training[to_validate],
        test + training[to_test],
        has_own_test=bool(test),
        left_out=tuple(str(path.relative_to(folder)) for paths in left_out for path in paths),
    )


def _labelled_pictures(folder: Path) -> list[tuple[Path, int]]:
    with speaking("zh"):
        labels = {
            name: label
            for label, expression in enumerate(EXPRESSIONS)
            for name in (expression, translate(expression), *_OTHER_NAMES[expression])
        }
    pictures = []
    for inner in _folders(folder):
        if (name := inner.name.strip().lower()) not in labels:
            raise UserError(
                "The folder {folder} is not named for an expression. The names are: {names}.",
                folder=str(inner),
                names=", ".join(EXPRESSIONS),
            )
        for found in walk([inner]):
            if isinstance(found, UserError):
                raise found
            pictures.append((found.path, labels[name]))
    if not pictures:
        raise UserError(
            "{folder} holds neither fer2013.csv nor a folder of pictures for each expression.",
            folder=str(folder),
        )
    return pictures


def _read(pictures: list[tuple[Path, int]], finder: FaceFinder) -> tuple[LabelledFaces, list[Path]]:
    """One of each face, and the pictures left out for having no face or two labels."""
    copies: defaultdict[bytes, list[tuple[Path, int]]] = defaultdict(list)
    for path, label in pictures:
        copies[_read_face(path, finder)].append((path, label))
    labels = {face: {label for _path, label in same} for face, same in copies.items()}
    kept = {face: min(given) for face, given in labels.items() if face and len(given) == 1}
    faces = LabelledFaces(
        np.frombuffer(b"".join(kept), np.uint8).reshape(-1, FACE_PX, FACE_PX),
        np.eye(len(EXPRESSIONS), dtype=np.float32)[list(kept.values())],
    )
    left_out = [path for face, same in copies.items() if face not in kept for path, _label in same]
    return faces[faces.marks.argsort()], left_out  # an order that ignores the files' names


def _folders(folder: Path) -> list[Path]:
    return [path for path in entries(folder) if path.is_dir()]


def _read_face(path: Path, finder: FaceFinder) -> bytes:
    """The pixels of a cut-out face, or of a photo's largest face; none if it has no face."""
    with open_file(path) as file:
        picture = read_still(file, str(path))
    longer = max(picture.shape[:2])
    if longer > CUT_OUT_PX:
        if not (faces := finder.in_photo(picture)):
            return b""
        largest = faces[[int(faces.sizes.argmax())]]
        if largest.sizes[0] < CUT_OUT_SHARE * longer:
            return crop_faces(picture, largest, read_facts(SHIPPED).framing).tobytes()
    return whole_face(picture).tobytes()
