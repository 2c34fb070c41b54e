"""Recordings with known contents, for the tests of the store and the report."""

import uuid
from datetime import datetime

import numpy as np

from core.labels import EXPRESSIONS
from core.visits import ModelProfile, Recording, Visit

PERFECT = ModelProfile("perfect", tuple(map(tuple, np.eye(7))))
BLURRY = ModelProfile("blurry", tuple(map(tuple, 0.65 * np.eye(7) + 0.05)))


def recording(*expressions, start="2026-05-01T10:00+08:00", seconds=60, model=PERFECT, **fields):
    """A video in which `model` sees a visit with each expression, a second apart."""
    visits = tuple(
        Visit(number, 3.0, 0, 15, None, name)
        if name == "unreadable"
        else Visit(number, 3.0, 15, 0, model.response[EXPRESSIONS.index(name)], name)
        for number, name in enumerate(expressions)
    )
    fields = {"fingerprint": uuid.uuid4().hex, "name": "clip.mp4", "kind": "video"} | fields
    return Recording(
        start_utc=datetime.fromisoformat(start),
        seconds=seconds,
        model=model,
        visits=visits,
        **fields,
    )
