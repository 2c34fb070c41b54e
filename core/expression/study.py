"""The five-network study: its designs, and what their scores say of the paper's claims."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..language import N_
from .classifier import Classifier
from .data import DataSet
from .facts import read_history
from .scores import Estimate, Scores, paired_gain, score

STUDY_EPOCHS = 20
STUDY_FILE = "study.json"


@dataclass(frozen=True)
class Design:
    title: str
    units: int
    dropout: bool = True
    normalisation: bool = True


DESIGNS = {
    1: Design(N_("three units"), 3),
    2: Design(N_("three units, no dropout"), 3, dropout=False),
    3: Design(N_("three units, no batch normalisation"), 3, normalisation=False),
    4: Design(N_("two units"), 2),
    5: Design(N_("one unit"), 1),
}
# In each pair, the claim is that the first model beats the second.
CLAIMS = {
    N_("Dropout helps"): [(1, 2)],
    N_("Batch normalisation helps"): [(1, 3)],
    N_("Deeper is better"): [(1, 4), (4, 5)],
}


@dataclass(frozen=True)
class Result:
    history: list[dict[str, float]]
    test: Scores


@dataclass(frozen=True)
class Comparison:
    model: int
    other: int
    gain: Estimate


@dataclass(frozen=True)
class Verdict:
    outcome: Literal["held", "reversed", "undecided"]
    comparisons: list[Comparison]


@dataclass(frozen=True)
class Study:
    data: str
    models: dict[int, Result]
    verdicts: dict[str, Verdict]


def model_folder(study: Path, number: int) -> Path:
    return study / f"model-{number}"


def conclude(data: DataSet, study: Path) -> Study:
    """Score the five trained models in a study's folder, and judge the claims."""
    results, right = {}, {}
    for number in DESIGNS:
        folder = model_folder(study, number)
        probabilities, unreadable = Classifier(folder).read(data.test.pixels)
        scores = score(data.test.labels, probabilities, unreadable)
        results[number] = Result(read_history(folder), scores)
        right[number] = probabilities.argmax(axis=1) == data.test.labels
    verdicts = {
        claim: judge([Comparison(a, b, paired_gain(right[a], right[b])) for a, b in pairs])
        for claim, pairs in CLAIMS.items()
    }
    return Study(data.name, results, verdicts)


def judge(comparisons: list[Comparison]) -> Verdict:
    """A claim holds if all its intervals lie above zero, and is reversed if any lies below."""
    if all(comparison.gain.low > 0 for comparison in comparisons):
        return Verdict("held", comparisons)
    reversed_ = any(comparison.gain.high < 0 for comparison in comparisons)
    return Verdict("reversed" if reversed_ else "undecided", comparisons)
