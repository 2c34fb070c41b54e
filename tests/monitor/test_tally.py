from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.labels import EXPRESSIONS
from core.monitor.readings import Readings
from core.monitor.tally import Tally
from core.monitor.timeline import MOST_BARS, Timeline

LETTERS = "adfhsun"  # one for each expression; a capital is a strong reading, and ? unreadable


def visit(letters):
    tally = Tally()
    for letter in letters:
        strength = 0.93 if letter.isupper() else 0.44
        leading = np.arange(7) == LETTERS.find(letter.lower())
        tally.add(np.where(leading, strength, (1 - strength) / 6), letter != "?")
    return tally.visit(0, len(letters) / 5)


@pytest.mark.parametrize(
    ("letters", "leading"),
    [
        ("N" * 50 + "hhhhh" + "N" * 50, "happy"),
        ("nnnnHHnnnnnHnnn", "neutral"),
        ("ssssssssssssHHHHH", "happy"),
        ("hh?h?h", "happy"),
        ("A", "angry"),
        ("???", "unreadable"),
    ],
)
def test_the_leading_expression_is_the_strongest_held_for_a_second(letters, leading):
    assert visit(letters).expression == leading


@given(st.text(LETTERS + LETTERS.upper() + "?", min_size=1))
def test_unreadable_readings_are_counted_and_change_nothing_else(letters):
    whole, clean = visit(letters), visit(letters.replace("?", ""))
    assert (whole.unreadable, whole.readable) == (letters.count("?"), clean.readable)
    assert (whole.expression, whole.probabilities) == (clean.expression, clean.probabilities)
    assert sum(whole.probabilities or [1]) == pytest.approx(1)


@given(st.integers(1, 2000))
def test_a_timeline_keeps_its_size_and_its_seconds(frames):
    timeline, happy = Timeline(), EXPRESSIONS.index("happy")
    for number in range(frames):
        timeline.add(
            Readings(number / 5, np.ones(1), np.ones((1, 4)), np.eye(7)[[happy]], np.ones(1, bool))
        )
    summary = timeline.summary([], Counter())
    assert summary.seconds[happy] == pytest.approx(frames / 5)
    assert 0 < len(summary.faces_in_view) <= MOST_BARS
    assert (summary.faces_in_view[:, happy] == 1).all()
