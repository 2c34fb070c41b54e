"""The spots page's forms for cameras and watched folders."""

from datetime import time

import sqlalchemy as sa
import streamlit as st
from babel.dates import get_day_names

from ..errors import UserError
from ..language import N_, _, language, translate
from ..monitor.start_time import parse_start
from ..store import sources
from ..store.addresses import Address, Kind, parse_address
from ..store.hours import Hours
from ..store.source_files import files_of, give_time
from ..store.sources import Source
from ..store.spots import LONGEST_NAME, site_zone, spot_names
from . import spots_placement, spots_status
from .changes import changing, confirmed, say_done
from .shell import NAME_PX, choice, plain

MOST_FILES = 500
_KINDS: dict[Kind, str] = {
    "network": N_("Network camera"),
    "usb": N_("USB camera"),
    "folder": N_("Watched folder"),
}


def add(engine: sa.Engine, is_first: bool) -> None:
    # A new key closes and empties the form, so that no password lingers in it.
    turn = st.session_state.get("sources-saved", 0)
    with st.expander(
        _("Add a camera or folder"), is_first, icon=":material/add:", key=f"add-source-{turn}"
    ):
        kinds = {kind: translate(name) for kind, name in _KINDS.items()}
        kind = choice(st.pills, _("Kind"), kinds, "source-kind", next(iter(kinds)), required=True)
        with st.form(f"new-{kind}-{turn}", border=False):
            fields = _Fields(engine, kind, None)
            row = st.container(horizontal=True)
            running = row.form_submit_button(_("Add"), type="primary")
            why = _("To draw zones before anything is read. Resume it under Settings.")
            paused = row.form_submit_button(_("Add paused"), help=why)
            if running or paused:
                with changing():
                    source_id = sources.add_source(engine, *fields.values(), paused)
                    st.session_state[f"source-{source_id}"] = True
                    _saved(fields.name)


def manage(engine: sa.Engine, source: Source) -> None:
    icon = ":material/folder:" if source.address.kind == "folder" else ":material/videocam:"
    key = f"source-{source.id}"
    with st.expander(plain(source.name), icon=icon, key=key, on_change="rerun") as opened:
        if not opened.open:
            return
        if source.address.kind == "folder":
            _files(engine, source)
        placement, settings, history = st.tabs([_("Placement"), _("Settings"), _("History")])
        with settings:
            _edit(engine, source)
        with history:
            spots_status.history(engine, source)
        with placement:
            spots_placement.check(engine, source)


def _edit(engine: sa.Engine, source: Source) -> None:
    with st.form(f"edit-{source.id}-{st.session_state.get('sources-saved')}", border=False):
        fields = _Fields(engine, source.address.kind, source)
        if st.form_submit_button(_("Save settings"), type="primary"):
            with changing():
                sources.change_source(engine, source.id, *fields.values())
                _saved(fields.name)
    with st.container(horizontal=True):
        label = _("Resume reading") if source.paused else _("Pause reading")
        if st.button(label, key=f"pause-{source.id}"):
            with changing():
                sources.pause_source(engine, source.id, not source.paused)
        question = _("Remove {name}, and keep its visits", name=source.name)
        if confirmed(_("Remove"), plain(question), f"source-{source.id}"):
            with changing():
                sources.remove_source(engine, source.id)


class _Fields:
    """Draws a source's settings, which `values` then checks."""

    def __init__(self, engine: sa.Engine, kind: Kind, source: Source | None) -> None:
        self._kind, self._before = kind, source.address if source else None
        spots = list(dict.fromkeys(spot_names(engine) + ([source.spot] if source else [])))
        with st.container(horizontal=True):
            self.name = st.text_input(_("Name"), source.name if source else "", LONGEST_NAME)
            self._spot = st.selectbox(
                _("Spot"),
                spots,
                spots.index(source.spot) if source else None,
                placeholder=_("Choose a spot, or type a new name"),
                accept_new_options=True,
                width=NAME_PX,
            )
        self._typed = self._address()
        hours = source.hours if source else Hours()
        days = get_day_names("abbreviated", locale=language())
        with st.container(horizontal=True):
            same = _("The same time twice means all day.")
            self._opens = st.time_input(_("Opens"), hours.opens, help=same, width=130)
            self._closes = st.time_input(_("Closes"), hours.closes, width=130)
            self._weekdays = st.pills(
                _("Weekdays"),
                range(7),
                selection_mode="multi",
                default=hours.weekdays,
                format_func=days.__getitem__,
                wrap=True,
            )

    def values(self) -> tuple[str, str, Address, Hours]:
        if self._spot is None:
            raise UserError("Choose the spot that it looks at.")
        address = parse_address(self._kind, *self._typed, before=self._before)
        hours = Hours(self._opens or time(), self._closes or time(), tuple(self._weekdays))
        return self.name or "", self._spot, address, hours

    def _address(self) -> tuple[str, str, str]:
        before = self._before
        shown = str(before) if before else ""
        if self._kind == "usb":
            first = _("0 is the first camera of the computer that runs `vistapulse watch`.")
            return st.text_input(_("Camera number"), shown or "0", help=first, width=300), "", ""
        if self._kind == "folder":
            whose = _("As the computer that runs `vistapulse watch` sees it. Subfolders count too.")
            return (
                st.text_input(_("Folder"), shown, help=whose, placeholder="/srv/recorder"),
                "",
                "",
            )
        place = st.text_input(
            _("Address"),
            shown,
            placeholder="rtsp://192.0.2.64:554/Streaming/Channels/101",
            autocomplete="off",
        )
        with st.container(horizontal=True):
            login = st.text_input(
                _("User name"), before.login if before else "", autocomplete="off"
            )
            password = st.text_input(
                _("Camera's password"),
                type="password",
                placeholder=_("Unchanged") if before and before.password else None,
            )
        return place, login, password


def _files(engine: sa.Engine, source: Source) -> None:
    if waiting := [file.path for file in files_of(engine, source.id, ["needs_time"], MOST_FILES)]:
        with st.form(f"times-{source.id}-{hash(tuple(waiting))}"):
            st.markdown(_("**Needs a time.** These files do not say when they were taken."))
            with st.container(horizontal=True, vertical_alignment="bottom"):
                path = st.selectbox(_("File"), waiting)
                typed = st.text_input(_("Began at"), placeholder="2026-05-01 09:30", width=220)
                if st.form_submit_button(_("Read this file"), type="primary"):
                    with changing():
                        give_time(engine, source.id, path, parse_start(typed, site_zone(engine)))
                        say_done(_("{file} will be read shortly.", file=path))
    if failed := files_of(engine, source.id, ["failed"], MOST_FILES):
        rows = [{_("Cannot be read"): str(file.remark)} for file in failed]
        st.dataframe(rows, hide_index=True)
    if damaged := [file for file in files_of(engine, source.id, ["done"]) if file.remark]:
        rows = [{_("File"): file.path, _("Details"): str(file.remark)} for file in damaged]
        st.dataframe(rows, hide_index=True)


def _saved(name: str | None) -> None:
    st.session_state["sources-saved"] = st.session_state.get("sources-saved", 0) + 1
    say_done(_("{name} is saved.", name=name))
