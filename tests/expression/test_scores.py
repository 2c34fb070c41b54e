import numpy as np
import pytest

from core.expression.scores import Estimate, paired_gain
from core.expression.study import Comparison, judge


@pytest.mark.parametrize(("wins", "losses"), [(0.1, 0.1), (0.12, 0.08), (0.02, 0.005)])
def test_the_paired_interval_covers_the_true_gain(wins, losses):
    rng, covered = np.random.default_rng(0), 0
    for _ in range(500):
        kinds = rng.choice(3, 600, p=[wins, losses, 1 - wins - losses])
        gain = paired_gain(kinds != 1, kinds != 0)
        covered += gain.low <= wins - losses <= gain.high
    assert 0.92 <= covered / 500 <= 0.98


@pytest.mark.parametrize(
    ("gains", "outcome"),
    [([3], "held"), ([3, 2], "held"), ([3, 0.5], "undecided"), ([3, -2], "reversed")],
)
def test_a_claim_holds_only_if_every_interval_says_so(gains, outcome):
    comparisons = [Comparison(1, 2, Estimate(gain, gain - 1, gain + 1)) for gain in gains]
    assert judge(comparisons).outcome == outcome
