"""What every page shares: its language, its live parts, and how it shows text and errors."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st

from ..errors import UserError
from ..language import set_language

T = TypeVar("T")

WEB = Path(__file__).parent / "web"
TABLE_ENDINGS = ["csv", "tsv", "txt", "xlsx", "xls"]
NAME_PX = 420  # a box that shows a long name whole


def web_text(*names: str) -> str:
    """Those files as one text, since an inline component is one module."""
    return "\n".join((WEB / name).read_text("utf-8") for name in names)


def choose_language() -> None:
    """Follow the switch, else the link, else the browser."""
    set_language(st.session_state.get("language") or st.query_params.get("lang", st.context.locale))


def live(draw: Callable[[], None], every_s: float | None = None) -> None:
    """Draw a part of the page that runs again without the rest, by itself if `every_s` is given."""

    @st.fragment(run_every=every_s)
    @wraps(draw)
    def part() -> None:
        choose_language()
        draw()

    part()


def choice(
    draw: Callable[..., Any], label: str, names: Mapping[T, str], key: str, first: T, **extra: Any
) -> T:
    """One of `names`. The browser knows it by its text, so it is told again in a new language."""
    state = st.session_state
    if key not in state or state.get(f"{key}-names") != names:
        state[key], state[f"{key}-names"] = state.get(key, first), names
    return draw(label, list(names), format_func=names.__getitem__, key=key, **extra)


def count_page_run() -> None:
    st.session_state["page_runs"] = page_runs() + 1


def page_runs() -> int:
    """How often this tab has run a whole page, any page."""
    return st.session_state.get("page_runs", 0)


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
