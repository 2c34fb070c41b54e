"""The program that a worker runs: orders come on standard input, events leave on standard output.

It is started with `python -m`, because multiprocessing would import the server's script again.
"""

import contextlib
import gc
import importlib
import io
import os
import pickle
import sys
import threading
import traceback
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from ..errors import UserError
from .progress import Progress, Stopped

NICENESS = 5  # a quarter of a contested core, so that pages and live video come first


class _PlainPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if type(value).__module__.startswith(("keras", "tensorflow")):
            raise TypeError(f"a {type(value)} would import TensorFlow in the server: send arrays")
        return NotImplemented


class _Jobs:
    def __init__(self) -> None:
        self.module: Future[ModuleType] = Future()
        self._runs: dict[int, Progress] = {}
        self._sending = threading.Lock()
        # Whatever libraries print must not land among the events.
        self._events = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        # On Windows, importing NumPy hangs while another thread waits on standard input.
        self._orders = os.fdopen(os.dup(0), "rb")
        with Path(os.devnull).open("rb") as nothing:
            os.dup2(nothing.fileno(), 0)

    def take_orders(self) -> None:
        try:
            while True:
                number, order, value = pickle.load(self._orders)
                if order == "start":
                    function, arguments, first_orders = value
                    self._runs[number] = Progress(partial(self._send, number))
                    for first in first_orders:
                        self._runs[number].obey(*first)
                    threading.Thread(target=self._run, args=(number, function, arguments)).start()
                elif progress := self._runs.get(number):
                    progress.obey(order, value)
        finally:
            # The pipe closes however the parent ends, even when it is killed.
            os._exit(0)

    def _run(self, number: int, function: str, arguments: bytes) -> None:
        progress = self._runs[number]
        try:
            job = getattr(self.module.result(), function)
            progress.check()
            self._send(number, "started", None)
            self._send(number, "finished", job(progress, *pickle.loads(arguments)))
        except Stopped:
            self._send(number, "stopped", None)
        except UserError as error:
            self._send(number, "refused", error)
        except Exception:
            self._send(number, "crashed", traceback.format_exc())
        finally:
            del self._runs[number]

    def _send(self, number: int, event: str, value: Any) -> None:
        message = io.BytesIO()
        _PlainPickler(message, pickle.HIGHEST_PROTOCOL).dump((number, event, value))
        with self._sending:
            self._events.write(message.getbuffer())
            self._events.flush()


def _lower_priority() -> None:
    if sys.platform == "linux":  # where each thread has a priority of its own
        niceness = os.nice(0) + NICENESS
        for thread in Path("/proc/self/task").iterdir():
            with contextlib.suppress(ProcessLookupError):
                os.setpriority(os.PRIO_PROCESS, int(thread.name), niceness)
    elif sys.platform != "win32":  # where the parent has set it
        os.nice(NICENESS)


def main(module_name: str) -> None:
    jobs = _Jobs()
    orders = threading.Thread(target=jobs.take_orders, daemon=True)
    orders.start()
    module = importlib.import_module(module_name)
    if hasattr(module, "warm_up"):
        module.warm_up()
    # TensorFlow leaves a million objects that every later collection would walk.
    gc.freeze()
    # Not before now, because somebody is watching a page that says "loading".
    _lower_priority()
    jobs.module.set_result(module)
    orders.join()


if __name__ == "__main__":
    try:
        main(sys.argv[1])
    except BaseException:
        traceback.print_exc()
        os._exit(1)
