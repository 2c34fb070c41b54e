"""Walks folders for photos and videos, and tells finished files from those still being written."""

import os
import re
import stat
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..errors import UserError

_MEDIA_SUFFIX = re.compile(
    r"\.(jpe?g|jfif|png|webp|hei[cf]|avif|tiff?|bmp|gif"
    r"|mp4|m4v|mov|3gp|avi|mkv|webm|dav|(m2?)?ts|mpe?g|flv|wmv|asf|ogv|h?26[45]|hevc)",
    re.IGNORECASE,
)
# Hidden names, and where Windows, Linux and network drives keep thumbnails and deleted files.
_NOT_THE_USERS = re.compile(
    r"\..*|@eaDir|[#@]recycle|#snapshot|\$recycle\.bin|System Volume Information|lost\+found",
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
            raise cannot_open(path, error) from error
        if not stat.S_ISREG(facts.st_mode):  # opening a pipe or a device could wait for ever
            raise UserError("{file} holds no photos or videos.", file=str(path))
        return cls(path, facts.st_size, facts.st_mtime_ns)


@dataclass(frozen=True)
class Listing:
    finished: list[Found]
    unfinished: list[Found]  # changed too lately to be sure
    failures: list[UserError]


class Tree:
    """Files and folders that are looked at again and again, as a recorder fills them.

    A file is finished once it has not changed for `quiet_s`: by its own modification time, or,
    since a network drive's clock may run ahead, by what earlier looks saw.
    """

    def __init__(self, paths: list[Path], quiet_s: float) -> None:
        self._paths, self._quiet_s = paths, quiet_s
        self._before: dict[Path, tuple[Found, float]] = {}  # with when it last changed

    def look(self) -> Listing:
        """Every photo and video that is there now, in the order of their paths."""
        listing, seen = Listing([], [], []), {}
        for found in walk(self._paths):
            if isinstance(found, UserError):
                listing.failures.append(found)
                continue
            now = time.monotonic()
            age_s = max(time.time() - found.modified_ns / 1e9, 0)
            before, changed = self._before.get(found.path, (found, now - age_s))
            changed = changed if before == found else now
            seen[found.path] = found, changed
            is_quiet = now - changed >= self._quiet_s
            (listing.finished if is_quiet else listing.unfinished).append(found)
        self._before = seen
        return listing

    def settle(self) -> Listing:
        """For a single pass: files that were copied in a moment ago get time to prove finished."""
        listing = self.look()
        if not listing.unfinished:
            return listing
        latest = max(changed for _found, changed in self._before.values())
        time.sleep(max(latest + self._quiet_s - time.monotonic(), 0) + 0.05)
        return self.look()


def walk(paths: list[Path]) -> Iterator[Found | UserError]:
    """The files named, the photos and videos under the folders named, and what cannot be opened."""
    for path in paths:
        # Unlike Path.is_dir, this does not raise where permission is lacking.
        is_folder = os.path.isdir(path)  # noqa: PTH112
        yield from _under(path, set()) if is_folder else [_examine(path)]


def no_media(paths: list[Path]) -> list[UserError]:
    """A complaint for each folder with nothing to read, which is mostly the wrong folder."""
    return [
        UserError("{file} holds no photos or videos.", file=str(path))
        for path in paths
        if next(walk([path]), None) is None
    ]


def cannot_open(path: Path, error: OSError) -> UserError:
    return UserError("{file} cannot be opened: {cause}.", file=str(path), cause=error.strerror)


def _under(folder: Path, visited: set[Path]) -> Iterator[Found | UserError]:
    try:
        if (real := folder.resolve()) in visited:  # a link back up the tree
            return
        visited.add(real)
        with os.scandir(folder) as scan:
            entries = sorted(entry.name for entry in scan)
    except OSError as error:
        yield cannot_open(folder, error)
        return
    for path in (folder / name for name in entries if not _NOT_THE_USERS.fullmatch(name)):
        if os.path.isdir(path):  # noqa: PTH112
            yield from _under(path, visited)
        elif _MEDIA_SUFFIX.fullmatch(path.suffix):
            yield _examine(path)


def _examine(path: Path) -> Found | UserError:
    try:
        return Found.at(path)
    except UserError as error:
        return error
