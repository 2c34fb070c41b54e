"""Prints the managers' link when the dashboard starts, and opens it."""

import os
import sys
import threading
import webbrowser

from ..access import keys, passes
from ..errors import UserError
from ..language import _, speaking


def terminal_language() -> str:
    return os.environ.get("LC_ALL") or os.environ.get("LANG") or "en"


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
