from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from core.store.database import site_exists


@pytest.mark.parametrize("link", [{"view": "Import"}, {"site": "real"}])
def test_a_demo_users_link_to_the_real_site_is_shut_and_opens_no_database(demo_user, link):
    page = AppTest.from_file(Path(__file__).parents[2] / "pages/report.py", default_timeout=120)
    page.query_params.update(link)
    page.run()
    assert not page.exception
    assert page.info[-1].value.startswith("For managers only")
    assert not page.get("file_uploader")
    assert not site_exists()
