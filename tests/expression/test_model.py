import hashlib

import numpy as np
import pytest

from core.errors import UserError
from core.expression.classifier import Classifier
from core.expression.data import DataSet
from core.expression.evaluation import evaluate
from core.expression.facts import WEIGHTS_FILE
from core.expression.fer import load_fer
from core.expression.lab import shipped_evaluation
from core.expression.scores import score
from core.settings import SHIPPED


@pytest.fixture(scope="module")
def fer(shared):
    return load_fer(shared / "fer2013")


def test_the_shipped_facts_and_scores_belong_to_the_shipped_weights():
    profile = Classifier().profile
    digest = hashlib.sha256((SHIPPED / WEIGHTS_FILE).read_bytes()).hexdigest()
    assert digest[:12] == profile.identity == shipped_evaluation().model
    assert np.sum(profile.response, axis=1) == pytest.approx(1, abs=1e-4)


def test_the_shipped_model_scores_what_the_lab_shows(fer):
    faces, shown = fer.test, shipped_evaluation().test
    scores = score(faces.labels, *Classifier().read(faces.pixels))
    assert scores.faces == shown.faces == 3350
    assert scores.accuracy.value == pytest.approx(shown.accuracy.value, abs=0.003)
    assert scores.accuracy.value >= 0.83
    assert scores.called_unreadable < 0.03


def test_the_shipped_model_is_never_scored_on_faces_that_it_learnt_from(fer):
    learnt = fer.training[:50]
    with pytest.raises(UserError, match="no faces that are new"):
        evaluate(SHIPPED, DataSet("learnt", learnt, learnt, learnt), lambda: None)


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(UserError, match="holds no model"):
        Classifier(tmp_path)
