"""The real site's spots, their cameras and folders, what was analysed, and the site's settings."""

import streamlit as st

from core.language import _
from core.store.database import open_site
from core.store.sources import all_sources
from core.store.spots import all_spots
from core.ui import report_changes, spots_forms, spots_recordings, spots_sources, spots_status

engine = open_site()
spots = all_spots(engine)
report_changes.show_done()

spots_forms.add(engine)
if not spots:
    st.info(_("A spot is a place with a camera, such as a gate or a viewpoint. Add your first."))
for spot in sorted(spots, key=lambda spot: spot.archived):
    with st.expander(spots_forms.label(spot), key=f"open-{spot.id}", on_change="rerun") as opened:
        if opened.open:
            spots_forms.edit(engine, spot)
            spots_forms.merge(engine, spot, spots)

st.subheader(_("Cameras and folders"), anchor=False)
spots_status.board(engine)
for source in all_sources(engine):
    spots_sources.manage(engine, source)
spots_sources.add(engine)

st.subheader(_("What was analysed"), anchor=False)
chosen = spots_recordings.choose(engine, spots)
if len(chosen):
    spots_recordings.change(engine, chosen, spots)

st.subheader(_("Site"), anchor=False)
spots_forms.site(engine)
spots_forms.retention(engine)
