"""A simulated site, in memory and apart from real data, with stories for the report to find.

Only visits, fixes, notes and ratings are planted. The report is told nothing of the stories.
"""

from dataclasses import dataclass
from datetime import date, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import sqlalchemy as sa
from numpy.random import Generator

from ..labels import EXPRESSIONS, LABELS
from ..language import N_, _, translate
from ..store import logbook, schema, tallies
from ..store.database import scratch_site, writing
from ..store.spots import DEFAULT_GROUPING, spot_for

DAYS = 12 * 7
_HOURS = np.arange(9, 18)
_CROWD_BY_HOUR = np.array([6, 10, 13, 12, 12, 15, 15, 11, 6]) / 100
_HOLIDAY, _STORM = 60, 72
_ZONE = ZoneInfo("UTC")


@dataclass(frozen=True)
class _Spot:
    name: str
    visits: int  # on a weekday
    index: float = 24
    dwell_s: float = 6
    weekend_afternoons: float = 0
    crowding: float = 0  # points for each doubling of the crowd
    fix: tuple[int, str, float] | None = None  # its day, what was done, and what that truly did
    camera_off: range = range(0)
    thrilling: bool = False  # fear is what people came for


_SPOTS = (
    _Spot(N_("Ticket Gate"), 420, dwell_s=9, weekend_afternoons=-16),
    _Spot(N_("Cable Car"), 240, index=14, dwell_s=22, crowding=-7),
    _Spot(N_("Summit View"), 220, index=35, dwell_s=14),
    _Spot(N_("Glass Bridge"), 200, thrilling=True),
    _Spot(N_("Food Court"), 260, index=14, fix=(35, N_("Opened a second counter"), 10)),
    _Spot(N_("Old Street"), 260, index=29, fix=(70, N_("Took out the benches"), -10)),
    _Spot(N_("Lakeside Walk"), 160, fix=(79, N_("Put up shade sails"), 0)),
    _Spot(
        N_("Temple Garden"), 140, fix=(28, N_("Repainted the signs"), 0), camera_off=range(63, 67)
    ),
)


def demo_site(today: date) -> sa.Engine:
    """Twelve weeks to the last Sunday, so that every day's demo has the same figures."""
    first = today - timedelta(today.weekday() + DAYS)
    rng = np.random.default_rng(0)
    weather = np.convolve(rng.normal(0, 2.5, DAYS + 3), 0.5 ** np.arange(4), "valid")
    weather += np.linspace(-2, 2, DAYS) - 25 * (np.arange(DAYS) == _STORM)
    engine = scratch_site()
    with writing(engine) as connection:
        site = {"name": _("Demo Valley"), "zone": _ZONE.key, "tallied_zone": _ZONE.key}
        connection.execute(schema.site.update().values(site))
        for spot in _SPOTS:
            _plant(connection, spot, first, weather, rng)
        notes = [(_HOLIDAY, _("Public holiday"), False), (_STORM, _("Storm"), True)]
        logbook.put_notes(
            connection,
            [logbook.DayNote(first + timedelta(day), *rest) for day, *rest in notes],  # type: ignore[arg-type]
        )
    return engine


def _plant(
    connection: sa.Connection, spot: _Spot, first: date, weather: np.ndarray, rng: Generator
) -> None:
    grouping = list(DEFAULT_GROUPING)
    grouping[EXPRESSIONS.index("fear")] = 1 if spot.thrilling else -1
    spot_id = spot_for(connection, translate(spot.name), grouping)
    days = np.arange(DAYS)[:, None]
    weekend = days % 7 >= 5
    busy = np.where(weekend | (days == _HOLIDAY), 1.7, 1) * np.where(days == _STORM, 0.2, 1)
    crowd = spot.visits * busy * _CROWD_BY_HOUR * rng.lognormal(0, 0.15, (DAYS, len(_HOURS)))
    index = spot.index + weather[:, None] + rng.normal(0, 1.5, (DAYS, 1))
    index = index + spot.weekend_afternoons * (weekend & (_HOURS >= 12))
    index += spot.crowding * np.log2(crowd / crowd.mean())
    if spot.fix:
        day, description, effect = spot.fix
        index += effect * (days >= day)
        logbook.add_fix(
            connection, translate(spot.name), first + timedelta(day), translate(description), 14
        )
    hour_ms = tallies.midnight_ms(first, _ZONE) + (days * 24 + _HOURS) * 3_600_000
    running = [day for day in range(DAYS) if day not in spot.camera_off]
    counts = rng.poisson(crowd[running]).ravel()
    visits = _visits(spot, index[running].ravel().repeat(counts), rng)
    visits["start_ms"] = hour_ms[running].ravel().repeat(counts)
    filmed = [(hours[0], hours[-1] + 3_600_000) for hours in hour_ms[running]]
    tallies.store(connection, spot_id, visits, filmed, _ZONE)

    surveyed = np.arange(2, DAYS, 3).repeat(10)
    ratings = rng.normal(2.7 + index.mean(1)[surveyed] / 22, 0.8).round().clip(1, 5)
    rows = [
        {
            "id": spot_id << 16 | n,
            "spot_id": spot_id,
            "day": first + timedelta(day),
            "rating": rating,
        }
        for n, (day, rating) in enumerate(zip(surveyed.tolist(), ratings.tolist(), strict=True))
    ]
    connection.execute(schema.ratings.insert(), rows)


def _visits(spot: _Spot, index: np.ndarray, rng: Generator) -> pd.DataFrame:
    """A visit for each entry of `index`, which is what such visits come to on average."""

    def draw(**shares: float) -> np.ndarray:
        return rng.choice([LABELS.index(name) for name in shares], len(index), p=[*shares.values()])

    fear = 0.4 * spot.thrilling
    dread = 0.15 * (not spot.thrilling)
    positive = draw(happy=1 - fear, fear=fear)
    negative = draw(angry=0.35, disgust=0.08, fear=dread, sad=0.57 - dread)
    luck = rng.random(len(index))
    labels = np.select(
        [rng.random(len(index)) < 0.12, luck < 0.21 + index / 200, luck < 0.42, luck < 0.48],
        [LABELS.index("unreadable"), positive, negative, LABELS.index("surprise")],
        LABELS.index("neutral"),
    )
    return pd.DataFrame(
        {
            "seconds": rng.lognormal(np.log(spot.dwell_s), 0.8, len(index)),
            "expression": pd.Categorical.from_codes(labels, LABELS),
            "model": pd.Categorical.from_codes(np.zeros(len(index), int), [schema.NO_MODEL]),
            **{name: labels == at for at, name in enumerate(EXPRESSIONS)},
        }
    )
