"""What every page shares: the language switch, and the way users' text and errors are shown."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from ..errors import UserError
from ..language import LANGUAGES, language, set_language

WEB = Path(__file__).parent / "web"


def web_text(*names: str) -> str:
    """Those files as one text, since an inline component is one module."""
    return "\n".join((WEB / name).read_text("utf-8") for name in names)


def choose_language() -> None:
    """Follow the switch, else the link, else the browser. Call this first in a fragment too."""
    set_language(st.session_state.get("language") or st.query_params.get("lang", st.context.locale))


def navigate(pages: list[StreamlitPage]) -> StreamlitPage:
    """Draw the menu, the title and the language switch, and give the page that is to run."""
    # Unless an icon is set before the navigation, the browser fetches the page's from Google.
    st.set_page_config(page_icon="🏞️", layout="wide")
    page = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{page.title} · VistaPulse")
    st.html(WEB / "shell.css")
    if language() == "zh":
        st.html(WEB / "chinese.css")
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
    # In the address, the choice survives a reload and travels with a shared link.
    if "lang" in st.query_params or not (st.context.locale or "en").startswith(language()):
        st.query_params["lang"] = language()
    st.session_state["page_runs"] = st.session_state.get("page_runs", 0) + 1
    return page


def plain(text: object) -> str:
    """Escape text for anything that Streamlit renders as Markdown, which labels are too."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(str(text).split()))
    # Links and emoji codes are recognised after unescaping; a word joiner breaks them unseen.
    return re.sub(r"(:|@|(?<=www)\\\.)(?=\S)", "\\1\u2060", escaped, flags=re.IGNORECASE)


def show_user_error(error: Exception) -> bool:
    if not isinstance(error, UserError):
        return False
    st.error(plain(error), icon=":material/error:")
    return True


@contextmanager
def errors_shown() -> Iterator[None]:
    """Show a UserError in place and go on. Ending the run instead would turn a camera off."""
    try:
        yield
    except UserError as error:
        show_user_error(error)
