"""The worker's jobs. Importing this module imports TensorFlow."""

import os
import tempfile
import threading
from math import ceil
from pathlib import Path
from typing import Any

# oneDNN is for large products, and is on by default on some processors only. Off, the same
# kernels run everywhere. TensorFlow reads this as it loads.
os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"

import keras
import numpy as np
import tensorflow as tf

from ..errors import UserError
from ..training import Progress
from .graphs import BETA_1, BETA_2, graphs_for
from .job import Checkpoint, Job, errors_by_set
from .network import CHUNK_ROWS, weight_shapes
from .recipe import Layer, Recipe

STEPS_PER_CALL = 1000  # a stop is noticed between calls
DIVERGED = 1e4  # times the untrained network's MSE, which is misses a hundred times as large

# More threads only slow these small products down, and would add in an unrepeatable order.
tf.config.threading.set_intra_op_parallelism_threads(1)
tf.config.set_visible_devices([], "GPU")
_tracing = threading.Lock()


def warm_up() -> None:
    job = Job(Recipe(epochs=1), np.ones((2, 1), np.float32), np.ones(2, np.float32), 2, 1)
    train(Progress(lambda *_: None), job)


def train(progress: Progress, job: Job, start: Checkpoint | None = None) -> Checkpoint:
    """Each epoch's snapshot is the flat weights."""
    # This executor runs a graph in the calling thread, so runs do not queue behind each other.
    with tf.experimental.function_executor_type("SINGLE_THREADED_EXECUTOR"):
        return _train(progress, job, start)


def _train(progress: Progress, job: Job, start: Checkpoint | None) -> Checkpoint:
    recipe, rows, width = job.recipe, job.training_rows, job.inputs.shape[1]
    with _tracing:
        graphs = graphs_for(width, recipe.layers, recipe.optimiser, recipe.regularisation)
    batch = recipe.batch_size(rows)
    steps = ceil(rows / batch)
    chunks = [
        tf.constant(job.inputs[at : at + CHUNK_ROWS])
        for at in range(0, len(job.inputs), CHUNK_ROWS)
    ]
    constants = (
        tf.constant(job.inputs[:rows]),
        tf.constant(job.targets[:rows, None]),
        tf.constant(batch),
        tf.constant(recipe.penalty(rows)),
    )

    def errors(weights: Any) -> dict[str, float]:
        predicted = np.concatenate([graphs.predict(weights, chunk)[0].numpy() for chunk in chunks])
        return errors_by_set(
            (predicted[:, 0].astype(float) - job.targets) * job.target_spread, rows
        )

    first = _first_weights(width, recipe)
    start = start or Checkpoint(0, (first, np.zeros_like(first), np.zeros_like(first)))
    state = [tf.constant(part) for part in start.state]
    worst_mse = DIVERGED * errors(tf.constant(first))["train_mse"]
    for epoch in range(start.epochs, recipe.epochs):
        progress.begin_epoch()
        order = np.random.default_rng([recipe.seed, 2, epoch]).permutation(rows)
        rates, loss = _step_rates(recipe, epoch, steps), 0.0
        for at in range(0, steps, STEPS_PER_CALL):
            progress.check()
            *state, summed = graphs.steps(
                *state,
                *constants,
                tf.constant(order[at * batch : (at + STEPS_PER_CALL) * batch]),
                tf.constant(rates[at : at + STEPS_PER_CALL]),
            )
            loss += summed.numpy() / rows
        metrics = errors(state[0])
        if not metrics["train_mse"] <= worst_mse or not np.isfinite(loss):
            raise _divergence(recipe, epoch + 1)
        progress.end_epoch(metrics | {"loss": loss}, state[0].numpy())
    return Checkpoint(recipe.epochs, tuple(part.numpy() for part in state))


def keras_file(
    progress: Progress,
    layers: tuple[Layer, ...],
    arrays: list[np.ndarray],
    input_scale: tuple[list[float], list[float]],
    target_scale: tuple[float, float],
) -> bytes:
    """A model that takes unscaled inputs and answers in the target's units."""
    model = keras.Sequential(
        [
            keras.Input((len(arrays[0]),)),
            keras.layers.Rescaling(*input_scale, name="scale_inputs"),
            *(keras.layers.Dense(units, activation) for units, activation in layers),
            keras.layers.Dense(1),
            keras.layers.Rescaling(*target_scale, name="to_real_units"),
        ]
    )
    model.set_weights(arrays)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "network.keras")
        model.save(path)
        return path.read_bytes()


def _first_weights(inputs: int, recipe: Recipe) -> np.ndarray:
    """Keras's default, Glorot uniform, drawn by NumPy because its seeds are not global."""
    random = np.random.default_rng([recipe.seed, 1])
    arrays = [
        random.uniform(-1, 1, shape) * np.sqrt(6 / sum(shape)) if shape[1:] else np.zeros(shape)
        for shape in weight_shapes(inputs, recipe.layers)
    ]
    return np.concatenate([array.ravel() for array in arrays], dtype=np.float32)


def _step_rates(recipe: Recipe, epoch: int, steps: int) -> np.ndarray:
    rates = np.full(steps, recipe.rate_at(epoch))
    if recipe.optimiser == "adam":
        step = epoch * steps + np.arange(1, steps + 1)
        rates *= np.sqrt(1 - BETA_2**step) / (1 - BETA_1**step)
    return rates.astype(np.float32)


def _divergence(recipe: Recipe, epoch: int) -> UserError:
    if recipe.scaling == "none":
        return UserError(
            "Training diverged in epoch {epoch} and was stopped. Unscaled numbers make huge "
            "gradients, so each step overshot further than the last. Turn scaling on, or lower "
            "the learning rate from {rate:g}.",
            epoch=epoch,
            rate=recipe.rate,
        )
    return UserError(
        "Training diverged in epoch {epoch} and was stopped. At a learning rate of {rate:g}, each "
        "step overshot further than the last. Try a tenth of that rate.",
        epoch=epoch,
        rate=recipe.rate,
    )
