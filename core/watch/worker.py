"""The process that reads one source. A decoder that crashes or hangs in it harms no other."""

import contextlib
import multiprocessing
import signal
import sys
import time
import traceback
from multiprocessing.connection import Connection, wait
from pathlib import Path

import cv2
from threadpoolctl import threadpool_limits

from ..errors import UserError
from ..store.sources import Source
from .camera import watch_camera
from .folder import watch_folder
from .link import Link
from .news import News

# Silence beyond every time-out of its own. A folder may wait long for the database or a slow drive.
CAMERA_SILENCE_S, FOLDER_SILENCE_S = 60.0, 900.0
STOP_S = 5.0

# Forked from a server that has loaded the libraries, the processes share that memory.
_CONTEXT = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
if sys.platform == "linux":
    _CONTEXT.set_forkserver_preload([__name__])


class Worker:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.pipe, theirs = _CONTEXT.Pipe()
        self._process = _CONTEXT.Process(target=_work, args=(source, theirs))  # type: ignore[attr-defined]
        with theirs:
            self._process.start()
        self.stopping = False
        self._heard()

    @property
    def overdue(self) -> bool:
        # Not `poll`, which raises on Windows if the process has just died.
        return time.monotonic() > self._due_s and not wait([self.pipe], 0)

    def listen(self) -> News | None:
        """None once it has ended."""
        with contextlib.suppress(EOFError, OSError):
            news = self.pipe.recv()
            if not self.stopping:
                self._heard()
            return news
        return None

    def ask_to_stop(self) -> None:
        if not self.stopping:
            self.stopping, self._due_s = True, time.monotonic() + STOP_S
            with contextlib.suppress(OSError):
                self.pipe.send(None)

    def end(self) -> None:
        # Not joined: a process that is stuck on a dead drive cannot even be killed.
        self._process.kill()
        self.pipe.close()

    def _heard(self) -> None:
        is_folder = self.source.address.kind == "folder"
        self._due_s = time.monotonic() + (FOLDER_SILENCE_S if is_folder else CAMERA_SILENCE_S)


def _work(source: Source, pipe: Connection) -> None:
    # Ctrl+C and a service's stop reach every process, and are for the parent to answer.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    link = Link(pipe)
    # The sources share the cores between them; pools of threads would only spin.
    cv2.setNumThreads(0)
    threadpool_limits(1)
    try:
        (watch_folder if source.address.kind == "folder" else watch_camera)(source, link)
    except UserError as error:
        link.leave(News("offline", error))
    except Exception as error:
        # Where, and not what: a library's message may hold the camera's password.
        place = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"{type(error).__name__}, {Path(place.filename).name}:{place.lineno}"
        link.leave(News("offline", UserError("Reading failed: {cause}", cause=cause)))
