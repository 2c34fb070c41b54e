"""Trains the classifier. Importing this module imports TensorFlow."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path

import keras
import numpy as np

from ..labels import EXPRESSIONS
from .augment import COVERED_SHARE, SMEARED_SHARE, spoil, vary
from .crop import standardise
from .data import DataSet, LabelledFaces
from .network import KernelMuon, accuracy, build_network, vote_loss

SEED = 0
BATCH = 128
PEAK_RATE = 0.03
WEIGHT_DECAY = 0.04
BALANCE = 0.25  # 0 keeps the data's class shares and 1 evens them out, at a cost in accuracy
VOTE_SHARPNESS = 1.5  # shrinks stray single votes, which are mostly slips

OnEpoch = Callable[[int, dict[str, float]], None]


def train(data: DataSet, epochs: int, checkpoints: Path, on_epoch: OnEpoch) -> keras.Model:
    """Train a new network, or resume the one whose last finished epoch is in `checkpoints`."""
    keras.utils.set_random_seed(SEED)
    steps = math.ceil(len(data.training) / BATCH)
    rate = keras.optimizers.schedules.PolynomialDecay(PEAK_RATE, epochs * steps, PEAK_RATE / 200)
    optimiser = KernelMuon(rate, weight_decay=WEIGHT_DECAY)
    optimiser.exclude_from_weight_decay(var_names=["beta", "gamma", "bias"])
    network = build_network()
    network.compile(optimiser, vote_loss, metrics=[accuracy], jit_compile=False)
    network.fit(
        _batches(data.training),
        epochs=epochs,
        steps_per_epoch=steps,
        validation_data=(
            standardise(data.validation.pixels),
            np.pad(data.validation.shares, ((0, 0), (0, 1))),
        ),
        validation_batch_size=BATCH,
        callbacks=[
            keras.callbacks.BackupAndRestore(str(checkpoints)),
            keras.callbacks.LambdaCallback(on_epoch_end=on_epoch),
        ],
        shuffle=False,
        verbose=0,
    )
    return network


def _batches(faces: LabelledFaces) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    rng = np.random.default_rng(SEED)
    repeats = np.bincount(faces.labels)[faces.labels] ** -BALANCE
    repeats /= repeats.min()
    shares = faces.shares**VOTE_SHARPNESS
    shares /= shares.sum(axis=1, keepdims=True)
    while True:
        counts = (repeats + rng.random(len(faces))).astype(int)
        order = rng.permutation(np.repeat(np.arange(len(faces)), counts))
        for rows in np.array_split(order, math.ceil(len(order) / BATCH)):
            spoilt = rng.random(len(rows)) < COVERED_SHARE + SMEARED_SHARE
            pixels = [
                (spoil if bad else vary)(face, rng)
                for face, bad in zip(faces.pixels[rows], spoilt, strict=True)
            ]
            targets = np.zeros((len(rows), len(EXPRESSIONS) + 1), np.float32)
            targets[~spoilt, :-1] = shares[rows[~spoilt]]
            targets[spoilt, -1] = 1
            yield standardise(np.array(pixels)), targets
