import hashlib
import json

import numpy as np
import pytest

from core.errors import UserError
from core.expression.classifier import Classifier
from core.expression.data import load_fer
from core.expression.facts import WEIGHTS_FILE
from core.expression.scores import score
from core.settings import Settings


def test_the_shipped_facts_belong_to_the_shipped_weights():
    weights = (Settings().expression_model / WEIGHTS_FILE).read_bytes()
    profile = Classifier().profile
    assert hashlib.sha256(weights).hexdigest().startswith(profile.identity)
    assert np.sum(profile.response, axis=1) == pytest.approx(1, abs=1e-4)


def test_the_shipped_model_keeps_its_accuracy(shared):
    scores = score(Classifier(), load_fer(shared / "fer2013").test)
    assert scores.faces == 3350
    assert scores.accuracy >= 0.83
    assert scores.called_unreadable < 0.03


def test_train_makes_a_model_that_the_other_commands_use(vistapulse, small_fer, monkeypatch):
    folder = small_fer.with_name("model")
    done = vistapulse("model", "train", small_fer, "-o", folder, "--epochs", "3")
    assert "Epoch 3: validation accuracy" in done.stderr
    shipped = Classifier()
    monkeypatch.setenv("VISTAPULSE_EXPRESSION_MODEL", str(folder))
    scores = json.loads(vistapulse("model", "evaluate", small_fer).stdout)
    assert scores["model"] == Classifier(folder).profile.identity != shipped.profile.identity
    assert Classifier(folder).framing.side == pytest.approx(shipped.framing.side, abs=0.2)


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(UserError, match="holds no model"):
        Classifier(tmp_path)
