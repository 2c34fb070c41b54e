"""Turns stored sums into points of the index, corrected for each model's errors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from datetime import date
from typing import Self

import numpy as np

from ..store.spots import Spot
from ..store.tallies import Tallies

FULL_SCALE = 100.0


def points(grouping: Sequence[int], response: Sequence[Sequence[float]] | None) -> np.ndarray:
    """Points for each probability, such that a model's mean output earns the true index.

    A face that truly shows expression i gives `response[i]` on average, so the points solve
    `response @ points = grouping`. This is probabilistic adjusted classify-and-count, kept linear
    so that sums over hours, days and models can be added up without bias.
    """
    wanted = FULL_SCALE * np.array(grouping, float)
    return wanted if response is None else np.linalg.lstsq(np.array(response), wanted)[0]


@dataclass(frozen=True)
class Sums:
    """Arrays that all begin with an axis of spots and an axis of days."""

    def pick(self, spots: np.ndarray | slice, days: slice = slice(None)) -> Self:
        return type(self)(*(getattr(self, field.name)[spots, days] for field in fields(self)))

    def together(self) -> Self:
        """All the spots as one."""
        return type(self)(*(getattr(self, f.name).sum(0, keepdims=True) for f in fields(self)))


@dataclass(frozen=True)
class Daily(Sums):
    readable: np.ndarray  # visits that count in the index
    points: np.ndarray
    squares: np.ndarray  # of each visit's points
    leading: np.ndarray  # visits by leading expression, the unreadable last
    dwell: np.ndarray  # visits by class of dwell time
    dwell_s: np.ndarray

    def visit_variance(self) -> np.ndarray:
        """How much one visit's points scatter, at each spot."""
        return visit_variance(self.readable.sum(1), self.points.sum(1), self.squares.sum(1))


@dataclass(frozen=True)
class Hourly(Sums):
    visits: np.ndarray
    readable: np.ndarray
    points: np.ndarray
    filmed_s: np.ndarray


def visit_variance(count: np.ndarray, total: np.ndarray, squares: np.ndarray) -> np.ndarray:
    """One imagined extreme visit is added, so that a few who look alike do not seem certain."""
    return (squares - total**2 / np.maximum(count, 1) + FULL_SCALE**2) / np.maximum(count, 1)


class Scorer:
    """Lays tallies out by spot and day. Days that are left out stay empty, like any gap."""

    def __init__(
        self,
        tallies: Tallies,
        spots: Sequence[Spot],
        responses: Mapping[str, list[list[float]]],
        left_out: Sequence[date],
    ) -> None:
        self._tallies = tallies
        self._count = len(spots)
        position = {spot.id: at for at, spot in enumerate(spots)}
        self._spots = np.array([position.get(key, -1) for key in tallies.spot_ids.tolist()], int)
        self._kept = (self._spots >= 0) & ~np.isin(tallies.days, [d.toordinal() for d in left_out])
        self._points = np.zeros((len(tallies.days), 7))
        for model in set(tallies.models):
            rows = self._kept & (tallies.models == model)
            by_spot = np.array([points(spot.grouping, responses.get(model)) for spot in spots])
            self._points[rows] = by_spot.reshape(-1, 7)[self._spots[rows]]
        hours, rows = tallies.hours, tallies.hour_rows
        self._hour_points = np.einsum("hi,hi->h", hours["probabilities"], self._points[rows])

    def daily(self, first: date, length: int) -> Daily:
        totals = self._tallies.totals
        cells, kept = self._cells(first, length)

        def spread(values: np.ndarray) -> np.ndarray:
            laid_out = np.zeros((self._count * length, *values.shape[1:]))
            np.add.at(laid_out, cells[kept], values[kept])
            return laid_out.reshape(self._count, length, *values.shape[1:])

        leading = spread(totals["leading"])
        squares = np.einsum("ri,rij,rj->r", self._points, totals["products"], self._points)
        return Daily(
            leading[..., :-1].sum(-1),
            spread(np.bincount(self._tallies.hour_rows, self._hour_points, len(totals))),
            spread(squares),
            leading,
            spread(totals["dwell"]),
            spread(totals["dwell_s"]),
        )

    def hourly(self, first: date, length: int) -> Hourly:
        hours, rows = self._tallies.hours, self._tallies.hour_rows
        cells, kept = (values[rows] for values in self._cells(first, length))
        cells = (cells * 24 + hours["hour"])[kept]
        shape = self._count, length, 24
        return Hourly(
            *(
                np.bincount(cells, values[kept], self._count * length * 24).reshape(shape)
                for values in (
                    hours["visits"],
                    hours["readable"],
                    self._hour_points,
                    hours["filmed_s"],
                )
            )
        )

    def _cells(self, first: date, length: int) -> tuple[np.ndarray, np.ndarray]:
        days = self._tallies.days - first.toordinal()
        return self._spots * length + days, self._kept & (days >= 0) & (days < length)


def ratio(top: np.ndarray | float, bottom: np.ndarray | float, empty: float = np.nan) -> np.ndarray:
    """Division, with `empty` where there is nothing to divide by."""
    top, bottom = np.broadcast_arrays(top, bottom)
    return np.divide(top, bottom, out=np.full(top.shape, empty, float), where=bottom > 0)
