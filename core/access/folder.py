"""The folder of secrets, which only its owner may read."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from ..errors import UserError
from ..settings import Settings


def access_folder() -> Path:
    return Settings().home.expanduser().absolute() / "access"


@contextmanager
def changing() -> Iterator[Path]:
    """The folder, for one writer at a time."""
    folder = access_folder()
    try:
        folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        folder.mkdir(exist_ok=True, mode=0o700)
        with FileLock(folder / "lock"):
            yield folder
    except OSError as error:
        raise UserError(
            "The sign-in could not be saved in the data folder: {cause}", cause=error.strerror
        ) from error


def read_secret(name: str) -> str:
    """Empty if there is none."""
    try:
        return (access_folder() / name).read_text("ascii", errors="ignore").strip()
    except OSError:
        return ""


def write_secret(folder: Path, name: str, text: str) -> None:
    draft = folder / f"{name}.new"
    draft.touch(0o600)
    draft.write_text(text, "ascii")
    draft.replace(folder / name)
