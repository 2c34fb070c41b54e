import json

import pytest

from core.expression.classifier import Classifier
from core.expression.evaluation import evaluate
from core.expression.facts import read_history
from core.expression.jobs import JOBS, load_data
from core.training import Run


def test_train_makes_a_model_that_the_other_commands_use(vistapulse, small_fer, monkeypatch):
    folder = small_fer.with_name("model")
    done = vistapulse("model", "train", small_fer, "-o", folder, "--epochs", "2", "--no-imagenet")
    assert "Epoch 2: validation accuracy" in done.stderr
    shipped = Classifier()
    monkeypatch.setenv("VISTAPULSE_EXPRESSION_MODEL", str(folder))
    scores = json.loads(vistapulse("model", "evaluate", small_fer).stdout)
    assert scores["model"] == Classifier(folder).profile.identity != shipped.profile.identity
    assert Classifier(folder).framing.side == pytest.approx(shipped.framing.side, abs=0.2)


def test_the_study_judges_three_claims_on_five_networks(vistapulse, small_fer):
    folder = small_fer.with_name("study")
    done = vistapulse("model", "study", small_fer, "-o", folder, "--epochs", "2")
    study = json.loads(done.stdout)
    assert [len(model["history"]) for model in study["models"].values()] == [2] * 5
    assert [len(verdict["comparisons"]) for verdict in study["verdicts"].values()] == [1, 1, 2]
    assert "Deeper is better: " in done.stderr
    assert study == json.loads((folder / "study.json").read_text())


def test_a_stopped_run_resumes_and_is_scored_only_on_new_faces(face_folders, tmp_path):
    folder = tmp_path / "model"
    job = (JOBS, "train_one_of_five", face_folders, folder, 6, 2)
    first = Run(*job, paused=True)
    first.step()
    first.step()
    begun = first.wait().history
    first.stop()
    resumed = Run(*job).wait().history
    assert resumed[:2] == begun
    assert list(resumed) == read_history(folder)
    unbroken = Run(*job[:3], tmp_path / "unbroken", *job[4:]).wait().history
    assert resumed[-1] == pytest.approx(unbroken[-1], abs=1e-3)
    assert evaluate(folder, load_data(face_folders), lambda: None).test.faces == 14


def test_a_missing_class_stops_the_command_with_its_name(vistapulse, face_folders, tmp_path):
    for picture in face_folders.glob("disgust/*"):
        picture.unlink()
    done = vistapulse("model", "train", face_folders, "-o", tmp_path / "model", check=False)
    assert done.returncode == 1
    assert '"disgust"' in done.stderr


def test_without_a_network_the_imagenet_start_says_what_to_do(
    vistapulse, small_fer, tmp_path, monkeypatch
):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    done = vistapulse("model", "train", small_fer, "-o", tmp_path / "model", check=False)
    assert done.returncode == 1
    assert "--no-imagenet" in done.stderr
