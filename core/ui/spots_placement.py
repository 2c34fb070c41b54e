"""A source's placement check, and the zones that are drawn on its snapshot."""

import base64

import sqlalchemy as sa
import streamlit as st

from ..language import N_, _, translate
from ..store.sources import Source, set_zones
from .changes import changing, say_done
from .shell import errors_shown, web_text

_SCRIPT, _STYLE = web_text("zones.js"), web_text("zones.css")
_FAULTS = {"small": N_("too small"), "turned": N_("turned away"), "blurred": N_("not clear")}


def check(engine: sa.Engine, source: Source) -> None:
    # One snapshot for each browser, in memory, until the next.
    key = source.id, source.address
    if st.button(_("Check placement"), icon=":material/photo_camera:", key=f"check-{source.id}"):
        st.session_state.pop("placement", None)
        with errors_shown(), st.spinner(_("Looking through the camera")):
            # The models take a second to load, which the rest of the page need not wait for.
            from ..monitor.readings import Reader
            from ..watch.placement import check_placement

            st.session_state["placement"] = key, check_placement(source, Reader())
    shown, placement = st.session_state.get("placement", (None, None))
    if shown != key or placement is None:
        st.caption(
            _(
                "Takes a snapshot, which is not kept, to judge the view and to draw zones on. "
                "Zones left out now: {count}.",
                count=len(source.zones),
            )
        )
        return
    good, reason = placement.verdict(source.zones)
    {True: st.success, False: st.warning, None: st.info}[good](reason)
    st.caption(
        _("Drag over staff positions, screens and posters. Nothing inside such a zone is read.")
    )
    data = {
        "picture": f"data:image/jpeg;base64,{base64.b64encode(placement.jpeg).decode()}",
        "faces": [
            {
                "box": seen.box,
                "good": not seen.fault,
                "label": f"{seen.width_px} px {translate(_FAULTS.get(seen.fault, ''))}",
            }
            for seen in placement.shown
        ],
        "zones": source.zones,
        "alt": _("Snapshot"),
        "remove": _("Remove this zone"),
    }
    mount = st.components.v2.component("zones", css=_STYLE, js=_SCRIPT)
    if drawn := mount(key=f"zones-{source.id}", data=data, on_drawn_change=lambda: None).drawn:
        with changing():
            set_zones(engine, source.id, drawn["zones"])
            say_done(_("The zones are saved."))
