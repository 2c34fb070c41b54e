"""`vistapulse gaze`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from ..errors import UserError
from ..language import _

commands = typer.Typer()


@commands.command()
def gaze(
    calibration: Annotated[
        Path, typer.Argument(help="Table of file,x,y: frames, and the dots looked at in them.")
    ],
    frames: Annotated[list[str], typer.Argument(help="Whole webcam frames or face crops.")],
) -> None:
    """Print where each frame looks, as file,x,y: 0 to 1 from the screen's top left corner.

    A frame with no face gets empty cells.
    """
    import numpy as np
    import pandas as pd

    from ..csv_text import csv_text
    from ..gaze.estimator import MIN_DOTS, fit
    from ..gaze.eyes import EyeFinder
    from ..gaze.stills import features_in, read_dots
    from .progress import counted

    paths, dots = read_dots(calibration)
    finder = EyeFinder()

    def read(files: list[Path]) -> Iterator[tuple[int, np.ndarray]]:
        for row, path in enumerate(counted(files, _("Reading eyes"))):
            if (features := features_in(path, finder)) is None:
                print(_("No face was found in {file}.", file=path), file=sys.stderr)
            else:
                yield row, features

    known = dict(read(paths))
    dots = dots[list(known)]
    if len(np.unique(dots, axis=0)) < MIN_DOTS:
        raise UserError(
            "{file} needs frames with a face for at least {dots} different dots; 20 are advised.",
            file=calibration.name,
            dots=MIN_DOTS,
        )
    estimator = fit(np.array(list(known.values())), dots)
    places = np.full((len(frames), 2), np.nan)
    for row, features in read(list(map(Path, frames))):
        places[row] = estimator(features).clip(0, 1).round(4)
    table = pd.DataFrame({"file": frames, "x": places[:, 0], "y": places[:, 1]})
    print(csv_text(table), end="")
