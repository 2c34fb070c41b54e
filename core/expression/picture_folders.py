"""Labelled faces kept as one folder of pictures for each expression."""

from pathlib import Path

import numpy as np

from ..errors import UserError
from ..labels import EXPRESSIONS
from ..language import speaking, translate
from ..vision.finder import FaceFinder
from ..vision.media import Photo, open_media
from .crop import FACE_PX, crop_faces, whole_face
from .data import DataSet, LabelledFaces
from .facts import SHIPPED, read_facts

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
_CLUTTER = {"thumbs.db", "desktop.ini", "__macosx"}


def load_folders(folder: Path) -> DataSet:
    """Read `folder/happy/…`, or `folder/train/happy/…` with `val` and `test` beside it.

    A part that has no folder gets every tenth training face of each expression.
    """
    parts, finder = [LabelledFaces()] * 3, FaceFinder()
    split = [inner for inner in _entries(folder) if inner.name.lower() in _PARTS and inner.is_dir()]
    for inner in split or [folder]:
        parts[_PARTS[inner.name.lower()] if split else 0] += _read_classes(inner, finder)
    training, validation, test = parts
    training = training.without((validation + test).marks)
    # In the order of their marks, copies fall together and the split ignores file names.
    training = training[np.unique(training.marks, return_index=True)[1]]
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
    )


def _read_classes(folder: Path, finder: FaceFinder) -> LabelledFaces:
    with speaking("zh"):
        labels = {
            name: label
            for label, expression in enumerate(EXPRESSIONS)
            for name in (expression, translate(expression), *_OTHER_NAMES[expression])
        }
    pictures = []
    for inner in filter(Path.is_dir, _entries(folder)):
        if (name := inner.name.strip().lower()) not in labels:
            raise UserError(
                "The folder {folder} is not named for an expression. The names are: {names}.",
                folder=str(inner),
                names=", ".join(EXPRESSIONS),
            )
        pictures += [(path, labels[name]) for path in _files(inner)]
    if not pictures:
        raise UserError(
            "{folder} holds neither fer2013.csv nor a folder of pictures for each expression.",
            folder=str(folder),
        )
    pixels = np.array([_read_face(path, finder) for path, _label in pictures])
    shares = np.eye(len(EXPRESSIONS), dtype=np.float32)[[label for _path, label in pictures]]
    return LabelledFaces(pixels.reshape(-1, FACE_PX, FACE_PX), shares)


def _entries(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.iterdir()
        if not path.name.startswith(".") and path.name.lower() not in _CLUTTER
    )


def _files(folder: Path) -> list[Path]:
    return [
        file for path in _entries(folder) for file in (_files(path) if path.is_dir() else [path])
    ]


def _read_face(path: Path, finder: FaceFinder) -> np.ndarray:
    """The picture itself if it is a cut-out face, or else its largest face."""
    with path.open("rb") as file, open_media(file, str(path)) as media:
        if not isinstance(media, Photo):
            raise UserError("{file} is a video, not a picture of a face.", file=str(path))
        picture = next(media.frames()).picture
    longer = max(picture.shape[:2])
    if longer > CUT_OUT_PX and (faces := finder.in_photo(picture)):
        largest = faces[[int(faces.sizes.argmax())]]
        if largest.sizes[0] < CUT_OUT_SHARE * longer:
            return crop_faces(picture, largest, read_facts(SHIPPED).framing)[0]
    return whole_face(picture)
