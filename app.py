"""Navigation and routes. Start with `streamlit run app.py`."""

import importlib
import threading

import streamlit as st

from core.language import _
from core.ui import gaze_routes, shell

# The home page's libraries load while the browser is still loading Streamlit's own script.
warm_up = threading.Thread(
    target=importlib.import_module, args=["core.ui.report_charts"], daemon=True
)
warm_up.start()


def main() -> None:
    warm_up.join()
    shell.choose_language()
    pages = [
        st.Page("pages/report.py", title=_("Report"), icon=":material/insights:", default=True),
        st.Page("pages/monitor.py", title=_("Expression monitor"), icon=":material/videocam:"),
        st.Page("pages/spots.py", title=_("Spots"), icon=":material/location_on:"),
        st.Page("pages/gaze.py", title=_("Gaze calibration"), icon=":material/visibility:"),
        st.Page(
            "pages/regression.py", title=_("Regression playground"), icon=":material/ssid_chart:"
        ),
    ]
    shell.run(pages)


app = st.App(main, routes=gaze_routes.ROUTES, on_script_error=shell.show_user_error)
