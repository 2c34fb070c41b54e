"""The owner's side of a run. The package's docstring shows its use."""

import pickle
import threading
import weakref
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from ..errors import UserError
from .workers import enlist


class State(Enum):
    STARTING = auto()  # the worker is still loading TensorFlow
    RUNNING = auto()
    PAUSED = auto()
    FINISHED = auto()
    STOPPED = auto()
    FAILED = auto()

    @property
    def ended(self) -> bool:
        return self in (State.FINISHED, State.STOPPED, State.FAILED)


@dataclass(frozen=True)
class View:
    """A run at one moment. A stopped or failed run keeps its history and its last snapshot."""

    state: State
    active: bool  # more will happen by itself, so a page should keep refreshing
    history: tuple[dict[str, float], ...]  # one entry an epoch
    snapshot: Any
    result: Any  # what the job returned, once it has finished
    error: UserError | None


class _Record:
    """What has been heard of a run. It is apart from `Run`, so that a run can be dropped."""

    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.state = State.STARTING
        self.paused = False
        self.orders = 0
        self.held_after: int | None = None  # how many orders the job had seen when it last halted
        self.history: list[dict[str, float]] = []
        self.snapshot: Any = None
        self.result: Any = None
        self.error: UserError | None = None

    @property
    def active(self) -> bool:
        return not self.state.ended and self.held_after != self.orders

    def hear(self, event: str, value: Any) -> None:
        with self.changed:
            if self.state.ended:
                return
            match event:
                case "started":
                    self.state = State.RUNNING
                case "epoch":
                    metrics, self.snapshot = value
                    self.history.append(metrics)
                case "held":
                    self.held_after = value
                case "finished":
                    self.state, self.result = State.FINISHED, value
                case "stopped":
                    self.state = State.STOPPED
                case "refused":
                    self.state, self.error = State.FAILED, value
                case "crashed":
                    self.state = State.FAILED
                    self.error = UserError(
                        "Training stopped unexpectedly, perhaps for lack of memory. "
                        "The log has the details."
                    )
            self.changed.notify_all()


class Run:
    """Starts `module.function(progress, *arguments)` in a worker, and returns at once.

    `pace` is in epochs a second, None for as fast as possible. A run that starts `paused` does
    nothing until `step` or `resume`.
    """

    def __init__(
        self,
        module: str,
        function: str,
        *arguments: Any,
        pace: float | None = None,
        paused: bool = False,
    ) -> None:
        packed = pickle.dumps(arguments, pickle.HIGHEST_PROTOCOL)
        first_orders = [("pace", pace), ("pause" if paused else "resume", None)]
        self._record = _Record()
        self._record.paused, self._record.orders = paused, len(first_orders)
        self._worker, self._number = enlist(module, self._record.hear)
        self._worker.order(self._number, "start", (function, packed, first_orders))
        weakref.finalize(self, self._worker.order, self._number, "stop")

    def view(self) -> View:
        record = self._record
        with record.changed:
            paused = record.paused and record.state is State.RUNNING
            return View(
                State.PAUSED if paused else record.state,
                record.active,
                tuple(record.history),
                record.snapshot,
                record.result,
                record.error,
            )

    def wait(self, timeout_s: float | None = None) -> View:
        """Block until the run has ended or come to rest in a pause. A failure is raised."""
        with self._record.changed:
            self._record.changed.wait_for(lambda: not self._record.active, timeout_s)
        view = self.view()
        if view.error:
            raise view.error
        return view

    def wait_for_epochs(self, epochs: int, timeout_s: float | None = None) -> None:
        """Block until the history is that long, or will not grow by itself."""
        record = self._record
        with record.changed:
            record.changed.wait_for(
                lambda: len(record.history) >= epochs or not record.active, timeout_s
            )

    def pause(self) -> None:
        """Halt after the epoch in progress."""
        self._order("pause", paused=True)

    def step(self) -> None:
        """Train one more epoch, and pause."""
        self._order("step", paused=True)

    def resume(self) -> None:
        self._order("resume", paused=False)

    def set_pace(self, pace: float | None) -> None:
        self._order("pace", pace, paused=self._record.paused)

    def stop(self) -> None:
        """End the run with the history and snapshot that it has now."""
        self._order("stop", paused=False)
        self._record.hear("stopped", None)

    def _order(self, order: str, value: Any = None, *, paused: bool) -> None:
        with self._record.changed:
            self._record.paused = paused
            self._record.orders += 1
            self._worker.order(self._number, order, value)
