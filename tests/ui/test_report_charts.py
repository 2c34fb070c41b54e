import re

import vl_convert

from core.satisfaction import charts, wording
from core.satisfaction.report import build_report
from core.store.database import open_site
from tests.made_up import bring, visits_csv


def test_long_names_keep_the_ends_that_tell_them_apart():
    stems = [
        "Upper Cable Car Station Viewing Platform gate ",
        "黄山风景区西海大峡谷排云亭观景平台东侧缆车上站入口",
    ]
    names = [f"{stem}{number}" for stem in stems for number in (1, 2)]
    bring(open_site(), "visits", visits_csv(3, spots=[*names, "Pier"], hourly=4))
    svg = vl_convert.vegalite_to_svg(charts.ranking(build_report(open_site())).to_dict())
    lines = re.findall(r">([^<]+)</(?:tspan|text)>", svg)
    for ending in ("Car Station", "gate 1", "gate 2", "入口1", "入口2", "Pier"):
        assert any(line.endswith(ending) for line in lines), ending


def test_a_figure_that_rounds_to_zero_has_no_minus():
    assert wording.index_text(-0.04) == "+0.0"
