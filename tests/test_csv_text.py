import csv
import io

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from core.csv_text import csv_file, unguard


@given(st.text("=+-@'\",\t\r\n 1a景", min_size=1))
def test_no_text_becomes_a_formula_and_all_of_it_comes_back(text):
    content = csv_file(pd.DataFrame({"spot": [text], "index": [-5]}))
    assert content.startswith(b"\xef\xbb\xbf")
    _header, (cell, number) = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))
    assert cell[0] not in "=+-@\t\r"
    assert (unguard(cell), number) == (text, "-5")
