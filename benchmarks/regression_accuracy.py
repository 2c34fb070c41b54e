"""The playground's accuracy targets on the cars data."""

from dataclasses import replace

import keras
import numpy as np
import tensorflow as tf

from core.regression.dataset import cars
from core.regression.playground import Playground
from core.regression.presets import PRESETS
from core.regression.problem import Problem
from core.regression.recipe import Recipe

SEEDS = 20
REPEATS, FOLDS = 3, 5


def main() -> None:
    for name in ("default", "classic"):
        ratios = []
        for seed in range(SEEDS):
            playground = Playground(cars(), replace(PRESETS[name].recipe, seed=seed))
            mse = playground.train(None).wait().history[-1]["train_mse"]
            ratios.append(mse / playground.attempt().baselines["quadratic"].errors["train_mse"])
        print(
            f"{name} preset: within 5% of a quadratic's training MSE on "
            f"{sum(ratio <= 1.05 for ratio in ratios)} seeds of {SEEDS} "
            f"(ratios {min(ratios):.3f} to {max(ratios):.3f})"
            + " (target: all)"
            * (name == "default")
        )
    print(f"All features, {REPEATS} x {FOLDS}-fold cross-validation (target: default <= tutorial):")
    names = ("default", "tutorial's 64-64 ReLU", "quadratic", "line")
    for name, (mse, mae) in zip(names, cross_validated(), strict=True):
        print(f"  {name}: MSE {mse:.2f}, mean error {mae:.3f} MPG")


def cross_validated() -> np.ndarray:
    """MSE and mean error of the default, the tutorial's network, a quadratic and a line."""
    return np.mean([_fold(repeat, fold) for repeat in range(REPEATS) for fold in range(FOLDS)], 0)


def _fold(repeat: int, fold: int) -> list[tuple[float, float]]:
    complete, seed = cars().values.dropna(), repeat * FOLDS + fold
    parts = np.array_split(np.random.default_rng(repeat).permutation(len(complete)), FOLDS)
    held_out = parts.pop(fold)
    wanted = complete.iloc[np.concatenate([*parts, held_out])]
    # Arranged so that the recipe's own shuffle puts the held-out rows last.
    values = wanted.iloc[np.argsort(np.random.default_rng(seed).permutation(len(complete)))]
    recipe = Recipe(features=(), seed=seed, test_share=len(held_out) / len(complete))
    playground = Playground(replace(cars(), values=values), recipe)
    problem = playground.attempt().problem
    assert problem.test.index.equals(complete.index[held_out])
    ours, *others = (
        (errors["test_mse"], errors["test_mae"])
        for errors in (
            playground.train(None).wait().history[-1],
            playground.attempt().baselines["quadratic"].errors,
            playground.attempt().baselines["line"].errors,
        )
    )
    return [ours, _tutorial(problem, seed), *others]


def _tutorial(problem: Problem, seed: int) -> tuple[float, float]:
    """Normalised inputs, 64-64 ReLU, Adam at 0.001, absolute error; on all the training rows."""
    keras.utils.set_random_seed(seed)
    x, y, rows = problem.encoding.inputs(problem.rows), problem.actual, problem.training_rows
    normaliser = keras.layers.Normalization()
    normaliser.adapt(x[:rows])
    hidden = [keras.layers.Dense(64, "relu") for _ in range(2)]
    model = keras.Sequential([normaliser, *hidden, keras.layers.Dense(1)])
    model.compile(keras.optimizers.Adam(0.001), "mean_absolute_error", steps_per_execution=1000)
    # The 100 epochs go in as one stream, which makes the same steps several times sooner.
    table = tf.data.Dataset.from_tensor_slices((x[:rows], y[:rows]))
    model.fit(table.shuffle(rows, seed).batch(32).repeat(100), shuffle=False, verbose=0)
    misses = model(x[rows:]).numpy()[:, 0] - y[rows:]
    return np.square(misses).mean(), np.abs(misses).mean()


if __name__ == "__main__":
    main()
