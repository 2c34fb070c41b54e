"""Builds and trains the study's networks. Only a training worker imports this.

The paper gives the units and no more: widths, pooling, rates and variations are ours.
"""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import keras
import numpy as np
from keras import layers, ops

from ..labels import EXPRESSIONS
from ..training import Progress
from .crop import FACE_PX, standardise
from .data import DataSet, LabelledFaces
from .epochs import BATCH, Batch, run_epochs
from .export import export
from .normalisation import BatchNormalisation
from .study import DESIGNS, Design

WIDTHS = (16, 64, 128)
DENSE_WIDTH = 256
DROPOUT = 0.1
PEAK_RATE = 0.002
SHIFT_PX = 2


def build(design: Design) -> keras.Model:
    seeds = map(keras.initializers.GlorotUniform, range(len(WIDTHS) + 2))
    x = faces = keras.Input((FACE_PX, FACE_PX, 1))
    for width in WIDTHS[: design.units]:
        x = layers.MaxPooling2D()(layers.Conv2D(width, 3, kernel_initializer=next(seeds))(x))
        x = layers.ReLU()(BatchNormalisation()(x) if design.normalisation else x)
        x = layers.Dropout(DROPOUT, seed=width)(x) if design.dropout else x
    x = layers.Dense(DENSE_WIDTH, "relu", kernel_initializer=next(seeds))(layers.Flatten()(x))
    return keras.Model(faces, layers.Dense(len(EXPRESSIONS), kernel_initializer=next(seeds))(x))


def train(progress: Progress, data: DataSet, number: int, epochs: int, folder: Path) -> None:
    """Train one of the five, or go on with the same unfinished run, and export it to `folder`."""
    network, steps = build(DESIGNS[number]), math.ceil(len(data.training) / BATCH)
    warm_up = steps if epochs > 1 else 0
    rate = keras.optimizers.schedules.CosineDecay(
        0.0, epochs * steps - warm_up, warmup_target=PEAK_RATE, warmup_steps=warm_up
    )
    loss = keras.losses.CategoricalCrossentropy(from_logits=True)
    network.compile(keras.optimizers.Adam(rate), loss, metrics=["accuracy"], jit_compile=False)
    history = run_epochs(
        progress,
        network,
        partial(_batches, data.training),
        (standardise(data.validation.pixels), data.validation.shares),
        epochs=epochs,
        steps=steps,
        folder=folder / "checkpoints" / f"{data.digest}-{epochs}-model-{number}",
    )
    # These networks have no output for unreadable faces, so it is fixed at "readable".
    readable = ops.pad(network.output, ((0, 0), (0, 1)), constant_values=-1)
    export(keras.Model(network.input, readable), data, history, folder, tuned=False)


def _batches(faces: LabelledFaces, rng: np.random.Generator) -> Iterator[Batch]:
    """Each face shifted a little, and half of them mirrored."""
    margins = ((0, 0), (SHIFT_PX, SHIFT_PX), (SHIFT_PX, SHIFT_PX))
    for rows in np.array_split(rng.permutation(len(faces)), math.ceil(len(faces) / BATCH)):
        padded = np.pad(faces.pixels[rows], margins, "edge")
        padded[::2] = padded[::2, :, ::-1]
        windows = np.lib.stride_tricks.sliding_window_view(padded, (FACE_PX, FACE_PX), (1, 2))
        down, across = rng.integers(2 * SHIFT_PX + 1, size=(2, len(rows)))
        yield standardise(windows[np.arange(len(rows)), down, across]), faces.shares[rows]
