"""What passes between the playground and its worker."""

from dataclasses import dataclass

import numpy as np

from .recipe import Recipe

TRAINER = f"{__package__}.trainer"


@dataclass(frozen=True, eq=False)
class Job:
    """Scaled rows, the training rows first."""

    recipe: Recipe
    inputs: np.ndarray
    targets: np.ndarray
    training_rows: int
    target_spread: float  # turns scaled errors back into real units


@dataclass(frozen=True, eq=False)
class Checkpoint:
    """Enough to go on exactly as if the run had been planned longer."""

    epochs: int
    state: tuple[np.ndarray, ...]  # the weights, then the optimiser's two running averages


def errors_by_set(misses: np.ndarray, training_rows: int) -> dict[str, float]:
    """`train_mse` and `train_mae`, and the same for `test` if there are test rows."""
    errors = {}
    for name, part in (("train", misses[:training_rows]), ("test", misses[training_rows:])):
        if len(part):
            errors[f"{name}_mse"] = float(np.square(part).mean())
            errors[f"{name}_mae"] = float(np.abs(part).mean())
    return errors
