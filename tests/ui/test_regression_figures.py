from dataclasses import replace

import numpy as np

from core.regression.dataset import cars
from core.regression.playground import PastRun, Playground
from core.regression.presets import PRESETS
from core.regression.recipe import Recipe
from core.ui.regression_figures import fit_figure, runs_figure


def test_the_few_rows_that_an_overfitted_curve_chases_are_drawn_on_top():
    attempt = Playground(cars(), PRESETS["overfitting"].recipe).attempt()
    traces = fit_figure(attempt.problem, None, attempt.baselines, [])["data"]
    assert [trace["name"] for trace in traces[:2]] == ["Test rows", "Training rows"]


def test_a_long_run_does_not_squeeze_a_short_one():
    short = PastRun(1, Recipe(), ("x",), "y", {}, np.ones(50), None, False)
    long = replace(short, mse_by_epoch=np.ones(1000))
    assert runs_figure([short, long])["layout"]["xaxis"]["type"] == "log"
    assert "type" not in runs_figure([long, long])["layout"]["xaxis"]
