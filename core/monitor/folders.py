"""Tells finished photos and videos from those still being written."""

import time
from dataclasses import dataclass
from pathlib import Path

from ..errors import UserError
from ..vision.disk import Found, walk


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


def no_media(paths: list[Path]) -> list[UserError]:
    """A complaint for each folder with nothing to read, which is mostly the wrong folder."""
    return [
        UserError("{file} holds no photos or videos.", file=str(path))
        for path in paths
        if next(walk([path]), None) is None
    ]
