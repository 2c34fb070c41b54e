"""The managers' password: stored as a salted scrypt hash, and guessed only slowly."""

import hashlib
import math
import secrets
import threading
import time
import unicodedata
from collections.abc import Callable

from ..errors import UserError
from .folder import changing, read_secret, write_secret

SHORTEST = 10
FREE_TRIES = 3
LONGEST_WAIT_S = 60  # longer would let a stranger's guesses keep managers out for longer too
FORGIVEN_AFTER_S = 3600
_COST = {"n": 2**14, "r": 8, "p": 5}  # one of OWASP's settings: 16 MB, a fifth of a second


def has_password() -> bool:
    return bool(read_secret("password"))


def set_password(password: str) -> None:
    if len(password.strip()) < SHORTEST:
        raise UserError("A password needs at least {count} characters.", count=SHORTEST)
    with changing() as folder:
        write_secret(folder, "password", _hash(password, secrets.token_hex(16)))


def remove_password() -> None:
    with changing() as folder:
        (folder / "password").unlink(missing_ok=True)


class Attempts:
    """One count for everyone, since an address or a session can be changed at will."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._wrong, self._next_s = 0, -math.inf

    def check(self, password: str) -> None:
        """Returns only if it is the password. During a wait, not even that is looked at."""
        with self._lock:
            wait_s = self._next_s - self._clock()
            if wait_s > 0:
                raise UserError(
                    "Too many wrong passwords. Try again in {seconds} s.", seconds=math.ceil(wait_s)
                )
            if -wait_s > FORGIVEN_AFTER_S:
                self._wrong = 0
            stored = read_secret("password")
            if secrets.compare_digest(_hash(password, stored.partition(":")[0]), stored):
                self._wrong = 0
                return
            self._wrong += 1
            over = self._wrong - FREE_TRIES
            self._next_s = self._clock() + (min(2 << over, LONGEST_WAIT_S) if over >= 0 else 0)
        raise UserError("That is not the password.")


def _hash(password: str, salt: str) -> str:
    # A Chinese keyboard may type the same letters and digits at full width.
    typed = unicodedata.normalize("NFKC", password).encode(errors="replace")
    return f"{salt}:{hashlib.scrypt(typed, salt=salt.encode(), **_COST).hex()}"
