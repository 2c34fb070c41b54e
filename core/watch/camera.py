"""Reads one camera for as long as it is wanted, whatever happens to it."""

import contextlib
import gc
import time

from ..errors import UserError
from ..monitor.readings import Reader
from ..store.sources import Source
from .link import Link
from .sight import Sight
from .stream import RefusedError, camera_frames

RETRY_S = 3.0
REFUSED_RETRY_S = 25.0  # as rarely as still reads a camera within 30 s of its return
FROZEN_RETRY_S = 10.0  # a new connection often cures a frozen one


def watch_camera(source: Source, link: Link) -> None:
    sight = Sight(Reader(), source.zones, link.tell)
    link.last_words = sight.end
    gc.freeze()  # so that collecting is cheap, and leaves the memory that processes share alone
    while True:
        try:
            _read_until_frozen(source, sight, link)
        except UserError as error:
            with link.uninterrupted:
                sight.lose(error)
            time.sleep(REFUSED_RETRY_S if isinstance(error, RefusedError) else RETRY_S)
        # An error's traceback holds the decoder's frames in a cycle, which Python seldom collects.
        gc.collect()


def _read_until_frozen(source: Source, sight: Sight, link: Link) -> None:
    moving_s = time.monotonic()
    with contextlib.closing(camera_frames(source.address)) as frames:
        for frame in frames:
            with link.uninterrupted:
                sight.see(frame)
            if sight.state != "frozen":
                moving_s = time.monotonic()
            elif time.monotonic() - moving_s > FROZEN_RETRY_S:
                return
