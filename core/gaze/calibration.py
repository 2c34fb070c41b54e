"""A calibration, and its file: weights and measured errors, with no picture or sample in it."""

import json
from dataclasses import dataclass, field
from typing import Annotated, Literal, get_args

import numpy as np
from pydantic import BaseModel, Field

from ..errors import UserError
from .accuracy import Accuracy
from .classic import WEIGHT_SHAPES, Network
from .estimator import Estimator
from .features import FEATURES
from .samples import Reading

# Weights mean nothing with other features: count this up when those change.
Format = Literal["vistapulse-gaze-1"]
MAX_FILE_MB = 2  # ten times the real size

Method = Literal["default", "classic"]


@dataclass(frozen=True)
class Fitted:
    model: Estimator | Network
    accuracy: Accuracy
    shift: np.ndarray = field(default_factory=lambda: np.zeros(2))  # from re-centring

    def __call__(self, reading: Reading) -> np.ndarray:
        return guess(self.model, reading) + self.shift


Calibration = dict[Method, Fitted]


def guess(model: Estimator | Network, reading: Reading) -> np.ndarray:
    return model(reading.crop if isinstance(model, Network) else reading.features)


_Number = Annotated[float, Field(ge=-1e4, le=1e4)]
_Share = Annotated[float, Field(ge=0, le=1)]
_Side = Annotated[float, Field(ge=1, le=1e5)]


class _Dot(BaseModel):
    dot: tuple[_Share, _Share]
    guess: tuple[_Share, _Share]
    error_percent: float = Field(ge=0, le=100)


class _Entry(BaseModel):
    weights: list[list[_Number]]
    shift: tuple[_Number, _Number]
    screen_px: tuple[_Side, _Side]
    fresh: bool
    accuracy: list[_Dot] = Field(min_length=1, max_length=1000)


class _File(BaseModel):
    format: Format
    estimators: dict[Method, _Entry] = Field(min_length=1)


def to_json(calibration: Calibration) -> str:
    entries = {method: _entry(fitted) for method, fitted in calibration.items()}
    return json.dumps({"format": get_args(Format)[0], "estimators": entries})


def from_json(name: str, content: bytes) -> Calibration:
    try:
        entries = _File.model_validate(json.loads(content)).estimators
        return {method: _fitted(method, entry) for method, entry in entries.items()}
    except (ValueError, RecursionError) as error:
        raise UserError(
            "{file} is damaged, or is no calibration of this version. Nothing was changed.",
            file=name,
        ) from error


def _entry(fitted: Fitted) -> dict[str, object]:
    model, accuracy = fitted.model, fitted.accuracy
    arrays = model.weights if isinstance(model, Network) else [model.weights, model.origin]
    rows = zip(
        *(a.tolist() for a in (accuracy.dots, accuracy.guesses, accuracy.errors)), strict=True
    )
    return {
        "screen_px": accuracy.screen_px.tolist(),
        "fresh": accuracy.fresh,
        "accuracy": [dict(zip(_Dot.model_fields, row, strict=True)) for row in rows],
        "shift": fitted.shift.tolist(),
        "weights": [array.astype(float).round(7).ravel().tolist() for array in arrays],
    }


def _fitted(method: Method, entry: _Entry) -> Fitted:
    shapes = WEIGHT_SHAPES if method == "classic" else [(FEATURES, 2), (2,)]
    arrays = [
        np.array(values, np.float32).reshape(shape)
        for values, shape in zip(entry.weights, shapes, strict=True)
    ]
    accuracy = Accuracy(
        np.array([row.dot for row in entry.accuracy]),
        np.array([row.guess for row in entry.accuracy]),
        np.array([row.error_percent for row in entry.accuracy]),
        np.array(entry.screen_px),
        entry.fresh,
    )
    model = Network(arrays) if method == "classic" else Estimator(*arrays)
    return Fitted(model, accuracy, np.array(entry.shift))
