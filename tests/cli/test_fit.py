import json

import pytest

from core.regression.recipe import Recipe
from tests.regression.tables import dataset_of, houses, trained


def test_the_command_gives_the_pages_default_run(vistapulse):
    result = json.loads(vistapulse("fit", "--seed", 3, "--json").stdout)
    errors = trained(Recipe(seed=3)).in_hand().errors
    keys = ["train_mse", "test_mse", "test_mae"]
    assert [result[key] for key in keys] == [errors[key] for key in keys]
    assert (result["features"], result["rows_left_out"]) == (["Horsepower"], 14)


def test_a_users_table_is_fitted_and_what_was_left_out_is_said(vistapulse, tmp_path):
    table = houses().assign(id=range(120))
    table.loc[5, "area"] = None
    table.to_csv(tmp_path / "房价.csv", sep=";", decimal=",", encoding="gbk", index=False)
    done = vistapulse("fit", tmp_path / "房价.csv", "--features", "all", "--target", "PRICE")
    error = trained(Recipe(features=(), target="price"), dataset_of(table)).in_hand().errors
    assert f"misses price by {error['test_mae']:.3g} on average" in done.stdout
    assert "1 with no area" in done.stderr
    assert "id (names or ids)" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--features", "weight,colour"], "no column “colour”"), (["gone.csv"], "cannot be opened")],
)
def test_bad_input_fails_with_one_message(vistapulse, arguments, cause):
    done = vistapulse("fit", *arguments, "--json", check=False)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert cause in done.stderr
