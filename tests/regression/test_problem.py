from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import UserError
from core.regression import columns as reasons
from core.regression.baselines import automatic_strength, fit_baselines
from core.regression.dataset import cars
from core.regression.playground import Playground, suited_to
from core.regression.problem import prepare
from core.regression.recipe import Layer, Recipe
from tests.regression.tables import dataset_of, houses

PRICE = Recipe(features=(), target="price")
COUNT = np.arange(120)


def test_cars_lacking_either_value_are_dropped_and_counted():
    problem = prepare(cars(), Recipe(test_share=0))
    assert (problem.training_rows, len(problem.test)) == (392, 0)
    assert problem.notices() == ["Rows left out: 14 (8 with no MPG, 6 with no Horsepower)."]


@pytest.mark.parametrize(
    ("heading", "values", "reason"),
    [
        ("owner", [f"Owner {i}" for i in COUNT], reasons.NAMES_OR_IDS),
        ("ticket", [f"A/{i}" if i % 4 == 0 else i * 7 for i in COUNT], reasons.NAMES_OR_IDS),
        ("agentId", COUNT % 30 * 17, reasons.NAMES_OR_IDS),
        ("房屋编号", COUNT * 17, reasons.NAMES_OR_IDS),
        ("row", COUNT + 1001, reasons.ROW_COUNT),
        ("city", "Hangzhou", reasons.CONSTANT),
        ("floors", 2, reasons.CONSTANT),
        ("garden", np.where(COUNT % 3, np.nan, COUNT), reasons.MOSTLY_EMPTY),
        ("blank", "", reasons.MOSTLY_EMPTY),
        ("record", COUNT * 7 % 120, reasons.ROW_COUNT),
        ("age", COUNT * 7 % 120 + 18, None),
        ("year", COUNT + 1900, None),
        ("uv index", COUNT % 11, None),
        ("humid", COUNT % 50, None),
        ("rooms", np.array(["1", "2", "3", "4+"])[COUNT % 4], None),
    ],
)
def test_columns_that_teach_nothing_are_left_out_of_all_features(heading, values, reason):
    problem = prepare(dataset_of(houses().assign(**{heading: values})), PRICE)
    assert problem.columns_left_out.get(heading) == reason
    assert (heading in problem.features) == (reason is None)
    assert (heading in " ".join(problem.notices())) == (reason is not None)


def test_a_count_is_the_feature_when_there_is_no_other():
    table = dataset_of(pd.DataFrame({"x": COUNT, "price": COUNT**2}))
    assert prepare(table, PRICE).features == ("x",)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda table: table.assign(price=table["price"].map("${:,}".format)),
        lambda table: table.assign(area=table["area"].map("{} m²".format)),
        lambda table: table.assign(
            district=table["district"].mask(COUNT > 60, table["district"].str.upper())
        ),
        lambda table: pd.concat([table, pd.DataFrame([{"area": "合计", "price": 9e4}])]),
    ],
    ids=["currency", "unit", "letter case", "totals"],
)
def test_a_table_as_people_type_it_gives_the_clean_rows(spoil):
    rows = prepare(dataset_of(spoil(houses())), PRICE).rows
    pd.testing.assert_frame_equal(rows, prepare(dataset_of(houses()), PRICE).rows)


@pytest.mark.parametrize("spelled", ["2026-07-02 12:00:00", "2026/7/2 12:00", "2026年7月2日 12:00"])
def test_dates_are_years_with_a_fraction(spelled):
    table = dataset_of(houses().assign(sold=[spelled, "2024-01-01", ""] * 40))
    np.testing.assert_array_equal(table.values["sold"], [2026.5, 2024, np.nan] * 40)
    assert table.default_target() == "price"


def test_a_first_row_of_measurements_is_no_header_but_one_of_years_is():
    with pytest.raises(UserError, match="no header"):
        dataset_of(houses(), header=False)
    table = houses().set_axis(["2024", "district", "2025", "2026"], axis=1)
    assert dataset_of(table).default_target() == "2026"


def test_a_trailing_minus_is_a_sign_and_not_a_unit():
    table = dataset_of(houses().assign(noise=["1.5-", "2"] * 60))
    assert table.values["noise"].tolist() == [-1.5, 2] * 60


def test_na_is_a_region_among_codes_and_missing_among_words():
    table = houses().assign(
        region=np.array(["EU", "NA"])[COUNT % 2], view=np.array(["sea", "park", "NA"])[COUNT % 3]
    )
    assert prepare(dataset_of(table), PRICE).rows_lacking == {"view": 40}


