"""One person's time in front of the camera: their samples, and what was learned from them."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ..errors import UserError
from ..training import Run, State
from .accuracy import measure
from .attention import Attention
from .calibration import Calibration, Fitted, Method, guess
from .classic import Network
from .estimator import Estimator, fit
from .samples import (
    MAX_SAMPLES,
    MIN_SAMPLES,
    VALIDATE_EVERY,
    Look,
    Reading,
    count,
    crops_of,
    dots_of,
    features_of,
    split,
    steady,
)

NETWORK = f"{__package__}.network"
SEEN_SHARE = 0.6  # of a task's dots; with fewer, parts of the screen would be left out


class Sitting:
    """Changes take the lock and replace whole values, so that frames and pages can read freely."""

    def __init__(self) -> None:
        self.method: Method = "default"
        self.screen_px = np.array([1920.0, 1080.0])
        self._lock = threading.RLock()
        self.reset()

    def reset(self, calibration: Calibration | None = None) -> None:
        with self._lock:
            self.forget_samples()
            self.calibration: Calibration = calibration or {}
            self.training: Run | None = None
            self.attention: Attention | None = None
            self._earlier_losses: tuple[dict[str, float], ...] = ()

    def forget_samples(self) -> None:
        with self._lock:
            self.looks: list[Look] = []
            self._checks: list[Look] = []
            self._taken = 0

    @property
    def fitted(self) -> Fitted | None:
        """The estimator that moves the dot."""
        return self.calibration.get(self.method)

    @property
    def can_train(self) -> bool:
        return count(self.looks) >= MIN_SAMPLES and all(split(self.looks))

    @property
    def losses(self) -> tuple[dict[str, float], ...]:
        with self._lock:
            return self._earlier_losses + (self.training.view().history if self.training else ())

    def sample(self, dot: np.ndarray, reading: Reading | None) -> None:
        if reading is None:
            raise UserError("No sample was taken: the camera did not see your eyes just then.")
        self._learn([Look(dot, [reading])])

    def calibrate(self, looks: Sequence[Look]) -> None:
        seen = _seen(looks)
        self._checks = []
        self._learn([Look(look.dot, steady(look.readings)) for look in seen])

    def check(self, looks: Sequence[Look]) -> None:
        """Measure every estimator on fresh dots. Every open-eyed frame counts, however far off."""
        with self._lock:
            self._checks = _seen(looks)
            self.calibration = {
                method: replace(
                    fitted, accuracy=measure(fitted, self._checks, self.screen_px, True)
                )
                for method, fitted in self.calibration.items()
            }

    def recentre(self, looks: Sequence[Look]) -> None:
        seen = _seen(looks)
        with self._lock:
            self.calibration = {
                method: replace(fitted, shift=fitted.shift + _drift(fitted, seen))
                for method, fitted in self.calibration.items()
            }

    def train(self) -> None:
        """Start training the classic network, from where it was left."""
        with self._lock:
            if self.training or not self.can_train:
                return
            before = self.calibration.get("classic")
            examples = [(crops_of(part), dots_of(part)) for part in split(self.looks)]
            self.training = Run(NETWORK, "train", *examples, before and before.model.weights)

    def finish_training(self) -> None:
        """Take over the network if its run has ended, or raise the reason why it failed."""
        with self._lock:
            if not self.training or not (view := self.training.view()).state.ended:
                return
            self.training = None
            if view.error:
                raise view.error
            if view.state is State.FINISHED and self.can_train:
                self._earlier_losses += view.history
                network = Network(view.result)
                self._adopt("classic", network, network)

    def _learn(self, looks: Sequence[Look]) -> None:
        with self._lock:
            kept = list(self.looks)
            for look in looks:
                self._taken += 1
                kept.append(replace(look, validation=self._taken % VALIDATE_EVERY == 0))
            while count(kept) > MAX_SAMPLES:
                del kept[0]
            self.looks = kept
            if self.can_train:
                # Once the validation samples have measured it, it learns from them too.
                self._adopt("default", _fit(kept), _fit(split(kept)[0]))

    def _adopt(
        self, method: Method, model: Estimator | Network, validated: Estimator | Network
    ) -> None:
        if self._checks:
            accuracy = measure(partial(guess, model), self._checks, self.screen_px, True)
        else:
            validation = split(self.looks)[1]
            accuracy = measure(partial(guess, validated), validation, self.screen_px, False)
        self.calibration = self.calibration | {method: Fitted(model, accuracy)}


def _fit(looks: Sequence[Look]) -> Estimator:
    return fit(features_of(looks), dots_of(looks))


def _seen(looks: Sequence[Look]) -> list[Look]:
    seen = [look for look in looks if look.readings]
    if not seen or len(seen) < SEEN_SHARE * len(looks):
        raise UserError(
            "Your eyes were seen at only {seen} of {dots} dots, so nothing was changed. Follow the "
            "hints beside the camera and try again.",
            seen=len(seen),
            dots=len(looks),
        )
    return seen


def _drift(fitted: Fitted, looks: Sequence[Look]) -> np.ndarray:
    misses = [look.dot - np.median([fitted(r) for r in look.readings], axis=0) for look in looks]
    return np.mean(misses, axis=0)
