"""A network's weights as one flat array, and its predictions, which need no TensorFlow."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import prod

import numpy as np
import pandas as pd

from .problem import Problem
from .recipe import Layer

CHUNK_ROWS = 8192  # predicted at a time, so that the layers' outputs stay small

_ACTIVATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "relu": lambda x: np.maximum(x, 0),
    "silu": lambda x: x * (1 + np.tanh(x / 2)) / 2,
    "tanh": np.tanh,
    "sigmoid": lambda x: (1 + np.tanh(x / 2)) / 2,
    "linear": lambda x: x,
}


@dataclass(frozen=True, eq=False)
class Network:
    problem: Problem
    layers: tuple[Layer, ...]
    weights: np.ndarray

    def predict(self, rows: pd.DataFrame) -> np.ndarray:
        """In the target's units."""
        bias = self.arrays()[-1]
        scaled = np.concatenate(
            [self.last_layer_terms(c).sum(axis=1) + bias for c in in_chunks(rows)]
        )
        return self.problem.target_scale.undo(scaled.astype(float))

    def last_layer_terms(self, rows: pd.DataFrame) -> np.ndarray:
        """What each neuron of the last hidden layer adds to the scaled prediction."""
        arrays, signal = self.arrays(), self.problem.encoding.inputs(rows)
        for layer, kernel, bias in zip(self.layers, arrays[::2], arrays[1::2], strict=False):
            signal = _ACTIVATIONS[layer.activation](signal @ kernel + bias)
        return signal * arrays[-2].T

    def arrays(self) -> list[np.ndarray]:
        """Kernels and biases in turn, as Keras lists them."""
        shapes = weight_shapes(len(self.problem.encoding.names), self.layers)
        parts = np.split(self.weights, np.cumsum([prod(shape) for shape in shapes])[:-1])
        return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]


def weight_shapes(inputs: int, layers: tuple[Layer, ...]) -> list[tuple[int, ...]]:
    widths = [inputs, *(layer.units for layer in layers), 1]
    return [shape for pair in pairwise(widths) for shape in (pair, pair[1:])]


def weight_count(inputs: int, layers: tuple[Layer, ...]) -> int:
    return sum(map(prod, weight_shapes(inputs, layers)))


def in_chunks(rows: pd.DataFrame) -> Iterator[pd.DataFrame]:
    return (rows.iloc[at : at + CHUNK_ROWS] for at in range(0, len(rows), CHUNK_ROWS))
