import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest

from core.errors import UserError
from core.expression.evaluation import evaluate
from core.expression.jobs import load_data
from core.labels import EXPRESSIONS
from core.settings import SHIPPED
from tests.footage import SMILING


def test_each_expression_is_split_and_no_copy_crosses_the_split(face_folders):
    for picture in list(face_folders.glob("*/*.png")):
        shutil.copy(picture, picture.with_stem(f"{picture.stem} copy"))
    data = load_data(face_folders)
    data.check_trainable()
    assert (len(data.training), len(data.validation), len(data.test)) == (21, 7, 7)
    assert len(set((data.training + data.validation + data.test).marks)) == 35


def test_other_names_and_system_files_change_nothing(face_folders):
    clean = load_data(face_folders).digest
    (face_folders / "happy").rename(face_folders / "高兴")
    (face_folders / "angry").rename(face_folders / "Anger")
    (face_folders / "sad" / "Thumbs.db").write_bytes(b"x")
    (face_folders / "sad" / ".DS_Store").write_bytes(b"x")
    (face_folders / "sad" / "0.png").rename(face_folders / "sad" / "游客 1.PNG")
    assert load_data(face_folders).digest == clean


def test_a_test_folder_is_kept_for_testing(face_folders, tmp_path):
    (tmp_path / "split" / "test").mkdir(parents=True)
    shutil.copytree(face_folders / "happy", tmp_path / "split" / "test" / "happy")
    face_folders.rename(tmp_path / "split" / "Train")
    data = load_data(tmp_path / "split")
    assert (len(data.test), data.training.missing) == (5, ["happy"])


def test_a_face_in_a_whole_photo_is_cut_out(tmp_path):
    (tmp_path / "site" / "happy").mkdir(parents=True)
    photo = np.pad(SMILING, ((100, 200), (300, 100), (0, 0)), constant_values=120)
    cv2.imwrite(str(tmp_path / "site" / "happy" / "photo.jpg"), photo[..., ::-1])
    scores = evaluate(SHIPPED, load_data(tmp_path / "site"), lambda: None)
    assert scores.test.accuracy.value == 1
    assert scores.missing == [name for name in EXPRESSIONS if name != "happy"]


def test_pictures_with_no_face_or_two_labels_are_left_out_by_name(face_folders):
    cv2.imwrite(str(face_folders / "happy" / "sky.png"), np.full((300, 400, 3), 200, np.uint8))
    shutil.copy(face_folders / "sad" / "0.png", face_folders / "fear" / "twice.png")
    scores = evaluate(SHIPPED, load_data(face_folders), lambda: None)
    assert scores.test.faces == 34
    assert sorted(Path(name).stem for name in scores.left_out) == ["0", "sky", "twice"]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda f: shutil.rmtree(f / "fear"), 'our faces has too few "fear" faces'),
        (lambda f: (f / "sad" / "2.png").write_bytes(b"\x89PNG"), r"sad.2\.png"),
        (lambda f: (f / "bored").mkdir(), "bored is not named for an expression"),
        (lambda f: [shutil.rmtree(inner) for inner in f.iterdir()], "holds neither"),
        (lambda f: (f / "test").mkdir(), "angry lies beside test"),
        (shutil.rmtree, "There is no file or folder"),
    ],
)
def test_a_fault_is_named(face_folders, damage, message):
    damage(face_folders)
    with pytest.raises(UserError, match=message):
        load_data(face_folders).check_trainable()
