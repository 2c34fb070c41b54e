"""An exported model's folder: its weights, and what was measured of them, as JSON."""

from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter
from pydantic_core import to_json

from ..errors import UserError
from ..settings import Settings
from ..visits import ModelProfile

WEIGHTS_FILE = "expression.tflite"
FACTS_FILE = "expression.json"
HISTORY_FILE = "history.json"
SEEN_FILE = "seen.npy"  # checksums of the faces that it learnt from, which are never scored

History = list[dict[str, float]]
T = TypeVar("T")


@dataclass(frozen=True)
class Framing:
    """Where the training crop lies, in units of the detector's box."""

    down: float
    side: float


@dataclass(frozen=True)
class Facts:
    identity: str
    framing: Framing
    temperature: float
    response: tuple[tuple[float, ...], ...]
    close_call: float = 0  # in logits; see `classifier.logits`

    @property
    def profile(self) -> ModelProfile:
        return ModelProfile(self.identity, self.response)


def read_facts(folder: Path) -> Facts:
    try:
        return read_json(folder / FACTS_FILE, Facts)
    except (OSError, ValueError) as error:
        raise UserError(
            '{folder} holds no model made by "vistapulse model train".', folder=str(folder)
        ) from error


def read_history(folder: Path) -> History:
    """Each finished epoch's losses and accuracies."""
    return read_json(folder / HISTORY_FILE, History) if (folder / HISTORY_FILE).exists() else []


def read_json(path: Path, kind: type[T]) -> T:
    return TypeAdapter(kind).validate_json(path.read_bytes())


def write_json(path: Path, value: object) -> None:
    """In one step, so that an interruption leaves the earlier file whole."""
    path.with_suffix(".part").write_bytes(to_json(value, indent=1) + b"\n")
    path.with_suffix(".part").replace(path)


def current_profile() -> ModelProfile:
    """The profile of the model that the monitor uses, without loading it."""
    return read_facts(Settings().expression_model).profile
