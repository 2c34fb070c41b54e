from urllib.parse import parse_qs, urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import UserError
from core.regression.recipe import ACTIVATIONS, CHOICES, Layer, Recipe, from_query, to_query

NAMES = st.text("ab马力,&=_- ", min_size=1)
RECIPES = st.builds(
    Recipe,
    features=st.lists(NAMES, unique=True).map(tuple),
    target=NAMES,
    layers=st.lists(
        st.builds(Layer, st.integers(1, 256), st.sampled_from(ACTIVATIONS)), max_size=6
    ).map(tuple),
    rate=st.floats(1e-6, 10),
    batch=st.integers(0, 4096),
    epochs=st.integers(1, 5000),
    strength=st.floats(0, 1000),
    test_share=st.floats(0, 0.9),
    seed=st.integers(0, 2**32 - 1),
    **{name: st.sampled_from(choices) for name, choices in CHOICES.items()},
)


@given(RECIPES)
def test_a_url_holds_every_setting(recipe):
    assert from_query(parse_qs(urlencode(to_query(recipe), doseq=True))) == recipe


def test_settings_that_a_url_lacks_keep_their_defaults():
    assert from_query({"seed": ["7"], "lang": ["zh"]}) == Recipe(seed=7)


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("layers", "9999-relu", "1 to 256 neurons"),
        ("layers", "_".join(["4-relu"] * 7), "up to 6 hidden layers"),
        ("layers", "4-magic", "must be one of: relu"),
        ("layers", "wide", "“layers” cannot be “wide”"),
        ("rate", "nan", "“rate” must be between"),
        ("epochs", "1e9", "“epochs” cannot be"),
        ("seed", "-1", "“seed” must be between"),
        ("optimiser", "newton", "must be one of: adam"),
    ],
)
def test_a_bad_setting_is_named(name, value, cause):
    with pytest.raises(UserError, match=cause):
        from_query({name: [value]})


def test_the_automatic_batch_grows_with_the_table_and_a_chosen_one_does_not():
    assert [Recipe().batch_size(rows) for rows in (314, 80_000)] == [32, 1024]
    assert Recipe(batch=8).batch_size(80_000) == 8


def test_the_rate_rises_to_its_setting_and_never_falls_to_nothing():
    rates = [Recipe(rate=0.1).rate_at(epoch) for epoch in range(5000)]
    assert rates[0] < 0.001 < rates[-1] < max(rates) == 0.1
