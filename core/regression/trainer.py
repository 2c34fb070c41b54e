"""The worker's jobs. Importing this module imports TensorFlow.

`model.fit` spends nearly all its time on such small networks going in and out of TensorFlow. Here
an epoch is one graph, with the weights in one flat vector so that the optimiser is a few
operations whatever the depth. The graph holds no state, so every run of that architecture shares
it. It is not compiled with XLA, which would delay each new architecture by over a second.
"""

import os
import tempfile
import threading
from functools import lru_cache
from math import ceil, prod
from pathlib import Path
from typing import Any, NamedTuple

# oneDNN is for large products, and is on by default on some processors only. Off, the same
# kernels run everywhere. TensorFlow reads this as it loads.
os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"

import keras
import numpy as np
import tensorflow as tf

from ..errors import UserError
from ..training import Progress
from .job import Checkpoint, Job, errors_by_set
from .network import CHUNK_ROWS, weight_shapes
from .recipe import Layer, Recipe

# Keras's defaults, so that the downloaded script learns the same.
BETA_1, BETA_2, RHO, MOMENTUM, EPSILON = 0.9, 0.999, 0.9, 0.9, 1e-7
STEPS_PER_CALL = 1000  # a stop is noticed between calls
DIVERGED = 1e4  # times the untrained network's MSE, which is misses a hundred times as large
CACHED_GRAPHS = 16

# More threads only slow these small products down, and would add in an unrepeatable order.
tf.config.threading.set_intra_op_parallelism_threads(1)
tf.config.set_visible_devices([], "GPU")
_tracing = threading.Lock()


class _Graphs(NamedTuple):
    """Called with `call_flat`, since checking the arguments would take as long as an epoch."""

    steps: Any
    predict: Any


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
        graphs = _graphs(width, recipe.layers, recipe.optimiser, recipe.regularisation)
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
        predicted = np.concatenate(
            [graphs.predict.call_flat(weights, chunk)[0].numpy() for chunk in chunks]
        )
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
            *state, summed = graphs.steps.call_flat(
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


@lru_cache(CACHED_GRAPHS)
def _graphs(inputs: int, layers: tuple[Layer, ...], optimiser: str, regularisation: str) -> _Graphs:
    shapes = weight_shapes(inputs, layers)
    is_kernel = np.concatenate([np.full(prod(s), len(s) == 2, np.float32) for s in shapes])
    activations = [layer.activation for layer in layers] + ["linear"]

    def predict(weights: Any, signal: Any) -> Any:
        parts = tf.split(weights, [prod(shape) for shape in shapes])
        for i, activation in enumerate(activations):
            kernel = tf.reshape(parts[2 * i], shapes[2 * i])
            signal = _activate(activation, tf.nn.bias_add(signal @ kernel, parts[2 * i + 1]))
        return signal

    def steps(
        weights: Any,
        m: Any,
        v: Any,
        x: Any,
        y: Any,
        batch: Any,
        penalty: Any,
        order: Any,
        rates: Any,
    ) -> Any:
        penalties = penalty * is_kernel

        def step(i: Any, weights: Any, m: Any, v: Any, summed: Any) -> Any:
            rows = order[i * batch : (i + 1) * batch]
            count = tf.cast(tf.size(rows), tf.float32)
            predicted = predict(weights, tf.gather(x, rows))
            misses = predicted - tf.gather(y, rows)
            (gradient,) = tf.gradients(predicted, weights, misses * (2 / count))
            summed += tf.reduce_sum(tf.square(misses))
            if regularisation != "none":
                pull = penalties * (weights if regularisation == "l2" else tf.sign(weights))
                gradient += 2 * pull if regularisation == "l2" else pull
                summed += count * tf.reduce_sum(pull * weights)
            change, m, v = _update(optimiser, gradient, m, v, tf.gather(rates, i))
            return i + 1, weights - change, m, v, summed

        total = tf.size(rates)
        return tf.while_loop(lambda i, *_: i < total, step, (0, weights, m, v, 0.0))[1:]

    flat, table = tf.TensorSpec([len(is_kernel)]), tf.TensorSpec([None, inputs])
    return _Graphs(
        tf.function(steps, autograph=False)
        .get_concrete_function(
            *(flat, flat, flat, table, tf.TensorSpec([None, 1])),
            *(tf.TensorSpec([], tf.int32), tf.TensorSpec([])),
            *(tf.TensorSpec([None], tf.int64), tf.TensorSpec([None])),
        )
        .inference_fn,
        tf.function(predict, autograph=False).get_concrete_function(flat, table).inference_fn,
    )


def _activate(activation: str, signal: Any) -> Any:
    if activation == "silu":
        return signal * tf.sigmoid(signal)
    return signal if activation == "linear" else getattr(tf.nn, activation)(signal)


def _update(optimiser: str, gradient: Any, m: Any, v: Any, rate: Any) -> tuple[Any, Any, Any]:
    """What to take from the weights, and the new running averages."""
    match optimiser:
        case "adam":
            m += (gradient - m) * (1 - BETA_1)
            v += (tf.square(gradient) - v) * (1 - BETA_2)
            return rate * m / (tf.sqrt(v) + EPSILON), m, v
        case "rmsprop":
            v += (tf.square(gradient) - v) * (1 - RHO)
            return rate * gradient * tf.math.rsqrt(v + EPSILON), m, v
        case "momentum":
            m = MOMENTUM * m + rate * gradient
            return m, m, v
        case _:
            return rate * gradient, m, v
