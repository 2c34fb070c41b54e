"""Saves analysed uploads to a spot, once each file's start time has been shown."""

from datetime import datetime
from zoneinfo import ZoneInfo

import streamlit as st

from ..errors import UserError
from ..language import _
from ..monitor.batch import Batch, Result
from ..monitor.start_time import parse_start, start_of
from ..store.database import open_site
from ..store.recordings import save_recording
from ..store.spots import site_zone
from . import shell
from .access import require_manager
from .spot_picker import pick_spot

EXAMPLE = "2026-05-01 09:30"
MOST_ROWS_UNFOLDED = 5


def show_saving(batch: Batch) -> None:
    st.subheader(_("Save to a spot"), anchor=False)
    if not require_manager():
        return
    engine = open_site()
    zone = site_zone(engine)
    st.caption(_("Check when each file began. Times are in {zone}.", zone=shell.plain(zone.key)))
    known = [start_of(r.outcome.name, r.created, zone) for r in batch.results]
    undated = sum(r.outcome.is_photo and not k for r, k in zip(batch.results, known, strict=True))
    with st.container(width=640):
        with st.container(height=380 if len(known) > MOST_ROWS_UNFOLDED else "content"):
            typed = [_ask_start(r, k, zone) for r, k in zip(batch.results, known, strict=True)]
        for_photos = ""
        if undated > 1:
            for_photos = st.text_input(_("One time for all photos left blank"), placeholder=EXAMPLE)
        spot = pick_spot(_("Spot"), "files_spot")
        if not st.button(_("Save the visits"), type="primary", disabled=spot is None) or not spot:
            return

        # Every time is checked before anything is stored.
        recordings = [
            result.outcome.recording(result.fingerprint, _start(result, text, for_photos, zone))
            for result, text in zip(batch.results, typed, strict=True)
        ]
        with st.spinner(_("Saving…")):
            saved = [each for each in recordings if save_recording(engine, spot, each)]
        if again := [recording.name for recording in recordings if recording not in saved]:
            names = shell.plain(", ".join(again))
            st.info(
                _(
                    "{file} was stored before, and counts once. The Spots page can move it.",
                    file=names,
                )
            )
        if saved:
            count = sum(len(recording.visits) for recording in saved)
            st.success(_("Visits saved to {spot}: {count}.", spot=shell.plain(spot), count=count))
            st.page_link("pages/report.py", label=_("Open the report"), icon=":material/insights:")


def _ask_start(result: Result, known: datetime | None, zone: ZoneInfo) -> str:
    shown = f"{known.astimezone(zone):%Y-%m-%d %H:%M:%S}" if known else ""
    return st.text_input(
        shell.plain(result.outcome.name),
        shown,
        key=f"start_{result.fingerprint}_{shown}",
        placeholder=_("Not known. Type it like {example}", example=EXAMPLE),
    )


def _start(result: Result, typed: str, for_photos: str, zone: ZoneInfo) -> datetime:
    text = typed.strip() or (for_photos if result.outcome.is_photo else "")
    if not text:
        raise UserError("Nothing was saved: {file} needs a start time.", file=result.outcome.name)
    return parse_start(text, zone)
