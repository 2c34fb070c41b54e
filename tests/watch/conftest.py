import pytest

from benchmarks.cameras import Camera, crossing, has_rtsp_server, write_clip
from tests.store.conftest import no_site_yet, postgres, site  # noqa: F401 - fixtures


@pytest.fixture(scope="session")
def clips(tmp_path_factory):
    """`gate` has one visitor, who crosses the picture every six seconds."""
    if not has_rtsp_server():
        pytest.skip("GStreamer's RTSP server is not installed for /usr/bin/python3")
    folder = tmp_path_factory.mktemp("clips")
    pictures = crossing()
    return write_clip(folder / "gate", pictures, 10), write_clip(
        folder / "h265", pictures[:20], 10, "h265"
    )


@pytest.fixture
def camera(clips):
    with Camera(*clips) as running:
        yield running
