"""What state each source is in now, for the dashboard."""

import time
from dataclasses import dataclass

import sqlalchemy as sa

from ..errors import UserError
from ..language import N_
from ..store.sources import Source
from ..store.spells import is_held, latest_spells

# `watch` writes every ten seconds, and may have to wait its turn.
STALE_MS = 30_000
STATES = {
    "starting": N_("Connecting"),
    "live": N_("Live"),
    "overloaded": N_("Live, overloaded"),
    "offline": N_("Offline"),
    "frozen": N_("Frozen"),
    "dark": N_("Dark"),
    "closed": N_("Outside opening hours"),
    "unstored": N_("Not recording"),
    "paused": N_("Paused"),
    "unwatched": N_("Not being read"),
}


@dataclass(frozen=True)
class Status:
    state: str  # a key of `STATES`
    since_ms: int | None = None
    remark: UserError | None = None


def status_of(engine: sa.Engine, source: Source) -> Status:
    if not source.wanted:
        return Status(
            "paused", None, UserError("Its spot is archived.") if source.archived else None
        )
    if not (spells := latest_spells(engine, source.id, 1)):
        return Status("unwatched")
    if time.time() * 1000 - spells[0].until_ms > STALE_MS or not is_held(engine, source.id):
        return Status("unwatched", spells[0].until_ms)
    return Status(spells[0].state, spells[0].start_ms, spells[0].remark)
