"""What a link may carry to earn a pass: the site's key, or a ticket that works once."""

import secrets
import time

from .folder import changing, read_secret, write_secret
from .passes import LINK_DAYS

TICKET_S = 300  # long enough for a slow computer to start its browser

_tickets: dict[str, tuple[float, int]] = {}


def site_key() -> str:
    if not read_secret("key"):
        with changing() as folder:
            write_secret(folder, "key", read_secret("key") or secrets.token_hex(24))
    return read_secret("key")


def issue_ticket(days: int) -> str:
    ticket = secrets.token_hex(24)
    _tickets[ticket] = (time.monotonic() + TICKET_S, days)
    return ticket


def redeem(key: str) -> int:
    """For how many days this key or ticket signs a browser in; 0 if it is neither."""
    ends_s, days = _tickets.pop(key, (0, 0))
    if days and time.monotonic() < ends_s:
        return days
    own = read_secret("key")
    return LINK_DAYS if own and secrets.compare_digest(key.encode(), own.encode()) else 0
