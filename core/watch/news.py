"""What a source's process tells the one that stores it. Instants are seconds since 1970."""

from dataclasses import dataclass

from ..errors import UserError
from ..store.spells import State
from ..visits import ModelProfile, Visit


@dataclass(frozen=True)
class Watched:
    """An unbroken run of good pictures so far, and the visits that have ended since the last."""

    since_s: float
    until_s: float
    model: ModelProfile
    visits: tuple[Visit, ...]  # their offsets count from `since_s`


@dataclass(frozen=True)
class News:
    state: State
    remark: UserError | None = None
    watched: Watched | None = None
