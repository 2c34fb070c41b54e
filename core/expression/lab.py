"""The model lab's bench: the shipped results, and the training and scoring that it has going."""

import threading
from dataclasses import dataclass
from pathlib import Path

from ..errors import UserError
from ..settings import SHIPPED, Settings
from ..training import Run
from .evaluation import EVALUATION_FILE, Evaluation
from .facts import FACTS_FILE, read_json
from .jobs import JOBS
from .study import DESIGNS, STUDY_FILE, Study, model_folder


def shipped_study() -> Study:
    return read_json(SHIPPED / STUDY_FILE, Study)


def shipped_evaluation() -> Evaluation:
    return read_json(SHIPPED / EVALUATION_FILE, Evaluation)


def typed_path(text: str) -> Path:
    """Windows puts quotation marks round a copied path."""
    if not (text := text.strip().strip('"')):
        raise UserError("First name the file or folder.")
    return Path(text).expanduser()


def trained_models() -> dict[int, Path]:
    """Those of the five that the lab has finished, each as it was last trained."""
    folders = {number: _folder(number) for number in DESIGNS}
    return {number: folder for number, folder in folders.items() if (folder / FACTS_FILE).exists()}


def _folder(number: int) -> Path:
    return model_folder(Settings().home / "lab", number)


@dataclass(frozen=True)
class Order:
    source: Path
    number: int
    epochs: int


class Bench:
    """A server has one, so that a long run outlives its tab and only one trains at a time."""

    def __init__(self) -> None:
        self.training: tuple[Order, Run] | None = None
        self._starting = threading.Lock()

    def train(self, order: Order) -> None:
        """The same order again resumes from its last finished epoch."""
        with self._starting:
            if self.training and self.training[1].view().active:
                raise UserError("A network is already training in the model lab.")
            arguments = (order.source, _folder(order.number), order.epochs, order.number)
            self.training = order, Run(JOBS, "train_one_of_five", *arguments)


def start_scoring(source: Path, model: Path) -> Run:
    return Run(JOBS, "score_model", source, model)
