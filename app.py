"""Navigation and routes. Start with `streamlit run app.py`."""

import importlib
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware

from core.cli.welcome import check_settings, welcome
from core.language import _
from core.ui import gaze_routes, internals, shell, webcam_routes
from core.ui.access import is_manager, require_manager
from core.ui.gate import Gate
from core.ui.navigation import navigate
from core.ui.seats import require_seat

check_settings()

# The home page's libraries load while the browser is still loading Streamlit's own script.
warm_up = threading.Thread(
    target=importlib.import_module, args=["core.ui.report_charts"], daemon=True
)
warm_up.start()


def main() -> None:
    warm_up.join()
    shell.choose_language()
    manager = is_manager()
    spots = st.Page("pages/spots.py", title=_("Spots"), icon=":material/location_on:")
    sign_in = st.Page(
        "pages/sign_in.py", title=_("Access") if manager else _("Sign in"), icon=":material/key:"
    )
    pages = [
        st.Page("pages/report.py", title=_("Report"), icon=":material/insights:", default=True),
        st.Page("pages/monitor.py", title=_("Expression monitor"), icon=":material/videocam:"),
        spots,
        st.Page("pages/lab.py", title=_("Model lab"), icon=":material/science:"),
        st.Page("pages/gaze.py", title=_("Gaze calibration"), icon=":material/visibility:"),
        st.Page(
            "pages/regression.py", title=_("Regression playground"), icon=":material/ssid_chart:"
        ),
        sign_in,
    ]
    page = navigate(pages, manager)
    if page is spots and not require_manager():
        return
    if manager or page is sign_in or require_seat():
        with shell.errors_shown():
            page.run()


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
    internals.hush_encoder()
    welcome(internals.own_address(), open_browser=not st.get_option("server.headless"))
    yield


app = st.App(
    main,
    lifespan=lifespan,
    routes=[*gaze_routes.ROUTES, *webcam_routes.ROUTES],
    middleware=[Middleware(Gate)],
    on_script_error=shell.show_user_error,
)
