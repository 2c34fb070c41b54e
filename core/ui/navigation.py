"""What stands round every page: the menu, the title, the language switch and the page's script."""

import streamlit as st

from ..language import LANGUAGES, N_, _, language, translate
from .gate import SIGNED_IN_PATH
from .shell import WEB, count_page_run, web_text

# Streamlit has no translations of its own, so the page's script replaces these where they appear.
STREAMLITS_TEXTS = [
    *(N_("Upload"), N_("{size} per file"), N_("Drag and drop a file here")),
    *(N_("Drag and drop files here"), N_("File must be {size} or smaller.")),
    *(N_("{kind} files are not allowed."), N_("Press Enter to apply")),
    *(N_("Press Enter to submit form"), N_("No results"), N_("Add: {name}")),
    *(N_("Date range"), N_("Select...")),
    *(N_("Past Week"), N_("Past Month"), N_("Past 3 Months"), N_("Past 6 Months")),
    *(N_("Past Year"), N_("Past 2 Years"), N_("System"), N_("Light"), N_("Print")),
    *(N_("Record screen"), N_("Fullscreen"), N_("Close fullscreen"), N_("Show data")),
    *(N_("Show chart"), N_("Search"), N_("Show/hide columns"), N_("Stop"), N_("Connecting")),
    *(N_("Connection error"), N_("Page not found"), N_("Skip to main content")),
    N_("The page that you have requested does not seem to exist. Running the app's main page."),
]
_JS = web_text("page.js")


def navigate(pages: list[st.Page], manager: bool) -> st.Page:
    """Draw all of that, and give the page that is to run."""
    # Unless an icon is set before the navigation, the browser fetches the page's from Google.
    st.set_page_config(page_icon="🏞️", layout="wide")
    page = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{page.title} · VistaPulse")
    st.html(WEB / "page.css")
    st.session_state.setdefault("language", language())
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(page.title, anchor=False)
        st.segmented_control(
            "Language / 语言",
            LANGUAGES,
            format_func=LANGUAGES.__getitem__,
            key="language",
            required=True,
            label_visibility="collapsed",
        )
    # In the catalogues, "Dark" is a camera's state.
    texts = {text: translate(text) for text in STREAMLITS_TEXTS} | {"Dark": _("Dark theme")}
    data = {
        "language": language(),
        "texts": {} if language() == "en" else texts,
        "signedInPath": SIGNED_IN_PATH if manager else None,
    }
    st.components.v2.component("page", js=_JS)(key="page_script", data=data)
    # In the address, the choice survives a reload and travels with a shared link.
    if "lang" in st.query_params or not (st.context.locale or "en").startswith(language()):
        st.query_params["lang"] = language()
    count_page_run()
    return page
