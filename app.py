"""Navigation and routes. Start with `streamlit run app.py`."""

import streamlit as st

from core.language import _
from core.ui import shell


def main() -> None:
    shell.choose_language()
    pages = [
        st.Page("pages/report.py", title=_("Report"), icon=":material/insights:", default=True),
        st.Page("pages/monitor.py", title=_("Expression monitor"), icon=":material/videocam:"),
    ]
    shell.run(st.navigation(pages, position="top"))


app = st.App(main, on_script_error=shell.show_user_error)
