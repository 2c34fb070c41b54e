"""An epoch of training as one TensorFlow graph. Only `trainer` imports this.

`model.fit` spends nearly all its time on such small networks going in and out of TensorFlow. Here
an epoch is one graph, with the weights in one flat vector so that the optimiser is a few
operations whatever the depth. The graph holds no state, so every run of that architecture shares
it. It is not compiled with XLA, which would delay each new architecture by over a second.
"""

from collections.abc import Callable
from functools import lru_cache
from math import prod
from typing import Any, NamedTuple

import numpy as np
import tensorflow as tf

from .network import weight_shapes
from .recipe import Layer

# Keras's defaults, so that the downloaded script learns the same.
BETA_1, BETA_2, RHO, MOMENTUM, EPSILON = 0.9, 0.999, 0.9, 0.9, 1e-7
CACHED_GRAPHS = 16


class Graphs(NamedTuple):
    steps: Callable[..., list[Any]]
    predict: Callable[..., list[Any]]


@lru_cache(CACHED_GRAPHS)
def graphs_for(
    inputs: int, layers: tuple[Layer, ...], optimiser: str, regularisation: str
) -> Graphs:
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
    settings = tf.TensorSpec([], tf.int32), tf.TensorSpec([])
    plan = tf.TensorSpec([None], tf.int64), tf.TensorSpec([None])
    return Graphs(
        _traced(steps, flat, flat, flat, table, tf.TensorSpec([None, 1]), *settings, *plan),
        _traced(predict, flat, table),
    )


def _traced(function: Callable[..., Any], *arguments: Any) -> Callable[..., list[Any]]:
    """Checking the arguments would take as long as an epoch, and no documented call skips that.

    Hence the bound on TensorFlow's version in requirements.txt.
    """
    graph = tf.function(function, autograph=False).get_concrete_function(*arguments)
    return graph.inference_fn.call_flat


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
