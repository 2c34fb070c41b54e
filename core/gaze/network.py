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
    reports = keras.callbacks.LambdaCallback(
        on_epoch_begin=lambda *_: progress.begin_epoch(),
        on_epoch_end=lambda _, losses: progress.end_epoch(losses),
    )
    size = batch_size(len(crops))
    model.fit(crops, dots, size, EPOCHS, verbose=0, callbacks=[reports], validation_data=held_out)
    return model.get_weights()
