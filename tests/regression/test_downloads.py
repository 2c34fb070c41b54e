import io
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from core.regression import downloads
from core.regression.presets import PRESETS
from core.regression.recipe import Layer, Recipe
from core.tables import read_table
from core.training import Run, warm
from tests.regression.tables import dataset_of, houses, trained

KERAS = "tests.regression.keras_jobs"
SMALL = Recipe(layers=(Layer(6, "tanh"), Layer(4, "silu")), epochs=4, schedule="constant")
PRICE = replace(SMALL, features=(), target="price")


@pytest.fixture(scope="module", autouse=True)
def keras_loading():
    warm(KERAS)


def network_of(recipe, dataset=None):
    attempt = trained(recipe, dataset).attempt()
    return attempt, attempt.network(attempt.view())


@pytest.mark.parametrize(
    "recipe",
    [
        replace(PRESETS["classic"].recipe, epochs=10),
        Recipe(features=(), epochs=35, batch=200),
        replace(SMALL, optimiser="rmsprop", regularisation="l1", strength=0.5, seed=3),
        replace(SMALL, optimiser="momentum", features=("Origin",), batch=50),
        replace(SMALL, optimiser="sgd", scaling="none", features=("Cylinders",), rate=0.001),
        replace(SMALL, batch=1, epochs=1, target="price", features=()),
    ],
    ids=["classic", "default", "rmsprop", "momentum", "sgd", "own table over several calls"],
)
def test_the_loop_learns_what_the_scripts_stock_fit_learns(recipe, tmp_path):
    own = recipe.target == "price"
    table = houses(1300).rename(columns={"area": 'it\'s "big"\\{0}'})
    attempt, network = network_of(recipe, dataset_of(table) if own else None)
    problem = attempt.problem
    content = downloads.script_file(problem, attempt.settled)
    if own:
        zipfile.ZipFile(io.BytesIO(content)).extractall(tmp_path)
    else:
        (tmp_path / "train.py").write_bytes(content)
    misses, loss, weights = Run(KERAS, "run_script", tmp_path / "train.py").wait().result
    ours = network.predict(problem.rows) - problem.actual
    np.testing.assert_allclose(ours, misses, atol=0.005 * problem.actual.std())
    assert attempt.view().history[-1]["loss"] == pytest.approx(loss, rel=1e-3)
    for mine, theirs in zip(network.arrays(), weights, strict=True):
        np.testing.assert_allclose(mine, theirs, atol=0.01)
    assert len((tmp_path / "train.py").read_text().splitlines()) < 60


def test_the_keras_file_takes_raw_values_and_answers_in_real_units(tmp_path):
    _, network = network_of(PRICE, dataset_of(houses()))
    rows, encoding = network.problem.rows, network.problem.encoding
    flags = [rows["district"] == name.removeprefix("district = ") for name in encoding.names[2:]]
    raw = np.column_stack([rows[encoding.names[:2]], *flags]).astype("float32")
    (tmp_path / "network.keras").write_bytes(downloads.model_file(network))
    predicted = Run(KERAS, "predict", tmp_path / "network.keras", raw).wait().result
    np.testing.assert_allclose(predicted, network.predict(rows), rtol=1e-4)


def test_predictions_come_in_the_tables_order_and_overwrite_no_column():
    table = houses().rename(columns={"noise": "predicted"})
    attempt, network = network_of(PRICE, dataset_of(table))
    content = downloads.predictions_file(network)
    written = read_table("p.csv", content)
    assert b"'=West" in content
    assert written.numbers("line").tolist() == list(range(2, 122))
    assert written.numbers("predicted").tolist() == table["predicted"].tolist()
    misses = (written.numbers("price") - written.numbers("predicted_"))[
        written.cells["set"] == "test"
    ]
    assert (misses**2).mean() == pytest.approx(attempt.view().history[-1]["test_mse"], rel=1e-4)
