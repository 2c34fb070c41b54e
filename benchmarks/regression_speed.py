"""The playground's speed and memory targets. Each run is timed from Train to its last epoch."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from statistics import median

import numpy as np
import pandas as pd
import psutil

from core.regression.dataset import cars, from_table
from core.regression.playground import Playground
from core.regression.presets import PRESETS
from core.regression.recipe import Layer, Recipe
from core.tables import read_table

CLASSIC = PRESETS["classic"].recipe
RUNS = 200


def simulated_table(rows: int) -> bytes:
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(rows, 8))).add_prefix("x")
    table["kind"] = random.choice(list("abcde"), rows)
    table["y"] = table.eval("sin(2 * x0) + x1 * x2 + (kind == 'a')") + random.normal(0, 0.3, rows)
    return table.round(4).to_csv(index=False).encode()


def main() -> None:
    _five_users()
    _memory()
    for rows in (10_000, 100_000):
        _large_table(rows)


def _seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def _train(recipe: Recipe) -> None:
    Playground(cars(), recipe).train(None).wait()


def _widened(extra: int) -> Recipe:
    return replace(CLASSIC, layers=(Layer(20 + extra, "linear"), *CLASSIC.layers[1:]))


def against_fit() -> list[float]:
    """Seconds for `model.fit`, the same once traced, our repeat run and our new architecture."""
    import keras

    playground = Playground(cars(), CLASSIC)
    playground.train(None).wait()
    problem = playground.attempt().problem
    x, y = problem.encoding.inputs(problem.rows), problem.target_scale.apply(problem.actual)
    fits, refits, repeats, fresh = [], [], [], []
    for trial in range(3):
        layers = [keras.layers.Dense(*layer) for layer in (*CLASSIC.layers, (1,))]
        model = keras.Sequential([keras.Input((1,)), *layers])
        model.compile(keras.optimizers.Adam(0.001), "mse")
        fit = partial(model.fit, x, y, batch_size=32, epochs=50, verbose=0)
        fits.append(_seconds(fit))
        refits.append(_seconds(fit))
        repeats += [_seconds(lambda: playground.train(None).wait()) for _ in range(5)]
        fresh += [_seconds(partial(_train, _widened(1 + 3 * trial + i))) for i in range(3)]
    return list(map(median, (fits, refits, repeats, fresh)))


def _five_users() -> None:
    playgrounds = [Playground(cars(), Recipe(seed=user)) for user in range(5)]
    alone = [playground.train(None).wait().history for playground in playgrounds]
    start = time.perf_counter()
    together = [run.wait().history for run in [p.train(None) for p in playgrounds]]
    seconds = time.perf_counter() - start
    print(f"Five users at once: {seconds:.2f} s; each run equals its lone run: {alone == together}")


def _memory() -> None:
    """Every second run has an architecture of its own."""
    playground, megabytes = Playground(cars(), CLASSIC), {}
    for run in range(1, RUNS + 1):
        playground.use(replace(_widened(run // 2), seed=run, epochs=10))
        playground.train(None).wait()
        if run % 50 == 0:
            worker = sum(child.memory_info().rss for child in psutil.Process().children())
            megabytes[run] = f"{psutil.Process().memory_info().rss / 1e6:.0f} + {worker / 1e6:.0f}"
    print(f"MB in this process + the worker, after so many runs (target: flat): {megabytes}")


def _large_table(rows: int) -> None:
    content, start = simulated_table(rows), time.perf_counter()
    playground = Playground(from_table(read_table("t", content)), Recipe(features=(), target="y"))
    playground.attempt()
    ready = time.perf_counter()
    errors = playground.train(None).wait().history[-1]
    print(
        f"{rows:,} simulated rows: read and prepared in {ready - start:.1f} s, 100 epochs in "
        f"{time.perf_counter() - ready:.1f} s, test MSE {errors['test_mse']:.3f} (noise 0.090)"
    )


if __name__ == "__main__":
    main()
