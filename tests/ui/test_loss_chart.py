import math

import plotly.graph_objects as go
from hypothesis import given
from hypothesis import strategies as st

from core.ui.loss_chart import MAX_POINTS, loss_figure


def figure(losses, label="Training"):
    return loss_figure([{"loss": loss} for loss in losses], {"loss": label}, 50, "Loss", {})


def test_an_empty_history_gives_axes_for_the_planned_epochs():
    assert go.Figure(figure([])).layout.xaxis.range == (0, 50)


def test_losses_that_are_not_finite_are_left_out():
    assert figure([2, math.nan, 1, math.inf])["data"][0]["x"] == [1, 3]


def test_the_axis_is_logarithmic_only_for_a_wide_span_of_positive_losses():
    kinds = [figure(losses)["layout"]["yaxis"]["type"] for losses in ([2, 1], [900, 1], [900, 0])]
    assert kinds == ["linear", "log", "linear"]


def test_labels_stay_text():
    assert figure([1], "<b>x")["data"][0]["name"] == "&lt;b&gt;x"


@given(st.integers(0, 4999))
def test_a_long_history_is_thinned_without_losing_a_spike(spike):
    line = figure([9 if epoch == spike else 1 for epoch in range(5000)])["data"][0]
    assert len(line["x"]) <= MAX_POINTS
    assert {1, spike + 1, 5000} <= set(line["x"])
