"""Trains the classifier. Only a training worker imports this."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import keras
import numpy as np

from ..labels import LABELS
from ..training import Progress
from .augment import vary
from .covers import cover, smear
from .crop import standardise
from .data import DataSet, LabelledFaces
from .epochs import BATCH, Batch, run_epochs
from .export import export
from .imagenet import start_from_imagenet
from .muon import KernelMuon
from .network import accuracy, build_network, vote_loss

PEAK_RATE = 0.01
WARM_UP_SHARE = 0.02
WEIGHT_DECAY = 0.05
BALANCE = 0.25  # 0 keeps the data's class shares and 1 evens them out, at a cost in accuracy
# How much of each expression's rarity is made up for afterwards. On the validation faces, this
# gains four points of mean recall for a third of a point of accuracy.
RARITY_OFFSET = 0.3
# Added to the unreadable logit, which is otherwise too slow to fire on covers unlike the drawn
# ones. It gives up one clean validation face in a hundred.
CAUTION = 3.5
VOTE_SHARPNESS = 1.5  # shrinks stray single votes, which are mostly slips
COVERED_SHARE = 0.07
SMEARED_SHARE = 0.015
SPOILT_WEIGHT = 0.3  # a spoilt face that passes for readable should still be read as well as can be


def train(
    progress: Progress, data: DataSet, epochs: int, folder: Path, imagenet: bool, bfloat16: bool
) -> None:
    """Train a model, or go on with the same unfinished run, and export it to `folder`."""
    steps = math.ceil(len(data.training) / BATCH)
    warm_up = int(WARM_UP_SHARE * epochs * steps)
    rate = keras.optimizers.schedules.CosineDecay(
        0.0, epochs * steps - warm_up, warmup_target=PEAK_RATE, warmup_steps=warm_up
    )
    optimiser = KernelMuon(rate, weight_decay=WEIGHT_DECAY)
    optimiser.exclude_from_weight_decay(var_names=["beta", "gamma", "bias"])
    network = build_network("mixed_bfloat16" if bfloat16 else "float32")
    if imagenet:
        start_from_imagenet(network)
    network.compile(optimiser, vote_loss, metrics=[accuracy], jit_compile=False)
    history = run_epochs(
        progress,
        network,
        partial(_batches, data.training),
        (standardise(data.validation.pixels), np.pad(data.validation.shares, ((0, 0), (0, 1)))),
        epochs=epochs,
        steps=steps,
        folder=folder / "checkpoints" / f"{data.digest}-{epochs}{'-imagenet' * imagenet}",
    )
    plain = build_network()
    weights = network.get_weights()
    weights[-1][:-1] -= RARITY_OFFSET * np.log(data.training.shares.mean(axis=0))
    weights[-1][-1] += CAUTION
    plain.set_weights(weights)
    export(plain, data, history, folder, tuned=True)


def _batches(faces: LabelledFaces, rng: np.random.Generator) -> Iterator[Batch]:
    repeats = np.bincount(faces.labels)[faces.labels] ** -BALANCE
    repeats /= repeats.mean()
    shares = faces.shares**VOTE_SHARPNESS
    shares /= shares.sum(axis=1, keepdims=True)
    odds = [1 - COVERED_SHARE - SMEARED_SHARE, COVERED_SHARE, SMEARED_SHARE]
    while True:
        counts = (repeats + rng.random(len(faces))).astype(int)
        order = rng.permutation(np.repeat(np.arange(len(faces)), counts))
        for rows in np.array_split(order, math.ceil(len(order) / BATCH)):
            pixels = faces.pixels[rows]
            targets = np.zeros((len(rows), len(LABELS)), np.float32)
            targets[:, :-1] = shares[rows]
            for row, kind in enumerate(rng.choice(3, len(rows), p=odds)):
                if kind:
                    pixels[row] = (cover if kind == 1 else smear)(pixels[row], rng)
                    targets[row] *= SPOILT_WEIGHT
                    targets[row, -1] = 1
            yield standardise(np.array([vary(face, rng) for face in pixels])), targets
