"""What the network has to beat: the mean, a straight line and a quadratic."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

from .job import errors_by_set
from .network import in_chunks
from .problem import Encoding, Problem

DEGREES = {"mean": 0, "line": 1, "quadratic": 2}
# A quadratic multiplies features with each other only while rows are plenty and that is quick.
ROWS_PER_PRODUCT = 10
MAX_PRODUCTS = 120
NEIGHBOURS = 4
STRENGTH_OF_PURE_NOISE = 35  # chosen by validation on several small tables, clean and noisy
LEAST_STRENGTH = 0.01
# For each training row. More than this pulls every weight to zero, however plain the slope.
MOST_PENALTY = 0.05
RANK_TOLERANCE = 1e-11  # categories' flags add up to the constant term, which must not count twice


@dataclass(frozen=True, eq=False)
class Polynomial:
    encoding: Encoding
    degree: int
    products: list[tuple[int, int]]
    coefficients: np.ndarray

    def predict(self, rows: pd.DataFrame) -> np.ndarray:
        return np.concatenate([self.terms(chunk) @ self.coefficients for chunk in in_chunks(rows)])

    def terms(self, rows: pd.DataFrame) -> np.ndarray:
        x = self.encoding.inputs(rows, float) if self.degree else np.empty((len(rows), 0))
        left, right = np.array(self.products, int).reshape(-1, 2).T
        return np.hstack([np.ones((len(x), 1)), x, x[:, left] * x[:, right]])


@dataclass(frozen=True, eq=False)
class Baseline:
    polynomial: Polynomial
    errors: dict[str, float]  # the same keys as in an epoch of the network's history


def fit_baselines(problem: Problem) -> dict[str, Baseline]:
    """By least squares on the training rows."""
    baselines = {}
    for name, degree in DEGREES.items():
        polynomial = _fit(problem, degree)
        misses = polynomial.predict(problem.rows) - problem.actual
        baselines[name] = Baseline(polynomial, errors_by_set(misses, problem.training_rows))
    return baselines


def automatic_strength(problem: Problem, baselines: Mapping[str, Baseline]) -> float:
    """A penalty to suit the noise: the share of the target that simple models cannot explain.

    No one strength serves: what suits clean data lets the network memorise a noisy table.
    """
    rows, errors = problem.training_rows, []
    for baseline in baselines.values():
        # Generalised cross-validation, which charges a fit for each of its terms.
        if (freedom := 1 - len(baseline.polynomial.coefficients) / rows) > 0:
            errors.append(baseline.errors["train_mse"] / freedom**2)
    # Neighbours see shapes, such as waves, that look like noise to a quadratic.
    distances = problem.sample_distances()
    nearest = np.argpartition(distances, NEIGHBOURS - 1, axis=1)[:, :NEIGHBOURS]
    actual = problem.actual[: len(distances)]
    errors.append(np.square(actual - actual[nearest].mean(axis=1)).mean())
    noise = min(errors) / baselines["mean"].errors["train_mse"]
    strength = np.clip(STRENGTH_OF_PURE_NOISE * noise**2, LEAST_STRENGTH, MOST_PENALTY * rows)
    return float(f"{strength:.2g}")


def _fit(problem: Problem, degree: int) -> Polynomial:
    encoding = problem.standard_encoding
    numbers = range(len(encoding.numbers) if degree == 2 else 0)
    products = list(combinations_with_replacement(numbers, 2))
    if len(products) > min(problem.training_rows / ROWS_PER_PRODUCT, MAX_PRODUCTS):
        products = [(i, i) for i in numbers]
    unfitted = Polynomial(encoding, degree, products, np.empty(0))
    gram, moments = np.zeros(()), np.zeros(())
    for chunk in in_chunks(problem.training):
        terms = unfitted.terms(chunk)
        gram = gram + terms.T @ terms
        moments = moments + terms.T @ chunk[problem.target].to_numpy()
    coefficients = np.linalg.lstsq(gram, moments, rcond=RANK_TOLERANCE)[0]
    return Polynomial(encoding, degree, products, coefficients)
