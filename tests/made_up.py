"""Recordings with known contents, for the tests of the store and the report."""

import uuid
from datetime import date, datetime, timedelta
from functools import partial
from itertools import product

import numpy as np

from core.labels import EXPRESSIONS
from core.store.imports import import_table
from core.tables import read_table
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


def bring(engine, kind, text):
    """Import a CSV file with this text. The installed model is BLURRY."""
    read = partial(read_table, "table.csv", text.encode())
    return import_table(engine, kind, read, lambda: BLURRY)


def visits_csv(
    days, first=date(2026, 3, 2), index=lambda spot, day, hour: 20, spots=("Gate",), hourly=40
):
    """True labels from 9 to 17 each day, whose mean is `index`."""
    rng = np.random.default_rng(0)
    lines = ["spot,start,expression"]
    for spot, day, hour in product(spots, range(days), range(9, 17)):
        half = index(spot, day, hour) / 200
        labels = rng.choice(["happy", "sad", "neutral"], hourly, p=[0.2 + half, 0.2 - half, 0.6])
        name = spot.replace('"', '""')
        lines += [f'"{name}",{first + timedelta(day)} {hour}:30,{label}' for label in labels]
    return "\n".join(lines)
