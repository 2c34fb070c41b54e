"""The spots page's forms for the site and for one spot."""

from dataclasses import replace
from zoneinfo import available_timezones

import sqlalchemy as sa
import streamlit as st

from ..labels import EXPRESSIONS
from ..language import _, translate
from ..store import spots
from ..store.retention import (
    LONGEST_DAYS,
    SHORTEST_DAYS,
    retention_days,
    set_retention,
    visits_older_than,
)
from ..store.spots import LONGEST_NAME, Spot
from .changes import changing, confirmed, say_done
from .shell import NAME_PX, plain


def add(engine: sa.Engine) -> None:
    with st.form("add", clear_on_submit=True, border=False):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        name = row.text_input(_("New spot"), max_chars=LONGEST_NAME, width=300)
        if row.form_submit_button(_("Add spot"), type="primary"):
            with changing():
                spots.add_spot(engine, name)


def manage(engine: sa.Engine, spot: Spot, every: list[Spot]) -> None:
    with st.expander(_label(spot), key=f"open-{spot.id}", on_change="rerun") as opened:
        if opened.open:
            _edit(engine, spot)
            _merge(engine, spot, every)


def _label(spot: Spot) -> str:
    """Its name, with whatever is unusual about it."""
    badges = [_("Archived")] * spot.archived
    badges += [_("Own grouping")] * (spot.grouping != spots.DEFAULT_GROUPING)
    return " ".join([plain(spot.name), *(f":gray-badge[{badge}]" for badge in badges)])


def _edit(engine: sa.Engine, spot: Spot) -> None:
    with st.form(f"spot-{spot}", border=False):
        name = st.text_input(_("Name"), spot.name, max_chars=LONGEST_NAME, width=NAME_PX)
        st.caption(
            _("How each expression counts here. Fear on a glass bridge is what people came for.")
        )
        sides = {1: _("positive"), 0: _("neither"), -1: _("negative")}
        with st.container(horizontal=True, gap="medium"):
            grouping = tuple(
                st.radio(translate(expression), sides, 1 - side, sides.__getitem__)
                for expression, side in zip(EXPRESSIONS, spot.grouping, strict=True)
            )
        archived = st.checkbox(
            _("Archived: keep its visits, but leave it out of reports and lists"), spot.archived
        )
        if st.form_submit_button(_("Save spot"), type="primary"):
            with changing():
                changed = replace(spot, name=name, grouping=grouping, archived=archived)
                spots.change_spot(engine, changed)
                say_done(_("{name} is saved.", name=name))


def _merge(engine: sa.Engine, spot: Spot, every: list[Spot]) -> None:
    others = {other.name: other.id for other in every if other != spot}
    if not others:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        into = st.selectbox(
            _("Merge into"),
            others,
            None,
            key=f"into-{spot.id}",
            placeholder=_("Another spot"),
            width=NAME_PX,
        )
        if into is None:
            return
        question = _("Move everything of {spot} to {into}, for good", spot=spot.name, into=into)
        if confirmed(_("Merge"), plain(question), f"merge-{spot.id}"):
            with changing():
                spots.merge_spots(engine, spot.id, others[into])


def site(engine: sa.Engine) -> None:
    current = spots.site_zone(engine).key
    zones = sorted({current, *available_timezones()} - {"localtime", "Factory"})
    with st.form("site", border=False):
        with st.container(horizontal=True):
            name = st.text_input(_("Site name"), spots.site_name(engine), max_chars=LONGEST_NAME)
            zone = st.selectbox(
                _("Time zone"),
                zones,
                zones.index(current),
                help=_(
                    "Days and hours are counted in this zone. Until saved, it is the computer's."
                ),
            )
        if st.form_submit_button(_("Save site"), type="primary"):
            with changing(_("Counting days in this time zone")):
                spots.change_site(engine, name, zone)
                say_done(_("{name} is saved.", name=name or zone))


def retention(engine: sa.Engine) -> None:
    current = retention_days(engine)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        days = st.number_input(
            _("Days to keep visits"),
            SHORTEST_DAYS,
            LONGEST_DAYS,
            None,
            placeholder=_("Now {days:,}", days=current) if current else _("Now no limit"),
            help=_("Older visits are deleted, and their days leave the report."),
            key=f"retention-{current}",
            width=300,
        )
        if days is not None and days != current:
            question = _(
                "Delete visits after {days:,} days, for good (now: {count:,})",
                days=days,
                count=visits_older_than(engine, days),
            )
            if confirmed(_("Save period"), question, "retention"):
                with changing():
                    set_retention(engine, days)
        elif current and st.button(_("Keep visits for good")):
            with changing():
                set_retention(engine, None)
