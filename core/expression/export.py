"""Turns a trained network into the files that the monitor reads. Imports TensorFlow."""

import contextlib
import hashlib
import io
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from ..labels import EXPRESSIONS
from ..vision.finder import FaceFinder
from ..vision.models import Network
from .augment import vary
from .classifier import interpret, logits
from .crop import learn_framing, standardise
from .data import DataSet, LabelledFaces
from .facts import FACTS_FILE, HISTORY_FILE, SEEN_FILE, WEIGHTS_FILE, Facts, History, write_json

CALIBRATION_FACES = 400
READINGS_PER_TRACK = 5
# On the validation faces, reading a fifth of them twice gains a point, as reading all twice does.
CLOSE_CALL = 0.7

Read = Callable[[np.ndarray], np.ndarray]


def export(
    network: keras.Model, data: DataSet, history: History, folder: Path, *, tuned: bool
) -> None:
    """Write the weights, and what was measured of them on training and validation faces.

    A `tuned` model has int8 weights and reads close calls twice; any other is as it was trained.
    """
    weights = _convert(network, data.training.pixels[:CALIBRATION_FACES], quantised=tuned)
    unmeasured = (folder / WEIGHTS_FILE).with_suffix(".new")
    unmeasured.write_bytes(weights)
    close_call = CLOSE_CALL if tuned else 0
    exported = partial(logits, Network(unmeasured), close_call=close_call)
    temperature = _temperature(exported, data.validation)
    response = _response(exported, temperature, data.validation)
    facts = Facts(
        identity=hashlib.sha256(weights).hexdigest()[:12],
        framing=learn_framing(data.training.pixels, FaceFinder()),
        temperature=temperature,
        response=tuple(map(tuple, response.tolist())),
        close_call=close_call,
    )
    unmeasured.replace(folder / WEIGHTS_FILE)
    write_json(folder / FACTS_FILE, facts)
    write_json(folder / HISTORY_FILE, history)
    np.save(folder / SEEN_FILE, data.training.marks)


def _convert(network: keras.Model, faces: np.ndarray, quantised: bool) -> bytes:
    rng = np.random.default_rng(0)
    samples = standardise(np.array([vary(face, rng) for face in faces]))
    with tempfile.TemporaryDirectory() as saved, contextlib.redirect_stdout(io.StringIO()):
        network.export(saved, input_signature=[tf.TensorSpec((1, *samples.shape[1:]))])
        converter = tf.lite.TFLiteConverter.from_saved_model(saved)
        if quantised:
            converter.optimizations = [tf.lite.Optimize.DEFAULT]
            converter.representative_dataset = lambda: ([sample[None]] for sample in samples)
        return bytes(converter.convert())


def _temperature(read: Read, faces: LabelledFaces) -> float:
    """Trained on vote shares, a network is less sure than it is right; this makes up for it."""
    raw = read(faces.pixels)[:, :-1]

    def loss(temperature: float) -> float:
        return -log_softmax(raw / temperature, axis=1)[np.arange(len(faces)), faces.labels].mean()

    return round(float(minimize_scalar(loss, bounds=(0.3, 3)).x), 3)


def _response(read: Read, temperature: float, faces: LabelledFaces) -> np.ndarray:
    """The mean output for each true expression, on faces degraded and jittered as footage is."""
    rng = np.random.default_rng(0)
    sums = np.zeros((len(EXPRESSIONS), len(EXPRESSIONS)))
    for face, label in zip(faces.pixels, faces.labels, strict=True):
        track = np.array([vary(face, rng) for _ in range(READINGS_PER_TRACK)])
        probabilities, unreadable = interpret(read(track), temperature)
        if not unreadable.all():
            sums[label] += probabilities[~unreadable].mean(axis=0)
    # With no readable face of an expression, nothing is known of it.
    sums[sums.sum(axis=1) == 0] = 1
    return (sums / sums.sum(axis=1, keepdims=True)).round(6)