def with_cell(column, value):
    table = houses().astype(object)
    table.loc[3, column] = value
    return table


@pytest.mark.parametrize(
    ("table", "settings", "cause"),
    [
        (houses().assign(price=5), {}, "“price” is constant"),
        (houses(4), {}, "has 4 rows"),
        (houses(12), {"test_share": 0.9}, "Too few rows"),
        (houses().assign(area=None), {"features": ("area",)}, "“area” is empty most often"),
        (with_cell("area", "large"), {}, "line 5: “large” in column “area” is not a number"),
        (
            houses().assign(age=[f"~{i % 9}" if i % 4 == 1 else i % 30 for i in COUNT]),
            {},
            "“~1” in",
        ),
        (
            houses().assign(age=[f"about {i}" if i % 3 == 1 else i + 0.5 for i in COUNT]),
            {},
            "“about 1” in",
        ),
        (with_cell("price", "ask"), {}, "line 5: “ask” in column “price”"),
        (with_cell("area", 1e200), {}, "line 5: the number in column “area” is too large"),
        (houses(), {"target": "district"}, "holds text"),
        (houses(), {"target": "rent"}, "no column “rent”. Its columns are: area"),
        (houses(), {"features": ("PRICE",)}, "is the target"),
        (houses()[["price"]], {}, "nothing to predict from"),
        (houses().assign(n=[f"n{i}" for i in COUNT]), {"features": ("n",)}, "more than 100"),
        (
            pd.DataFrame(np.random.default_rng(0).random((20, 302))).add_prefix("x"),
            {"target": "x0"},
            "301 inputs",
        ),
        (houses(), {"layers": (Layer(256, "relu"),) * 4}, "the limit is 150,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_trained_gets_a_message_that_names_the_cause(table, settings, cause):
    with pytest.raises(UserError, match=cause):
        Playground(dataset_of(table), replace(PRICE, **settings)).attempt()


def test_text_in_a_column_that_is_not_used_does_no_harm():
    problem = prepare(dataset_of(with_cell("noise", "x")), replace(PRICE, features=("AREA",)))
    assert (problem.features, len(problem.rows)) == (("area",), 120)


@given(st.integers(0, 99), st.sampled_from(["standard", "minmax"]))
def test_nothing_is_fitted_on_the_test_rows(seed, scaling):
    recipe = Recipe(features=(), seed=seed, scaling=scaling)
    problem = prepare(cars(), recipe)
    values = cars().values.copy()
    values.loc[problem.test.index, ["Horsepower", "Miles_per_Gallon"]] *= 100
    values.loc[problem.test.index, "Origin"] = "Mars"
    changed = prepare(replace(cars(), values=values), recipe)

    def fitted(p):
        baselines = fit_baselines(p)
        return [
            p.encoding.inputs(problem.rows),
            p.target_scale.apply(problem.actual),
            baselines["quadratic"].polynomial.coefficients,
            automatic_strength(p, baselines),
        ]

    np.testing.assert_equal(fitted(changed), fitted(problem))


def test_baselines_match_numpys_polynomials():
    problem = prepare(cars(), Recipe())
    training, test = problem.training, problem.test
    for degree, baseline in enumerate(fit_baselines(problem).values()):
        fitted = np.polyfit(training["Horsepower"], training["Miles_per_Gallon"], degree)
        misses = np.polyval(fitted, test["Horsepower"]) - test["Miles_per_Gallon"]
        assert baseline.errors["test_mse"] == pytest.approx((misses**2).mean())
        assert baseline.errors["test_mae"] == pytest.approx(misses.abs().mean())


def test_the_automatic_penalty_is_strong_for_noise_and_weak_for_a_clean_wave():
    def strength(y):
        problem = prepare(dataset_of(pd.DataFrame({"x": COUNT / 7, "price": y})), PRICE)
        return automatic_strength(problem, fit_baselines(problem))

    assert strength(np.sin(COUNT / 7)) < 0.1 < 4 < strength(houses()["noise"])


def test_a_new_table_keeps_the_columns_it_has_and_otherwise_gets_defaults():
    table = dataset_of(houses())
    assert suited_to(table, Recipe(seed=3)) == replace(PRICE, seed=3)
    chosen = suited_to(table, Recipe(features=("PRICE",), target="Area"))
    assert (chosen.features, chosen.target) == (("price",), "area")
