"""A Plotly chart that is updated in place.

`st.plotly_chart` tears its chart down and builds another whenever the figure changes. At several
figures a second, that takes all of a modest computer's browser and drops the tooltip each time.
"""

import json
from pathlib import Path
from typing import Any

import plotly
import streamlit as st
from streamlit.components.v1 import declare_component

from .shell import web_text

_SCRIPT = web_text("live_chart.js")
# Follows a change of theme, which does not redraw the chart.
_STYLE = """.live-chart :is(.cartesianlayer, .infolayer) text {
  fill: var(--st-text-color) !important;
}"""
_PLOTLY_FOLDER = Path(plotly.__file__).parent / "package_data"


def live_chart(figure: dict[str, Any], *, key: str, height: int) -> None:
    """`figure` holds `data` and `layout` in plain lists and dicts. The theme is the page's."""
    # Declaring a component is how Streamlit is asked to serve a folder.
    folder = declare_component("plotly", path=_PLOTLY_FOLDER)
    data = {
        "library": f"component/{folder.name}/plotly.min.js?v={plotly.__version__}",
        # JSON has no word for numbers that are not finite, and Plotly skips nulls.
        "figure": json.loads(json.dumps(figure), parse_constant=lambda _: None),
        "height": height,
    }
    mount = st.components.v2.component("live_chart", css=_STYLE, js=_SCRIPT, isolate_styles=False)
    mount(key=key, data=data, height=height)
