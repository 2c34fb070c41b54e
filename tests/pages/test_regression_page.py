import subprocess
import sys
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from core.regression.presets import PRESETS
from core.regression.recipe import Layer, Recipe, from_query

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "pages" / "regression.py"


def opened(**query):
    page = AppTest.from_file(PAGE, default_timeout=120)
    page.query_params.update(query)
    assert not page.run().exception
    return page


def in_address(page):
    assert not page.exception
    values = page.query_params.items()
    return from_query({key: [v] if isinstance(v, str) else v for key, v in values})


@pytest.mark.parametrize(
    ("kind", "name", "value", "change"),
    [
        ("multiselect", "features", ["Year", "Origin"], {"features": ("Year", "Origin")}),
        ("selectbox", "target", "Horsepower", {"target": "Horsepower", "features": ()}),
        ("number_input", "depth", 0, {"layers": ()}),
        ("number_input", "units_1", 3, {"layers": (Layer(64, "relu"), Layer(3, "relu"))}),
        ("selectbox", "activation_0", "tanh", {"layers": (Layer(64, "tanh"), Layer(64, "relu"))}),
        ("select_slider", "rate", 0.3, {"rate": 0.3}),
        ("selectbox", "optimiser", "sgd", {"optimiser": "sgd"}),
        ("selectbox", "batch", 8, {"batch": 8}),
        ("selectbox", "strength", 3.0, {"strength": 3}),
        ("select_slider", "test_share", 0.0, {"test_share": 0}),
    ],
)
def test_each_control_writes_itself_into_the_address(kind, name, value, change):
    page = opened()
    getattr(page, kind)(key=f"regression_{name}_en").set_value(value).run()
    assert in_address(page) == Recipe(**change)


def test_a_link_may_hold_values_between_the_usual_ones():
    page = opened(rate="0.025", batch="50", features="weight", test_share="0.25")
    assert page.select_slider(key="regression_rate_en").value == 0.025
    assert in_address(page) == Recipe(("Weight_in_lbs",), rate=0.025, batch=50, test_share=0.25)


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"layers": "999-relu"}, "1 to 256 neurons"),
        ({"layers": "_".join(["256-relu"] * 6)}, "weights"),
        ({"target": "colour"}, "no column"),
        ({"target": "Origin"}, "holds text"),
    ],
)
def test_a_bad_link_is_explained_and_the_controls_stay(query, cause):
    page = opened(**query)
    assert cause in page.error[0].value
    page.pills(key="regression_preset_en").set_value("classic").run()
    assert not page.error
    assert in_address(page) == PRESETS["classic"].recipe


def test_drawing_the_page_does_not_import_tensorflow():
    script = f"""
import sys
from streamlit.testing.v1 import AppTest
assert not AppTest.from_file({str(PAGE)!r}, default_timeout=120).run().exception
assert not {{"tensorflow", "keras"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)
