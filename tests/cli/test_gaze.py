import io
import shutil

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from skimage.data import astronaut

from benchmarks.gaze_sittings import recorded
from core.gaze.accuracy import errors_percent


def test_frames_are_read_in_order_and_one_with_no_face_is_left_empty(vistapulse, shared, tmp_path):
    sitting = recorded(shared / "gaze" / "s01")
    (tmp_path / "画 面").mkdir()
    rows = ["Calibration of 1 May", "", "File;X;Y"]
    for frame in range(20):
        shutil.copy(sitting.files[frame], tmp_path / "画 面")
        name = f"画 面\\{sitting.files[frame].name}" if frame % 2 else sitting.files[frame]
        x, y = (str(value).replace(".", ",") for value in sitting.dots[frame])
        rows.append(f"{name};{x};{y}")
    (tmp_path / "dots.csv").write_text("\n".join(rows), "utf-8")
    Image.new("RGB", (640, 480)).save(tmp_path / "empty.png")
    frames = [*sitting.files[32:48], tmp_path / "empty.png"]

    done = vistapulse("gaze", tmp_path / "dots.csv", *frames)

    table = pd.read_csv(io.StringIO(done.stdout))
    assert table.columns.tolist() == ["file", "x", "y"]
    assert table["file"].tolist() == list(map(str, frames))
    guesses = table[["x", "y"]].to_numpy()
    assert errors_percent(guesses[:-1], sitting.dots[32:48], sitting.screen_px).mean() < 10
    assert np.isnan(guesses[-1]).all()
    assert "No face was found" in done.stderr


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("face.png,0.1,0.1\nface.png,640,480", "line 3"),
        ("face.png,0.1,", "line 2"),
        ("absent.png,0.1,0.1", "absent.png cannot be opened"),
        ("dots.csv,0.1,0.1", "not a photo"),
        ("face.png,0.1,0.1\nface.png,0.9,0.9", "at least 3 different dots"),
        ("", "at least 3 different dots"),
    ],
)
def test_a_bad_calibration_gets_one_clear_message(vistapulse, tmp_path, rows, message):
    Image.fromarray(astronaut()).save(tmp_path / "face.png")
    (tmp_path / "dots.csv").write_text(f"file,x,y\n{rows}")
    done = vistapulse("gaze", tmp_path / "dots.csv", tmp_path / "face.png", check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr
