"""What was measured of an exported model. It is kept beside the weights, as JSON."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from ..errors import UserError
from ..settings import Settings
from ..visits import ModelProfile

WEIGHTS_FILE = "expression.tflite"
FACTS_FILE = "expression.json"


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

    @property
    def profile(self) -> ModelProfile:
        return ModelProfile(self.identity, self.response)


def read_facts(folder: Path) -> Facts:
    try:
        return TypeAdapter(Facts).validate_json((folder / FACTS_FILE).read_bytes())
    except (OSError, ValueError) as error:
        raise UserError(
            '{folder} holds no model made by "vistapulse model train".', folder=str(folder)
        ) from error


def write_facts(folder: Path, facts: Facts) -> None:
    (folder / FACTS_FILE).write_bytes(TypeAdapter(Facts).dump_json(facts, indent=1) + b"\n")


def current_profile() -> ModelProfile:
    """The profile of the model that the monitor uses, without loading it."""
    return read_facts(Settings().expression_model).profile
