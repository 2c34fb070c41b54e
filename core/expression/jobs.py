"""What the model lab and the model commands run in a training worker.

Reading the data is part of each job, so that it never holds up the server. TensorFlow is imported
once the data is known to be sound.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..errors import UserError
from ..training import Progress
from ..vision.models import fetch_face_models
from .data import DataSet
from .evaluation import Evaluation, evaluate
from .facts import write_json
from .fer import find_fer, load_fer
from .picture_folders import load_folders
from .study import DESIGNS, STUDY_FILE, Study, conclude, model_folder

JOBS = __name__


def train_reader(
    progress: Progress, source: Path, folder: Path, epochs: int, imagenet: bool, bfloat16: bool
) -> None:
    with _training(source, folder, as_published=False) as data:
        from .training import train

        train(progress, data, epochs, folder, imagenet, bfloat16)


def train_one_of_five(
    progress: Progress, source: Path, folder: Path, epochs: int, number: int
) -> None:
    with _training(source, folder, as_published=True) as data:
        from .study_training import train

        train(progress, data, number, epochs, folder)


def run_study(progress: Progress, source: Path, folder: Path, epochs: int) -> Study:
    with _training(source, folder, as_published=True) as data:
        from .study_training import train

        for number in DESIGNS:
            train(progress, data, number, epochs, model_folder(folder, number))
        study = conclude(data, folder)
        write_json(folder / STUDY_FILE, study)
        return study


def score_model(progress: Progress, source: Path, folder: Path) -> Evaluation:
    """Reports an empty epoch after each condition."""

    def on_condition() -> None:
        progress.check()
        progress.end_epoch({})

    return evaluate(folder, load_data(source), on_condition)


def load_data(source: Path, as_published: bool = False) -> DataSet:
    """FER2013's file or its folder, or one folder of pictures for each expression."""
    if not source.exists():
        raise UserError("There is no file or folder {path}.", path=str(source))
    with _naming_file_faults():
        return load_fer(source, as_published) if find_fer(source) else load_folders(source)


@contextmanager
def _training(source: Path, folder: Path, as_published: bool) -> Iterator[DataSet]:
    data = load_data(source, as_published)
    data.check_trainable()
    fetch_face_models()  # the export needs them: better to fail now than after the training
    with _naming_file_faults():
        folder.mkdir(parents=True, exist_ok=True)
        try:
            # A run that was just stopped may still be finishing its batch or its export.
            with FileLock(folder / "training.lock", timeout=60):
                yield data
        except Timeout as error:
            raise UserError("Another run is training into {folder}.", folder=str(folder)) from error


@contextmanager
def _naming_file_faults() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError("A file cannot be read or written: {cause}", cause=str(error)) from error
