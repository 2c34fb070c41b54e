"""Finds photos and videos on disk, and opens them as files. It imports no decoder."""

import contextlib
import os
import re
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from io import BufferedReader
from pathlib import Path

from ..errors import UserError

_MEDIA_SUFFIX = re.compile(
    r"\.(jpe?g|jfif|png|webp|hei[cf]|avif|tiff?|bmp|gif"
    r"|mp4|m4v|mov|3gp|avi|mkv|webm|dav|(m2?)?ts|mpe?g|flv|wmv|asf|ogv|h?26[45]|hevc)",
    re.IGNORECASE,
)
# Hidden names, and where each system and network drives keep thumbnails and deleted files.
_NOT_THE_USERS = re.compile(
    r"\..*|@eaDir|[#@]recycle|#snapshot|\$recycle\.bin|System Volume Information|lost\+found"
    r"|__MACOSX",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Found:
    """A file as it was at one look. Two are equal if it has not changed in between."""

    path: Path
    size: int
    modified_ns: int

    @classmethod
    def at(cls, path: Path) -> "Found":
        try:
            facts = path.stat()
        except OSError as error:
            raise _cannot_open(path, error) from error
        if not stat.S_ISREG(facts.st_mode):  # opening a pipe or a device could wait for ever
            raise UserError("{file} holds no photos or videos.", file=str(path))
        return cls(path, facts.st_size, facts.st_mtime_ns)


@contextlib.contextmanager
def open_file(path: Path) -> Iterator[BufferedReader]:
    Found.at(path)
    try:
        with path.open("rb") as file:
            yield file
    except BrokenPipeError:  # whoever takes the readings has gone, which is no fault of the file
        raise
    except OSError as error:
        raise _cannot_open(path, error) from error


def walk(paths: list[Path]) -> Iterator[Found | UserError]:
    """The files named, the photos and videos under the folders named, and what cannot be opened."""
    for path in paths:
        # Unlike Path.is_dir, this does not raise where permission is lacking.
        is_folder = os.path.isdir(path)  # noqa: PTH112
        yield from _under(path, set()) if is_folder else [_examine(path)]


def entries(folder: Path) -> list[Path]:
    """In order, without what the system keeps there."""
    names = sorted(path.name for path in folder.iterdir())
    return [folder / name for name in names if not _NOT_THE_USERS.fullmatch(name)]


def _cannot_open(path: Path, error: OSError) -> UserError:
    return UserError("{file} cannot be opened: {cause}.", file=str(path), cause=error.strerror)


def _under(folder: Path, visited: set[Path]) -> Iterator[Found | UserError]:
    try:
        if (real := folder.resolve()) in visited:  # a link back up the tree
            return
        visited.add(real)
        paths = entries(folder)
    except OSError as error:
        yield _cannot_open(folder, error)
        return
    for path in paths:
        if os.path.isdir(path):  # noqa: PTH112
            yield from _under(path, visited)
        elif _MEDIA_SUFFIX.fullmatch(path.suffix):
            yield _examine(path)


def _examine(path: Path) -> Found | UserError:
    try:
        return Found.at(path)
    except UserError as error:
        return error
