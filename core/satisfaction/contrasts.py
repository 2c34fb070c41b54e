"""Tests on daily series, for findings and verdicts.

A day's value is its series' level, plus the known noise of its visits, plus an effect of the day
that may run on into the following days. Series are tested side by side, a row each, and what
they say about days is pooled.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from .intervals import FEWEST_DAYS
from .scores import ratio

# Fewer visits than this are too far from a bell curve for the small p-values that Holm asks for.
FEWEST_TESTED_VISITS = 30
# The share of a day's effect that is still there the next day, in ordinary weather.
USUAL_PERSISTENCE = 0.5
# Beyond this a few weeks cannot tell persistence from a change of level.
MOST_PERSISTENCE = 0.8
# How many days' worth of evidence the other spots lend on how much a spot's days scatter.
BORROWED_DAYS = 12
# A day's own effect at a spot, in points, as a first guess for weighing busy against quiet days.
_TYPICAL_DAY_EFFECT = 2.5


@dataclass(frozen=True)
class Series:
    """A row for each spot and a column for each day. Where `visits` is 0 the rest means nothing."""

    values: np.ndarray
    noise: np.ndarray  # the variance that comes from seeing only so many visits
    visits: np.ndarray

    @classmethod
    def of(cls, readable: np.ndarray, points: np.ndarray, visit_variance: np.ndarray) -> "Series":
        noise = ratio(visit_variance[:, None], readable, 1)
        return cls(ratio(points, readable, 0), noise, readable)

    def weights(self, day_variance: float = _TYPICAL_DAY_EFFECT**2) -> np.ndarray:
        return (self.visits > 0) / (self.noise + day_variance)

    def means(self) -> np.ndarray:
        return _mean(self.values, self.weights())


@dataclass(frozen=True)
class Contrast:
    """An entry for each series. The error is NaN for those with too little data to test."""

    size: np.ndarray
    error: np.ndarray
    freedom: np.ndarray

    def p_values(self) -> np.ndarray:
        return 2 * stdtr(self.freedom, -np.abs(self.size) / self.error)

    def margins(self, risk: float = 0.05) -> np.ndarray:
        return stdtrit(self.freedom, 1 - risk / 2) * self.error


def against_others(series: Series) -> tuple[Series, np.ndarray]:
    """Take from each value what that day did to the other spots, leaving out unshared days.

    Also gives the level of those others for each spot, which the values are to be held against.
    """
    weights = series.weights() * ((series.visits > 0).sum(0) > 1)
    levels = np.zeros((len(weights), 1))
    # Levels and days are fitted in turn, so that a good spot's camera going off is no bad day.
    for _ in range(12):
        days = _mean((series.values - levels).T, weights.T)
        levels = _mean(series.values - days, weights)[:, None]
    others = np.where(weights > 0, weights.sum(0) - weights, 0)

    def of_others(values: np.ndarray) -> np.ndarray:
        return ratio((weights * values).sum(0) - weights * values, others, 0)

    relative = Series(
        series.values - of_others(series.values - levels),
        series.noise + ratio(of_others(weights * series.noise), others, 0),
        np.minimum(series.visits, series.visits.sum(0) - series.visits),
    )
    return relative, _mean(of_others(levels), relative.weights())


def contrast(series: Series, sides: np.ndarray, wary: bool = True) -> Contrast:
    """The mean of the days whose side is 1, less the mean of those whose side is -1, if any.

    A wary test takes days to persist at least as usual, whatever these few days suggest.
    """
    signs = [sign for sign in (1, -1) if (sides == sign).any()]
    seen = (series.visits > 0) & (sides != 0)
    testable = np.full(len(seen), 1 in signs)
    for sign in signs:
        testable &= (seen & (sides == sign)).sum(1) >= FEWEST_DAYS
        testable &= series.visits[:, sides == sign].sum(1) >= FEWEST_TESTED_VISITS
    result = Contrast(*np.full((3, len(seen)), np.nan))
    if testable.any():
        kept = Series(series.values[testable], series.noise[testable], seen[testable])
        found = _test(kept, [sides == sign for sign in signs], wary)
        result.size[testable], result.error[testable], result.freedom[testable] = found
    return result


def holm(p_values: np.ndarray, risk: float) -> np.ndarray:
    """Which tests pass, so that the chance of any false pass is at most `risk`."""
    order = np.argsort(p_values)
    passed = np.empty(len(order), bool)
    passed[order] = np.logical_and.accumulate(
        p_values[order] * np.arange(len(order), 0, -1) <= risk
    )
    return passed


def _test(series: Series, groups: list[np.ndarray], wary: bool) -> tuple[np.ndarray, ...]:
    freedom = series.visits.sum(1) - len(groups)
    day_variance = _day_variance(series, groups, freedom.sum())
    weights = series.weights(day_variance)
    residuals = _residuals(series.values, weights, groups) * np.sqrt(weights)
    # Spots that are held against each other make one independent series fewer than there are.
    independent = max(len(weights) - 1, 1) / len(weights)

    measured, doubt = _next_day_correlation(residuals, series.visits, len(groups), independent)
    persistence = max(measured, USUAL_PERSISTENCE)
    day_share = day_variance * weights.sum(1) / series.visits.sum(1)
    correlation = np.maximum(measured, wary * USUAL_PERSISTENCE * day_share)

    def variance(loadings: np.ndarray) -> np.ndarray:
        """Of a sum of standardised days."""
        carried = loadings.copy()
        # Each step doubles the days that reach a later one; after 64 nothing is left of them.
        for lag in (1, 2, 4, 8, 16, 32):
            carried[:, lag:] += persistence**lag * carried[:, :-lag]
        products = (loadings[:, 1:] * carried[:, :-1]).sum(1)
        return (loadings**2).sum(1) + 2 * correlation * products

    totals = [(weights * group).sum(1) for group in groups]
    loadings = [
        np.sqrt(weights) * g / total[:, None] for g, total in zip(groups, totals, strict=True)
    ]
    means = [_mean(series.values, weights * group) for group in groups]
    # Days that are alike lie closer to their own mean than their true scatter would have them.
    absorbed = sum(variance(part) * total for part, total in zip(loadings, totals, strict=True))
    scatter = (residuals**2).sum(1) / (series.visits.sum(1) - absorbed)
    borrowed = np.minimum(BORROWED_DAYS, freedom.sum() * independent - freedom).clip(0)
    pooled = np.average(scatter, weights=freedom)
    scatter = (freedom * scatter + borrowed * pooled) / (freedom + borrowed)
    scatter = np.maximum(scatter, 1 - day_share)  # never less than the visits' own noise

    freedom = (freedom + borrowed) / (1 + 2 * correlation**2 / (1 - persistence**2))
    if not wary:
        # Satterthwaite's rule, for the doubt in the measured correlation.
        freedom = 1 / (1 / freedom + doubt * (2 / (1 - persistence + 2 * correlation)) ** 2 / 2)
    spread = variance(loadings[0] - sum(loadings[1:]))
    return means[0] - sum(means[1:]), np.sqrt(scatter * spread), freedom


def _day_variance(series: Series, groups: list[np.ndarray], freedom: int) -> float:
    """Paule and Mandel's estimate: the variance at which the weighted residuals have their due."""
    variance = 0.0
    for _ in range(8):
        weights = series.weights(variance)
        squares = weights * _residuals(series.values, weights, groups) ** 2
        excess = squares.sum() - freedom
        if excess < 0.001 * freedom:
            break
        variance += excess / (weights * squares).sum() * squares.sum() / freedom
    return variance


def _next_day_correlation(
    residuals: np.ndarray, seen: np.ndarray, means: int, independent: float
) -> tuple[float, float]:
    """The correlation of neighbouring days, and the variance of that estimate."""
    pairs = (seen[:, 1:] & seen[:, :-1]).sum()
    if pairs < FEWEST_DAYS * len(seen):
        return 0.0, 0.0
    product = (residuals[:, 1:] * residuals[:, :-1]).sum() / pairs
    plain = float(ratio(product, (residuals**2).sum() / seen.sum(), 0))
    # Kendall's correction: taking means out of a short series hides part of its correlation.
    unbiased = plain + (1 + 3 * plain) * means * len(seen) / seen.sum()
    return min(max(unbiased, 0), MOST_PERSISTENCE), 1 / (pairs * independent)


def _residuals(values: np.ndarray, weights: np.ndarray, groups: list[np.ndarray]) -> np.ndarray:
    return values - sum(_mean(values, weights * group)[:, None] * group for group in groups)


def _mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return ratio((values * weights).sum(1), weights.sum(1), 0)
