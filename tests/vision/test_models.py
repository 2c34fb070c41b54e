import zipfile

import pytest

from core.errors import UserError
from core.vision.models import Network, fetch_face_models


@pytest.mark.parametrize("forged", [False, True])
def test_a_missing_or_altered_wheel_leaves_no_models_and_says_what_to_do(
    tmp_path, monkeypatch, forged
):
    if forged:
        name = "mediapipe-0.10.21-cp311-cp311-manylinux_2_28_x86_64.whl"
        with zipfile.ZipFile(tmp_path / name, "w") as wheel:
            facts = "Metadata-Version: 2.1\nName: mediapipe\nVersion: 0.10.21\n"
            wheel.writestr("mediapipe-0.10.21.dist-info/METADATA", facts)
            wheel.writestr("mediapipe-0.10.21.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setenv("VISTAPULSE_MODELS", str(tmp_path / "models"))
    with pytest.raises(UserError, match="copy the models folder"):
        fetch_face_models()
    assert not list(tmp_path.glob("models/**/*.tflite"))


def test_a_damaged_model_is_named(tmp_path):
    (tmp_path / "broken.tflite").write_bytes(b"not a model" * 9)
    with pytest.raises(UserError, match=r"broken\.tflite is missing or damaged"):
        Network(tmp_path / "broken.tflite")


def test_a_folder_that_cannot_be_made_is_explained(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("VISTAPULSE_MODELS", str(tmp_path / "file" / "models"))
    with pytest.raises(UserError, match="Nothing can be written"):
        fetch_face_models()
