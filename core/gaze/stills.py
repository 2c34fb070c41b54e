"""Calibrates on pictures listed in a table, and reads the gaze in others."""

from pathlib import Path

import numpy as np

from ..errors import UserError
from ..tables import read_table_file
from ..vision.disk import open_file
from ..vision.media import read_still
from .eyes import EyeFinder
from .features import describe


def read_dots(path: Path) -> tuple[list[Path], np.ndarray]:
    """Each row's picture, and its dot."""
    table = read_table_file(path, ["file", "x", "y"])
    dots = np.column_stack([table.numbers("x"), table.numbers("y")])
    names = table.cells["file"]
    wrong = ~((dots >= 0) & (dots <= 1)).all(axis=1) | (names == "").to_numpy()
    if wrong.any():
        raise UserError(
            "{file}, line {line}: each row needs a file, and an x and a y from 0 to 1, measured "
            "from the screen's top left corner.",
            file=path.name,
            line=names.index[wrong.argmax()],
        )
    return [path.parent / name.replace("\\", "/") for name in names], dots


def features_in(path: Path, finder: EyeFinder) -> np.ndarray | None:
    """None for a picture with no face."""
    with open_file(path) as file:
        picture = read_still(file, str(path))
    eyes = finder.find(picture)
    return describe(picture, eyes) if eyes else None
