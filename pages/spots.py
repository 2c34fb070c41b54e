"""The real site's spots, their cameras and folders, what was analysed, and the site's settings."""

import streamlit as st

from core.language import N_, _
from core.store.database import open_site
from core.store.sources import all_sources
from core.store.spots import all_spots
from core.ui import address, changes, spots_forms, spots_recordings, spots_sources, spots_status

engine = open_site()
spots = all_spots(engine)
changes.show_done()

spots_tab, sources_tab, recordings_tab, site_tab = address.tabs(
    [N_("All spots"), N_("Cameras and folders"), N_("What was analysed"), N_("Site")]
)
if spots_tab.open:
    with spots_tab:
        if not spots:
            st.info(
                _("A spot is a place with a camera, such as a gate or a viewpoint. Add your first.")
            )
        spots_forms.add(engine)
        for spot in sorted(spots, key=lambda spot: spot.archived):
            spots_forms.manage(engine, spot, spots)
if sources_tab.open:
    with sources_tab:
        sources = all_sources(engine)
        spots_status.board(engine)
        for source in sources:
            spots_sources.manage(engine, source)
        spots_sources.add(engine, is_first=not sources)
if recordings_tab.open:
    with recordings_tab:
        chosen = spots_recordings.choose(engine, spots)
        if len(chosen):
            spots_recordings.change(engine, chosen, spots)
if site_tab.open:
    with site_tab:
        spots_forms.site(engine)
        spots_forms.retention(engine)
