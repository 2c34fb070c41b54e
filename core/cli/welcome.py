"""Prints the managers' link when the dashboard starts, and opens it."""

import sys
import threading
import webbrowser

from pydantic import ValidationError

from ..access import keys, passes
from ..errors import UserError
from ..language import _, speaking, terminal_language
from ..settings import Settings


def check_settings() -> None:
    """Name a setting that cannot be used, but not its value, which may hold a password."""
    try:
        Settings()
    except ValidationError as error:
        name = f"VISTAPULSE_{error.errors()[0]['loc'][0]}".upper()
        with speaking(terminal_language()):
            sys.exit(_("{name} cannot be used as it is set.", name=name))


def welcome(address: str, open_browser: bool) -> None:
    with speaking(terminal_language()):
        try:
            link = f"{address}/?key={keys.site_key()}"
        except UserError as error:
            print(error, file=sys.stderr)
            return
        lines = [
            _("VistaPulse is running. This link signs a browser in as a manager; keep it private:"),
            link,
            _("Without the key, the address shows only the demos."),
        ]
    print("", *(f"  {line}" for line in lines), "", sep="\n", flush=True)
    if open_browser:
        # Other users of the computer can read a browser's command line, so that gets no key.
        once = f"{address}/?key={keys.issue_ticket(passes.LINK_DAYS)}"
        threading.Thread(target=webbrowser.open, args=[once], daemon=True).start()
