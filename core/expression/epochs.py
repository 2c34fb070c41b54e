"""Trains a network epoch by epoch, so that an interrupted run resumes from its last."""

from collections.abc import Callable, Iterator
from pathlib import Path

import keras
import numpy as np

from ..training import Progress
from .facts import HISTORY_FILE, History, read_history, write_json

Batch = tuple[np.ndarray, np.ndarray]
BATCH = 128


def run_epochs(
    progress: Progress,
    network: keras.Model,
    batches: Callable[[np.random.Generator], Iterator[Batch]],
    validation: Batch,
    *,
    epochs: int,
    steps: int,
    folder: Path,
) -> History:
    """Train a compiled network, and report every epoch's metrics, those of a resumed run too."""
    folder.mkdir(parents=True, exist_ok=True)
    history = read_history(folder)
    if history:
        network.optimizer.build(network.trainable_variables)
        network.load_weights(folder / f"{len(history)}.weights.h5")
    for metrics in history:
        progress.end_epoch(metrics)
    stoppable = keras.callbacks.LambdaCallback(on_train_batch_end=lambda *_, **__: progress.check())
    for epoch in range(len(history) + 1, epochs + 1):
        progress.begin_epoch()
        fitted = network.fit(
            batches(np.random.default_rng(epoch)),
            steps_per_epoch=steps,
            validation_data=validation,
            validation_batch_size=BATCH,
            callbacks=[stoppable],
            shuffle=False,
            verbose=0,
        )
        history.append({name: round(values[0], 5) for name, values in fitted.history.items()})
        # The history names the weights to resume from, so it is written after them.
        network.save_weights(folder / f"{epoch}.weights.h5")
        write_json(folder / HISTORY_FILE, history)
        (folder / f"{epoch - 1}.weights.h5").unlink(missing_ok=True)
        progress.end_epoch(history[-1])
    return history
