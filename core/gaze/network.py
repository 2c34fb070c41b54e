"""Trains the classic network with Keras. Only a training worker imports this."""

import keras
import numpy as np

from ..training import Progress
from .classic import CROP_PX, EPOCHS, FILTERS, KERNEL_PX, batch_size, scaled

Examples = tuple[np.ndarray, np.ndarray]  # crops and their dots


def build() -> keras.Model:
    model = keras.Sequential(
        [
            keras.Input((*CROP_PX[::-1], 3)),
            keras.layers.Conv2D(FILTERS, KERNEL_PX, activation="relu"),
            keras.layers.MaxPooling2D(2),
            keras.layers.Flatten(),
            keras.layers.Dropout(0.2),
            keras.layers.Dense(2, activation="tanh"),
        ]
    )
    model.compile(keras.optimizers.Adam(0.0005), "mean_squared_error")
    return model


def warm_up() -> None:
    """Most of a first training's time goes into loading what any training needs."""
    build().train_on_batch(np.zeros((1, *CROP_PX[::-1], 3)), np.zeros((1, 2)))


def train(
    progress: Progress, training: Examples, validation: Examples, weights: list[np.ndarray] | None
) -> list[np.ndarray]:
    """Start from `weights`, if there are any, and return the new ones."""
    model = build()
    if weights:
        model.set_weights(weights)
    (crops, dots), held_out = [(scaled(x), y * 2 - 1) for x, y in (training, validation)]
    size, shuffle = batch_size(len(crops)), np.random.default_rng()
    # `fit` spends longer setting up each epoch than these few batches take.
    for _ in range(EPOCHS):
        progress.begin_epoch()
        order = shuffle.permutation(len(crops))
        model.reset_metrics()
        for batch in np.split(order, range(size, len(order), size)):
            loss = model.train_on_batch(crops[batch], dots[batch])
        model.reset_metrics()
        progress.end_epoch({"loss": loss, "val_loss": model.test_on_batch(*held_out)})
    return model.get_weights()
