"""The list of what was analysed, from which recordings are moved or removed."""

from datetime import datetime, timedelta

import pandas as pd
import sqlalchemy as sa
import streamlit as st

from ..language import N_, _, translate
from ..store.recordings import list_recordings, move_recordings, remove_recordings
from ..store.spots import Spot, site_zone
from .changes import ANY_DAY, changing, confirmed
from .shell import NAME_PX

# The filters reach the rest.
MOST_LISTED = 1000
_KINDS = {
    "photo": N_("Photo"),
    "video": N_("Video"),
    "webcam": N_("Webcam"),
    "camera": N_("Camera"),
    "import": N_("Imported table"),
}


def choose(engine: sa.Engine, spots: list[Spot]) -> pd.DataFrame:
    """The rows that are ticked."""
    ids = {spot.name: spot.id for spot in spots}
    with st.container(horizontal=True):
        spot = st.selectbox(_("Spot"), ids, None, placeholder=_("All spots"), width=NAME_PX)
        name = st.text_input(_("File name contains"), width=300)
    table = list_recordings(engine, ids.get(spot or ""), name, MOST_LISTED)
    if table.empty:
        st.caption(_("Nothing here yet. What you save or import will be listed."))
        return table
    table["start"] = table["start"].dt.tz_localize(None)
    listed = table.assign(
        kind=table["kind"].map(_KINDS).map(translate),
        start=table["start"].dt.strftime("%Y-%m-%d %H:%M:%S"),
        seconds=table["seconds"].map(_length),
    )
    headings = {"id": None, "name": _("File"), "kind": _("Kind"), "spot": _("Spot")}
    headings |= {"start": _("Began"), "seconds": _("Length")}
    visits = st.column_config.NumberColumn(_("Visits"), format="%,d")
    # Ticks are positions, so they must not outlive the list that they were made in.
    key = f"recordings-{hash(tuple(zip(table['id'], table['spot'], table['start'], strict=True)))}"
    ticked = st.dataframe(
        listed,
        hide_index=True,
        column_config=headings | {"visits": visits},
        on_select="rerun",
        key=key,
    )
    if len(table) == MOST_LISTED:
        st.caption(_("These are the last {count:,}. Filter to find others.", count=MOST_LISTED))
    if not ticked.selection.rows:
        st.caption(_("Tick recordings to move them to another spot or time, or to remove them."))
    return table.iloc[ticked.selection.rows]


def change(engine: sa.Engine, chosen: pd.DataFrame, spots: list[Spot]) -> None:
    ids, earliest = chosen["id"].tolist(), chosen["start"].min().to_pydatetime()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = [spot.name for spot in spots]
        spot = st.selectbox(_("Move to spot"), names, None, placeholder=_("The same spot"))
        day = st.date_input(
            _("Began on"),
            earliest.date(),
            help=_("Of the earliest one ticked. The others move by as much."),
            **ANY_DAY,
        )
        shown = earliest.time().replace(microsecond=0)
        clock = st.time_input(_("Began at"), shown, step=timedelta(seconds=1))
        start = datetime.combine(day, clock, site_zone(engine))
        retimed = (day, clock) != (earliest.date(), shown)
        if st.button(_("Move"), type="primary", disabled=not (spot or retimed)):
            with changing():
                move_recordings(engine, ids, spot, start if retimed else None)
        question = _(
            "Remove for good (recordings: {count:,}, visits: {visits:,})",
            count=len(ids),
            visits=chosen["visits"].sum(),
        )
        if confirmed(_("Remove"), question, "recordings"):
            with changing():
                remove_recordings(engine, ids)


def _length(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60:,}:{minutes % 60:02}:{rest:02}"
