"""A data set made ready for a network: complete rows, split, and scaled by the training rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..errors import UserError
from ..language import _, translate
from .columns import MAX_CATEGORIES
from .dataset import MIN_ROWS, Dataset
from .recipe import Recipe

MAX_INPUTS = 300  # a feature of numbers is one input, and each category is another
MAX_VALUES = 30_000_000  # rows times inputs: 120 MB, in the server and again in the worker
MIN_TRAINING_ROWS = 5
SAMPLE_ROWS = 1000  # enough to judge how dense and how noisy the rows are


@dataclass(frozen=True, eq=False)
class Scale:
    offset: np.ndarray
    spread: np.ndarray

    @classmethod
    def fit(cls, values: np.ndarray, scaling: str) -> "Scale":
        span = np.ptp(values, axis=0)
        offset, spread = {
            "standard": (values.mean(axis=0), values.std(axis=0)),
            "minmax": (values.min(axis=0), span),
            "none": (np.zeros_like(span), np.ones_like(span)),
        }[scaling]
        return cls(np.asarray(offset), np.where(span > 0, spread, 1))

    def apply(self, values: np.ndarray) -> np.ndarray:
        return (values - self.offset) / self.spread

    def undo(self, scaled: np.ndarray) -> np.ndarray:
        return scaled * self.spread + self.offset


@dataclass(frozen=True, eq=False)
class Encoding:
    """Features to inputs: the scaled numbers, then a 0 or 1 for each category seen in training."""

    numbers: list[str]
    categories: dict[str, list[str]]
    scale: Scale

    @classmethod
    def fit(cls, features: pd.DataFrame, scaling: str) -> "Encoding":
        numbers = list(features.select_dtypes(float))
        categories = {c: list(features[c].unique()) for c in features if c not in numbers}
        return cls(numbers, categories, Scale.fit(features[numbers].to_numpy(float), scaling))

    @property
    def names(self) -> list[str]:
        flags = [f"{c} = {value}" for c, values in self.categories.items() for value in values]
        return self.numbers + flags

    def inputs(self, rows: pd.DataFrame, dtype: type = np.float32) -> np.ndarray:
        blocks = [self.scale.apply(rows[self.numbers].to_numpy(float))]
        for column, values in self.categories.items():
            blocks.append(pd.Index(values).get_indexer(rows[column])[:, None] == range(len(values)))
        return np.hstack(blocks, dtype=dtype)


@dataclass(frozen=True, eq=False)
class Problem:
    """`rows` are shuffled, the training rows first, and hold the features and the target."""

    dataset: Dataset
    features: tuple[str, ...]
    target: str
    rows: pd.DataFrame
    training_rows: int
    encoding: Encoding
    target_scale: Scale
    rows_lacking: Mapping[str, int]  # each row left out counts under its first empty column
    columns_left_out: Mapping[str, str]

    @property
    def training(self) -> pd.DataFrame:
        return self.rows.iloc[: self.training_rows]

    @property
    def test(self) -> pd.DataFrame:
        return self.rows.iloc[self.training_rows :]

    @property
    def has_curve(self) -> bool:
        return len(self.features) == len(self.encoding.numbers) == 1

    @property
    def rows_left_out(self) -> int:
        return sum(self.rows_lacking.values()) + self.dataset.has_total_row

    @cached_property
    def actual(self) -> np.ndarray:
        return self.rows[self.target].to_numpy()

    @cached_property
    def standard_encoding(self) -> Encoding:
        """For measuring distances and fitting baselines, whatever scaling the network uses."""
        return Encoding.fit(self.training[list(self.features)], "standard")

    def sample_distances(self) -> np.ndarray:
        """Between each two of the first training rows. A row is no neighbour of itself."""
        points = self.standard_encoding.inputs(self.training.head(SAMPLE_ROWS), float)
        squares = np.square(points).sum(axis=1)
        distances = np.sqrt(np.maximum(squares[:, None] + squares - 2 * points @ points.T, 0))
        np.fill_diagonal(distances, np.inf)
        return distances

    def notices(self) -> list[str]:
        """What was left out, and why."""
        label, notices = self.dataset.label, []
        if self.rows_left_out:
            causes = [
                _("{count:,} with no {column}", count=count, column=label(column))
                for column, count in self.rows_lacking.items()
            ] + [_("the row of totals")] * self.dataset.has_total_row
            notices.append(
                _(
                    "Rows left out: {count:,} ({causes}).",
                    count=self.rows_left_out,
                    causes=", ".join(causes),
                )
            )
        if self.columns_left_out:
            columns = [f"{label(c)} ({translate(why)})" for c, why in self.columns_left_out.items()]
            notices.append(_("Left out of all features: {columns}.", columns=", ".join(columns)))
        return notices


def prepare(dataset: Dataset, recipe: Recipe) -> Problem:
    target = dataset.column(recipe.target)
    features = tuple(dict.fromkeys(map(dataset.column, recipe.features)))
    features = features or dataset.usable_features(target)
    _check_columns(dataset, features, target)
    chosen = dataset.values[[target, *features]]
    empty = chosen.isna()
    lacking = empty[empty.any(axis=1)].idxmax(axis=1).value_counts().to_dict()
    complete = chosen.dropna()
    if len(complete) < MIN_ROWS:
        raise UserError(
            "Only {rows} rows have a value in every chosen column, and {least} are needed. "
            "“{column}” is empty most often.",
            rows=len(complete),
            least=MIN_ROWS,
            column=empty.sum().idxmax(),
        )
    rows = complete.iloc[np.random.default_rng(recipe.seed).permutation(len(complete))]
    test_rows = max(round(len(rows) * recipe.test_share), int(recipe.test_share > 0))
    training = rows.iloc[: len(rows) - test_rows]
    _check_training_rows(training, target)
    encoding = Encoding.fit(training[list(features)], recipe.scaling)
    _check_size(len(rows), len(encoding.names))
    unused = {c: why for c, why in dataset.unusable.items() if c not in chosen}
    return Problem(
        dataset,
        features,
        target,
        rows,
        len(training),
        encoding,
        Scale.fit(training[target].to_numpy(), recipe.scaling),
        lacking,
        {} if recipe.features else unused,
    )


def _check_columns(dataset: Dataset, features: tuple[str, ...], target: str) -> None:
    for column in (target, *features):
        if fault := dataset.faults.get(column):
            raise UserError(fault.template, **fault.values)
    if not dataset.is_number(target):
        raise UserError("The target “{column}” holds text, and must hold numbers.", column=target)
    if target in features:
        raise UserError("“{column}” is the target, so it cannot be a feature too.", column=target)
    if not features:
        raise UserError(
            "{file} has nothing to predict from: any other columns are names or ids, constant, "
            "or mostly empty.",
            file=dataset.name,
        )
    for column in features:
        if not dataset.is_number(column) and dataset.values[column].nunique() > MAX_CATEGORIES:
            raise UserError(
                "“{column}” holds text with more than {limit} different values, too many for "
                "categories.",
                column=column,
                limit=MAX_CATEGORIES,
            )


def _check_training_rows(training: pd.DataFrame, target: str) -> None:
    if len(training) < MIN_TRAINING_ROWS:
        raise UserError(
            "Too few rows are left to train on: {rows}. Lower the test share.", rows=len(training)
        )
    if training[target].nunique() == 1:
        raise UserError(
            "The target “{column}” is constant: it is {value:g} in every training row, so there "
            "is nothing to learn.",
            column=target,
            value=training[target].iloc[0],
        )


def _check_size(rows: int, inputs: int) -> None:
    if inputs > MAX_INPUTS or rows * inputs > MAX_VALUES:
        raise UserError(
            "These features make {inputs} inputs, counting one for each category. With {rows:,} "
            "rows the limit is {limit}: choose fewer features.",
            inputs=inputs,
            rows=rows,
            limit=min(MAX_INPUTS, MAX_VALUES // rows),
        )
