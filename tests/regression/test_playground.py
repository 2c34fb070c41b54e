"""Real training, in the real worker."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.errors import UserError
from core.regression import explain
from core.regression.dataset import cars
from core.regression.playground import KEPT_RUNS, Playground
from core.regression.presets import PRESETS, preset_of
from core.regression.recipe import ACTIVATIONS, Layer, Recipe
from core.regression.verdict import figure, verdict
from core.training import State
from tests.regression.tables import dataset_of, houses, trained

SHORT = Recipe(epochs=12)


def said(playground):
    return " ".join(
        verdict(playground.attempt().view().history, playground.attempt().baselines, "MPG")
    )


def network_of(playground):
    return playground.attempt().network(playground.attempt().view())


def test_the_default_comes_within_five_percent_of_a_quadratic_on_twenty_seeds():
    for seed in range(20):
        playground = trained(Recipe(seed=seed))
        quadratic = playground.attempt().baselines["quadratic"].errors["train_mse"]
        assert playground.in_hand().errors["train_mse"] < 1.05 * quadratic


def test_the_classic_preset_is_the_tutorial():
    playground = trained(PRESETS["classic"].recipe)
    attempt, network = playground.attempt(), network_of(playground)
    problem, recipe = attempt.problem, attempt.settled
    assert recipe.layers == ((20, "linear"), (50, "sigmoid"), (10, "sigmoid"))
    assert (recipe.optimiser, recipe.batch_size(392), recipe.penalty(392)) == ("adam", 32, 0)
    assert {recipe.rate_at(epoch) for epoch in range(50)} == {0.001}
    for scaled in (
        problem.encoding.inputs(problem.rows),
        problem.target_scale.apply(problem.actual),
    ):
        assert (len(scaled), scaled.min(), scaled.max()) == (392, 0, 1)
    assert [set(epoch) for epoch in attempt.view().history] == [
        {"loss", "train_mse", "train_mae"}
    ] * 50
    horsepower, mpg = explain.curve(problem, network.predict)
    np.testing.assert_allclose(horsepower, np.linspace(46, 230, 100))
    assert mpg[0] > 28 > 15 > mpg[-1]


@pytest.mark.parametrize(
    ("preset", "lesson"),
    [
        ("default", "it has found the bend"),
        ("all", "beats both a straight line and a quadratic"),
        ("underfitting", "a quadratic does better"),
        ("overfitting", "It is overfitting"),
        ("unscaled", "learnt nothing useful"),
    ],
)
def test_each_preset_shows_its_lesson(preset, lesson):
    words = said(trained(PRESETS[preset].recipe))
    assert lesson in words
    assert ("overfitting" in words) == (preset == "overfitting")


def test_scaling_cures_the_unscaled_preset():
    assert "found the bend" in said(
        trained(replace(PRESETS["unscaled"].recipe, scaling="standard", seed=1))
    )


def test_a_preset_is_still_itself_with_another_seed():
    assert [preset_of(replace(p.recipe, seed=9)) for p in PRESETS.values()] == list(PRESETS)
    assert preset_of(Recipe(rate=0.3)) is None


def test_too_high_a_rate_climbs_in_plain_sight_then_stops_and_says_why():
    playground = Playground(cars(), PRESETS["rate"].recipe)
    with pytest.raises(UserError, match=r"diverged in epoch \d+.*learning rate of 1\.1"):
        playground.train(None).wait()
    errors = [epoch["train_mse"] for epoch in playground.attempt().view().history]
    assert len(errors) > 20
    assert errors == sorted(errors)
    assert playground.in_hand().failed


def test_divergence_without_scaling_blames_the_scaling():
    with pytest.raises(UserError, match="Turn scaling on"):
        trained(Recipe(features=(), optimiser="sgd", scaling="none"))


def test_stepping_pausing_and_extending_all_give_the_run_that_was_planned():
    playground = Playground(cars(), replace(SHORT, epochs=5))
    assert len(playground.step().wait().history) == 1
    assert playground.step().wait().state is State.PAUSED
    playground.go_on(None, 6).wait()
    playground.step().wait()
    playground.go_on(None, 6).wait()
    assert playground.recipe == SHORT
    assert playground.attempt().view().history == trained(SHORT).attempt().view().history


def test_continuing_just_after_a_change_trains_the_new_recipe():
    playground = trained(SHORT)
    playground.use(replace(SHORT, epochs=3))
    assert len(playground.go_on(None, 50).wait().history) == 3


def test_five_users_at_once_get_what_each_gets_alone():
    recipes = [Recipe(seed=user, layers=(Layer(8 + user % 2, "tanh"),)) for user in range(5)]
    runs = [Playground(cars(), recipe).train(None) for recipe in recipes]
    together = [run.wait().history for run in runs]
    assert together == [trained(recipe).attempt().view().history for recipe in recipes]
    assert len({history[-1]["test_mse"] for history in together}) == 5


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_the_pages_predictions_are_tensorflows(activation):
    playground = trained(replace(SHORT, features=(), layers=(Layer(5, activation),) * 2))
    test = playground.attempt().problem.test
    misses = network_of(playground).predict(test) - test["Miles_per_Gallon"]
    assert (misses**2).mean() == pytest.approx(playground.in_hand().errors["test_mse"], rel=1e-4)


def test_a_change_of_recipe_keeps_the_run_for_comparison_up_to_a_limit():
    playground = Playground(cars(), SHORT)
    for seed in range(1, KEPT_RUNS + 3):
        playground.step().wait()
        playground.use(replace(SHORT, seed=seed))
    playground.reset()
    assert [run.number for run in playground.earlier] == list(range(3, KEPT_RUNS + 3))
    assert playground.earlier[-1].recipe == replace(SHORT, seed=KEPT_RUNS + 1, epochs=1)
    assert playground.attempt().view() is None


def test_effects_recover_how_a_table_was_made():
    network = network_of(trained(Recipe(features=(), target="price"), dataset_of(houses(400))))
    assert list(explain.importance(network).index) == ["area", "district", "noise"]
    area, district = explain.effect(network, "area"), explain.effect(network, "district")
    assert np.polyfit(area.values, area.predictions, 1)[0] == pytest.approx(3, rel=0.05)
    price = dict(zip(district.values, district.predictions, strict=True))
    assert price["North"] - price["东城"] == pytest.approx(80, rel=0.1)


def test_the_neurons_shapes_add_up_to_the_curve():
    network = network_of(trained(SHORT))
    curve = explain.curve(network.problem, network.predict)[1]
    np.testing.assert_allclose(
        explain.neuron_parts(network)[1].sum(0), curve - curve.mean(), atol=1e-3
    )


@pytest.mark.parametrize(
    ("horsepower", "weight", "warning"),
    [
        (100, 2900, ""),
        (400, 2900, "Horsepower is outside"),
        (220, 1800, "no training row is close"),
    ],
)
def test_a_what_if_says_when_it_is_outside_the_data(horsepower, weight, warning):
    values = {"Horsepower": horsepower, "Weight_in_lbs": weight}
    problem = Playground(cars(), Recipe(features=tuple(values))).attempt().problem
    warnings = " ".join(explain.outside_the_data(problem, values))
    assert warning in warnings
    assert bool(warning) == bool(warnings)


def test_a_what_if_starts_inside_the_data():
    problem = Playground(cars(), Recipe(features=())).attempt().problem
    assert explain.outside_the_data(problem, explain.typical_row(problem)) == []


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        (["noise", "price"], "say little about the target"),
        (["area", "double"], "fits this exactly"),
    ],
)
def test_the_verdict_says_when_no_network_is_called_for(columns, words):
    table = pd.DataFrame(houses(400).eval("double = 2 * area")[columns])
    assert words in said(trained(Recipe(features=(), target=columns[1]), dataset_of(table)))


def test_figures_have_three_digits_and_no_needless_exponent():
    values = [0, 0.012345, 18.96, -1234567.8, 2e-9]
    assert list(map(figure, values)) == ["0.00", "0.0123", "19.0", "-1,234,568", "2e-09"]


def test_the_default_network_learns_a_noisy_slope_from_a_few_rows():
    random = np.random.default_rng(0)
    x = random.normal(size=250)
    table = dataset_of(pd.DataFrame({"x": x, "y": x + random.normal(size=250)}))
    playground = trained(Recipe(("x",), "y", test_share=0.9), table)
    line = playground.attempt().baselines["line"].errors["test_mse"]
    assert playground.in_hand().errors["test_mse"] < 1.2 * line
