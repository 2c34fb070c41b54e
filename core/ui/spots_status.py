"""How each camera and folder is doing, now and lately."""

import shutil
from datetime import datetime
from zoneinfo import ZoneInfo

import sqlalchemy as sa
import streamlit as st

from ..language import _, translate
from ..settings import Settings
from ..store.source_files import count_files
from ..store.sources import Source, all_sources
from ..store.spells import latest_spells
from ..store.spots import site_zone
from ..watch.status import STATES, Status, status_of
from . import shell
from .access import is_manager
from .shell import plain

REFRESH_S = 3
FULL_BYTES = 20_000_000
MOST_SPELLS = 200
_COLOURS = {"live": "green", "overloaded": "orange", "dark": "orange", "frozen": "orange"}
_COLOURS |= dict.fromkeys(["offline", "unstored", "unwatched"], "red")


def board(engine: sa.Engine) -> None:
    with st.container(key="board"):
        shell.live(lambda: _board(engine), REFRESH_S)


def _board(engine: sa.Engine) -> None:
    if not is_manager():  # any more, since a fragment goes on without its page
        st.rerun()
    # A full disk cannot be told so through the database.
    if shutil.disk_usage(home := Settings().home.expanduser()).free < FULL_BYTES:
        full = _(
            "The disk that holds {folder} is full. Recording resumes when there is room.",
            folder=home,
        )
        st.error(plain(full), icon=":material/error:")
    with shell.errors_shown():
        zone, sources = site_zone(engine), all_sources(engine)
        statuses = [status_of(engine, source) for source in sources]
        rows = [_row(engine, *pair, zone) for pair in zip(sources, statuses, strict=True)]
        if rows:
            st.table(rows, border="horizontal", hide_index=True)
        if any(status.state == "unwatched" for status in statuses):
            st.info(_("Cameras and folders are read while `vistapulse watch` is running."))


def history(engine: sa.Engine, source: Source) -> None:
    zone = site_zone(engine)
    rows = [
        {
            _("Began"): _local(spell.start_ms, zone),
            _("Ended"): _local(spell.until_ms, zone),
            _("State"): translate(STATES[spell.state]),
            _("Details"): str(spell.remark or ""),
        }
        for spell in latest_spells(engine, source.id, MOST_SPELLS)
    ]
    if rows:
        st.dataframe(rows, hide_index=True)
    st.caption(_("Each change of state is listed here for 30 days."))


def _row(engine: sa.Engine, source: Source, status: Status, zone: ZoneInfo) -> dict[str, str]:
    details = [str(status.remark)] if status.remark else []
    if source.address.kind == "folder":
        counts = count_files(engine, source.id)
        details.append(
            _(
                "Files read: {done:,}. Need a time: {waiting:,}. Cannot be read: {failed:,}.",
                done=counts.get("done", 0),
                waiting=counts.get("needs_time", 0),
                failed=counts.get("failed", 0),
            )
        )
    colour = _COLOURS.get(status.state, "gray")
    return {
        _("Name"): plain(source.name),
        _("State"): f":{colour}-badge[{translate(STATES[status.state])}]",
        _("Spot"): plain(source.spot),
        _("Since"): plain(_local(status.since_ms, zone)) if status.since_ms else "",
        _("Details"): " ".join(map(plain, details)),
    }


def _local(instant_ms: int, zone: ZoneInfo) -> str:
    return f"{datetime.fromtimestamp(instant_ms / 1000, zone):%Y-%m-%d %H:%M:%S}"
