"""Takes many files into the store: each once, and whole or not at all."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import ParamSpec, TypeVar

from sqlalchemy import Engine

from ..errors import UserError
from ..store.lengths import save_longest
from ..store.recordings import has_recording
from ..store.spots import site_zone
from ..vision.disk import Found
from .cluster import Cluster
from .files import Outcome
from .fingerprints import fingerprint_at
from .jobs import Job, job_for
from .start_time import start_of
from .workers import Workers

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Stored:
    outcome: Outcome
    start_utc: datetime


def store_files(
    engine: Engine,
    spot: str,
    files: list[Found],
    start_utc: datetime | None,
    readers: Workers | Cluster,
    advance: Callable[[Path, float], None],
    done: Callable[[Path, Stored | UserError | None], None],
) -> None:
    """`done` hears of every file; None is one that counts already. A database's fault is raised."""
    zone = site_zone(engine)

    def turn(found: Found) -> tuple[int, bool, Path]:
        """Largest first, so that cores finish together; of copies, one with a time in its name."""
        return -found.size, start_of(str(found.path.absolute()), None, zone) is None, found.path

    def jobs() -> Iterator[Job]:
        begun = set()
        for path in (found.path for found in sorted(files, key=turn)):
            identity = _or_error(fingerprint_at, path)
            if isinstance(identity, UserError):
                done(path, identity)
            elif identity in begun:
                copies.append((path, identity))
            elif has_recording(engine, identity):
                done(path, None)
            elif isinstance(job := _or_error(job_for, path, identity, start_utc, zone), UserError):
                done(path, job)
            else:
                begun.add(identity)
                yield job

    copies: list[tuple[Path, str]] = []
    failed: dict[str, str] = {}
    for job, outcome in readers.read(jobs(), lambda job, share: advance(Path(job.name), share)):
        if isinstance(outcome, UserError):
            failed[job.fingerprint] = job.name
            done(Path(job.name), outcome)
        else:
            is_new = save_longest(engine, spot, outcome.recording(job.fingerprint, job.start_utc))
            done(Path(job.name), Stored(outcome, job.start_utc) if is_new else None)
    for path, identity in copies:
        done(path, _same_fault(path, failed[identity]) if identity in failed else None)


def _same_fault(path: Path, other: str) -> UserError:
    return UserError("{file} is the same as {other}, which was not read.", file=path, other=other)


def _or_error(function: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> T | UserError:
    try:
        return function(*arguments, **named)
    except UserError as error:
        return error
