"""What a network has learnt: its curve, each feature's effect, and where it is guessing."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..language import _
from .network import Network
from .problem import SAMPLE_ROWS, Problem

CURVE_POINTS = 100
EFFECT_POINTS = 25
EFFECT_ROWS = 200  # a feature's effect is averaged over this many rows
IMPORTANCE_ROWS = 1000
SHUFFLES = 3
# Standard deviations to the nearest row. However dense the data, nearer than this is not "far".
NEVER_FAR = 0.25

Predict = Callable[[pd.DataFrame], np.ndarray]


@dataclass(frozen=True, eq=False)
class Effect:
    """The mean prediction as one feature runs through `values` and the others stay as they are."""

    values: list[float] | list[str]
    predictions: np.ndarray


def grid(problem: Problem, reaching: float | None = None) -> pd.DataFrame:
    """Evenly spaced values of a single feature, across its data and as far as `reaching`."""
    (feature,) = problem.features
    ends = [problem.rows[feature].min(), problem.rows[feature].max()]
    ends += [] if reaching is None else [reaching]
    return pd.DataFrame({feature: np.linspace(min(ends), max(ends), CURVE_POINTS)})


def curve(
    problem: Problem, predict: Predict, reaching: float | None = None
) -> tuple[np.ndarray, np.ndarray]:
    points = grid(problem, reaching)
    return points.iloc[:, 0].to_numpy(), predict(points)


def neuron_parts(network: Network) -> tuple[np.ndarray, np.ndarray]:
    """Each last-layer neuron's share of the curve about its mean, a row each, largest first."""
    points = grid(network.problem)
    parts = network.last_layer_terms(points).T * network.problem.target_scale.spread
    parts -= parts.mean(axis=1, keepdims=True)
    return points.iloc[:, 0].to_numpy(), parts[np.argsort(-np.ptp(parts, axis=1))]


def importance(network: Network) -> pd.Series:
    """How much the mean error grows when a feature is shuffled, largest first."""
    problem = network.problem
    rows = (problem.test if len(problem.test) else problem.training).head(IMPORTANCE_ROWS)
    random = np.random.default_rng(0)
    repeated = pd.concat([rows] * SHUFFLES, ignore_index=True)

    def error(changed: pd.DataFrame) -> float:
        return float((changed[problem.target] - network.predict(changed)).abs().mean())

    errors = {}
    for feature in problem.features:
        shuffled = repeated.copy(deep=False)
        shuffled[feature] = random.permutation(repeated[feature].to_numpy())
        errors[feature] = error(shuffled)
    return pd.Series(errors).sort_values(ascending=False) - error(rows)


def effect(network: Network, feature: str) -> Effect:
    problem = network.problem
    values = problem.encoding.categories.get(feature) or _spread_over(problem.training[feature])
    rows = problem.training.head(EFFECT_ROWS)
    varied = pd.concat([rows] * len(values), ignore_index=True)
    varied[feature] = np.repeat(values, len(rows))
    return Effect(values, network.predict(varied).reshape(len(values), -1).mean(axis=1))


def typical_row(problem: Problem) -> dict[str, float | str]:
    """The real row nearest the middle. Each feature's median need not occur with the others'."""
    rows = problem.training.head(SAMPLE_ROWS)[list(problem.features)]
    points = problem.standard_encoding.inputs(rows)
    return rows.iloc[np.abs(points - np.median(points, axis=0)).sum(axis=1).argmin()].to_dict()


def outside_the_data(problem: Problem, values: Mapping[str, float | str]) -> list[str]:
    """Why a prediction for these values is a guess, if it is one."""
    warnings = []
    for feature in problem.encoding.numbers:
        low, high = problem.training[feature].agg(["min", "max"])
        if not low <= values[feature] <= high:
            warnings.append(
                _(
                    "{feature} is outside the data: the training rows run from {low:.6g} to "
                    "{high:.6g}, so this prediction is a guess.",
                    feature=problem.dataset.label(feature),
                    low=low,
                    high=high,
                )
            )
    if not warnings and _far_from_every_row(problem, pd.DataFrame([values])):
        warnings.append(
            _(
                "This is outside the data: it is within range, but no training row is close to "
                "it, so this prediction is a guess."
            )
        )
    return warnings


def _spread_over(column: pd.Series) -> list[float]:
    if column.nunique() <= EFFECT_POINTS:
        return sorted(column.unique())
    return np.linspace(column.quantile(0.01), column.quantile(0.99), EFFECT_POINTS).tolist()


def _far_from_every_row(problem: Problem, row: pd.DataFrame) -> bool:
    """Further from its nearest training row than 99% of the training rows are from theirs."""
    usual = np.quantile(problem.sample_distances().min(axis=1), 0.99)
    inputs = problem.standard_encoding.inputs
    nearest = np.linalg.norm(inputs(problem.training) - inputs(row), axis=1).min()
    return bool(nearest > max(usual, NEVER_FAR))
