"""A pass is what a signed-in browser keeps. The server keeps only its hash, as a file's name."""

import hashlib
import os
import secrets
import time

from .folder import access_folder, changing

DAY_S = 86_400
LINK_DAYS = 400  # the longest that browsers keep a cookie
PASSWORD_DAYS = 30


def cookie_name() -> str:
    """Browsers share cookies among a host's ports, so each data folder has a name of its own."""
    return f"vistapulse-{_digest(str(access_folder()))[:8]}"


def issue_pass(days: int) -> str:
    token = secrets.token_urlsafe(32)
    with changing() as folder:
        for path in folder.glob("*.pass"):
            if path.stat().st_mtime < time.time():
                path.unlink()
        path = folder / _file_name(token)
        path.touch(0o600)
        # The file's date is the pass's end: an empty file can be made on a full disk.
        os.utime(path, (time.time(), time.time() + days * DAY_S))
    return token


def is_valid(token: str | None) -> bool:
    try:
        return bool(token) and (access_folder() / _file_name(token)).stat().st_mtime > time.time()
    except OSError:
        return False


def revoke(token: str | None) -> None:
    with changing() as folder:
        (folder / _file_name(token)).unlink(missing_ok=True)


def revoke_all_but(token: str | None) -> None:
    with changing() as folder:
        for path in folder.glob("*.pass"):
            if path.name != _file_name(token):
                path.unlink()


def _file_name(token: str | None) -> str:
    return f"{_digest(token or '')}.pass"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
