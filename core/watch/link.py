"""A source's process's side of the pipe to its parent."""

import contextlib
import os
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import NoReturn

from .news import News


class Link:
    def __init__(self, pipe: Connection) -> None:
        self.last_words: Callable[[], None] = lambda: None
        self.uninterrupted = threading.Lock()  # held over whatever a stop must wait for
        self._pipe = pipe
        threading.Thread(target=self._await_stop, daemon=True).start()

    def tell(self, news: News) -> None:
        with contextlib.suppress(OSError):  # the parent is gone, which `_await_stop` deals with
            self._pipe.send(news)

    def leave(self, news: News | None = None) -> NoReturn:
        """At once, though another thread may be waiting for a camera."""
        try:
            self.uninterrupted.acquire()
            self.last_words()
            if news:
                self.tell(news)
        finally:
            os._exit(0)

    def _await_stop(self) -> None:
        # The pipe closes however the parent ends, even when it is killed.
        with contextlib.suppress(EOFError, OSError):
            self._pipe.recv()
        self.leave()
