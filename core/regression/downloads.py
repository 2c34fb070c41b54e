"""What a learner takes away: the predictions, the model, and a script that repeats the run."""

import io
import zipfile

import numpy as np

from ..csv_text import csv_file
from ..training import Run
from .job import TRAINER
from .network import Network
from .problem import Problem
from .recipe import HALVING_EPOCHS, LOWEST_RATE_SHARE, RISING_EPOCHS, Recipe

_OPTIMISERS = {
    "adam": "Adam()",
    "rmsprop": "RMSprop()",
    "momentum": "SGD(momentum=0.9)",
    "sgd": "SGD()",
}
_SCALES = {
    "standard": "values.mean(0), np.where(np.ptp(values, 0) > 0, values.std(0), 1)",
    "minmax": "values.min(0), np.where(np.ptp(values, 0) > 0, np.ptp(values, 0), 1)",
    "none": "0, 1",
}
_LOAD_CARS = """from vega_datasets import data

table = data.cars()
table["Year"] = table["Year"].dt.year
table = table[[TARGET, *NUMBERS, *CATEGORIES]].dropna()"""
_LOAD_OWN = """names = [TARGET, *NUMBERS, *CATEGORIES]
path = __file__.removesuffix("train.py") + "rows.csv"
kinds = dict.fromkeys(CATEGORIES, str)
table = pd.read_csv(path, header=0, names=names, dtype=kinds, keep_default_na=False)"""
_SCRIPT = '''"""Repeats a run of VistaPulse's regression playground. Needs: {needs}"""

import keras
import numpy as np
import pandas as pd

TARGET = {target!r}
NUMBERS = {numbers!r}
CATEGORIES = {categories!r}
SEED, TRAINING_ROWS, EPOCHS, BATCH = {seed}, {training_rows}, {epochs}, {batch}

{load}
table = table.iloc[np.random.default_rng(SEED).permutation(len(table))]
train, test = slice(TRAINING_ROWS), slice(TRAINING_ROWS, None)


def scale_of(values):
    return {scale}


x, y = table[NUMBERS].to_numpy(float), table[[TARGET]].to_numpy(float)
(x_offset, x_spread), (y_offset, y_spread) = scale_of(x[train]), scale_of(y[train])
flags = [table[c] == value for c in CATEGORIES for value in table[c].iloc[train].unique()]
x = np.column_stack([(x - x_offset) / x_spread, *flags])
scaled_y = (y - y_offset) / y_spread

penalty = {penalty}
model = keras.Sequential([
    keras.Input((x.shape[1],)),
{layers}
])
random = np.random.default_rng([SEED, 1])
for layer in model.layers:  # Glorot uniform, from the playground's random numbers
    shape = tuple(layer.kernel.shape)
    layer.kernel.assign(random.uniform(-1, 1, shape) * np.sqrt(6 / sum(shape)))
model.compile(keras.optimizers.{optimiser}, "mse")

for epoch in range(EPOCHS):
    model.optimizer.learning_rate = {rate}
    rows = np.random.default_rng([SEED, 2, epoch]).permutation(TRAINING_ROWS)
    model.fit(x[rows], scaled_y[rows], batch_size=BATCH, shuffle=False, verbose=0)

misses = model.predict(x, batch_size=1024, verbose=0) * y_spread + y_offset - y
for name, part in [("train", misses[train]), ("test", misses[test])]:
    if len(part):
        print(f"{{name}}_mse {{np.mean(part**2):.6g}}  {{name}}_mae {{np.mean(abs(part)):.6g}}")
'''


def predictions_file(network: Network) -> bytes:
    """Every row that was used, in the table's order."""
    problem = network.problem
    predicted = network.predict(problem.rows)
    added = {
        "line": problem.rows.index,
        "set": np.where(np.arange(len(predicted)) < problem.training_rows, "train", "test"),
        "predicted": predicted,
        "residual": problem.actual - predicted,
    }
    table = problem.rows[[*problem.features, problem.target]].copy()
    for name, values in added.items():
        while name in table:
            name += "_"
        table[name] = values
    return csv_file(table.sort_index())


def model_file(network: Network) -> bytes:
    """A `.keras` file with the scaling inside. Its inputs are `problem.encoding.names`."""
    encoding, target = network.problem.encoding, network.problem.target_scale
    flags = len(encoding.names) - len(encoding.numbers)
    factors = (1 / encoding.scale.spread).tolist() + [1.0] * flags
    offsets = (-encoding.scale.offset / encoding.scale.spread).tolist() + [0.0] * flags
    scales = (factors, offsets), (float(target.spread), float(target.offset))
    return Run(TRAINER, "keras_file", network.layers, network.arrays(), *scales).wait().result


def script_name(problem: Problem) -> str:
    return "train.py" if problem.dataset.is_cars else "train.zip"


def script_file(problem: Problem, recipe: Recipe) -> bytes:
    """The script, which for a user's own table comes in a ZIP file with the rows that it reads."""
    if problem.dataset.is_cars:
        return _script(problem, recipe, _LOAD_CARS, "tensorflow pandas vega-datasets").encode()
    columns = [problem.target, *problem.encoding.numbers, *problem.encoding.categories]
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("train.py", _script(problem, recipe, _LOAD_OWN, "tensorflow pandas"))
        archive.writestr("rows.csv", csv_file(problem.rows.sort_index()[columns]))
    return file.getvalue()


def _script(problem: Problem, recipe: Recipe, load: str, needs: str) -> str:
    penalty = f"{recipe.regularisation.upper()}({recipe.strength!r} / TRAINING_ROWS)"
    falling = f"max(0.5 ** ((epoch + 1 - {RISING_EPOCHS}) / {HALVING_EPOCHS}), {LOWEST_RATE_SHARE})"
    peak = f" * min(\n        ((epoch + 1) / {RISING_EPOCHS}) ** 2, {falling}\n    )"
    return _SCRIPT.format(
        needs=needs,
        load=load,
        target=problem.target,
        numbers=problem.encoding.numbers,
        categories=list(problem.encoding.categories),
        seed=recipe.seed,
        training_rows=problem.training_rows,
        epochs=recipe.epochs,
        batch=recipe.batch_size(problem.training_rows),
        scale=_SCALES[recipe.scaling],
        penalty="None" if recipe.regularisation == "none" else f"keras.regularizers.{penalty}",
        layers="\n".join(
            f'    keras.layers.Dense({units}, "{activation}", kernel_regularizer=penalty),'
            for units, activation in (*recipe.layers, (1, "linear"))
        ),
        optimiser=_OPTIMISERS[recipe.optimiser],
        rate=repr(float(recipe.rate)) + (peak if recipe.schedule == "peak" else ""),
    )
