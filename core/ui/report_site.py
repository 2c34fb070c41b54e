"""Which site, days and spots the report page shows. The choices live in the page's address."""

from dataclasses import dataclass
from datetime import date

import sqlalchemy as sa
import streamlit as st

from ..language import _, language, speaking
from ..satisfaction.demo import demo_site
from ..satisfaction.report import Report, build_report, period
from ..store.database import open_site, scratch_site, site_exists
from ..store.overview import Overview, overview
from . import shell
from .access import is_manager, require_manager
from .address import link, linked
from .changes import ANY_DAY

_CHOICES = ("from", "to", "spot", "focus")


@dataclass(frozen=True)
class Shown:
    engine: sa.Engine
    site: Overview
    simulated: bool
    real_is_empty: bool


def choose_site() -> Shown:
    """The demo while the real site is empty, and otherwise whichever the switch says."""
    manager = is_manager()
    real = overview(open_site()) if manager and site_exists() else None
    empty = not (real and real.extent)
    usual = "demo" if empty else "real"
    names = {"real": _("Your site"), "demo": _("Demo site")}
    first = linked("site", list(names)) or usual
    choice = shell.choice(
        st.segmented_control,
        _("Site"),
        names,
        f"site-{usual}",
        first,
        required=True,
        on_change=_forget_choices,
    )
    link("site", choice if choice != usual else None)
    if choice == "real":
        if not require_manager():
            st.stop()
        return Shown(open_site(), real or overview(open_site()), False, empty)
    # Each browser has its own copy, so that anyone may try logging a fix.
    key = f"demo-{language()}"
    if key not in st.session_state:
        with st.spinner(_("Working out the report…")):
            st.session_state[key] = scratch_site(like=_demo(date.today(), language()))
    return Shown(st.session_state[key], overview(st.session_state[key]), True, empty and manager)


def choose_report(shown: Shown) -> Report:
    usual = period(shown.site, None, None)
    # The keys change with the data, so that the defaults follow new visits.
    picked = st.date_input(
        _("Dates"),
        _linked_days(usual),
        key=f"days-{shown.simulated}-{usual}",
        width=250,
        **ANY_DAY,
    )
    first, last = (picked[0], picked[-1]) if picked else usual
    for name, day in (("from", first), ("to", last)):
        link(name, day.isoformat() if (first, last) != usual else None)
    names = [spot.name for spot in shown.site.spots]
    spots = st.multiselect(
        _("Spots"),
        names,
        [name for name in names if name in st.query_params.get_all("spot")],
        key=f"spots-{names}",
        placeholder=_("All spots"),
        select_all=False,
        width=300,
    )
    link("spot", spots)
    with st.spinner(_("Working out the report…")):
        if shown.simulated:
            return build_report(shown.engine, first, last, spots, simulated=True)
        return _report(str(shown.engine.url), shown.site.changes, first, last, spots)


def _linked_days(usual: tuple[date, date]) -> tuple[date, date]:
    try:
        first, last = sorted(date.fromisoformat(st.query_params[name]) for name in ("from", "to"))
    except (KeyError, ValueError):
        return usual
    return (first, last) if ANY_DAY["min_value"] <= first <= last <= ANY_DAY["max_value"] else usual


def _forget_choices() -> None:
    for name in _CHOICES:
        st.query_params.pop(name, None)


@st.cache_resource(max_entries=2, show_spinner=False)
def _demo(today: date, code: str) -> sa.Engine:
    with speaking(code):
        return demo_site(today)


@st.cache_resource(max_entries=3, show_spinner=False)
def _report(database: str, changes: int, first: date, last: date, spots: list[str]) -> Report:
    return build_report(open_site(), first, last, spots)
