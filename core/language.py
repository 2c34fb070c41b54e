"""English and Simplified Chinese. The English text is the key into the gettext catalogues."""

import locale
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = {"en": "English", "zh": "简体中文"}
CATALOGUES = Path(__file__).parent / "locale"

_language: ContextVar[str] = ContextVar("language", default="en")


def language() -> str:
    return _language.get()


def set_language(tag: str | None) -> None:
    """Choose this thread's language from `zh-CN`, or Windows's `Chinese_China`; else English."""
    _language.set("zh" if (tag or "").lower().startswith(("zh", "chinese")) else "en")


def terminal_language() -> str:
    """Windows sets neither variable."""
    return os.environ.get("LC_ALL") or os.environ.get("LANG") or locale.getlocale()[0] or "en"


@contextmanager
def speaking(tag: str) -> Iterator[None]:
    before = language()
    set_language(tag)
    try:
        yield
    finally:
        set_language(before)


def translate(text: str) -> str:
    return text if language() == "en" else _messages(language()).get(text, text)


def _(text: str, /, **values: object) -> str:
    """Translate a literal and fill its `{named}` fields."""
    return translate(text).format(**values)


def N_(text: str) -> str:  # noqa: N802 - gettext's usual name
    """Mark a literal for the catalogues, to be passed to `translate` when it is shown."""
    return text


@cache
def _messages(code: str) -> dict[str, str]:
    from babel.messages.pofile import read_po

    messages: dict[str, str] = {}
    for path in sorted((CATALOGUES / code).glob("*.po")):
        with path.open("rb") as file:
            messages |= {str(entry.id): str(entry.string) for entry in read_po(file) if entry.id}
    return messages
