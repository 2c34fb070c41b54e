"""The commands that train and score the expression model."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ..language import _

commands = typer.Typer(help="Train or score the expression model.", no_args_is_help=True)

Data = Annotated[
    Path, typer.Argument(help="fer2013.csv or its folder, with fer2013new.csv beside it.")
]


@commands.command()
def train(
    data: Data,
    output: Annotated[Path, typer.Option("--output", "-o", help="Folder for the model.")] = Path(
        "runs/model"
    ),
    epochs: Annotated[int, typer.Option(min=1)] = 28,
) -> None:
    """Train a model and export it to LiteRT. An interrupted run resumes from its last epoch."""
    from ..expression.data import load_fer
    from ..vision.models import fetch_face_models
    from .progress import console, progress_bar

    faces = load_fer(data)
    fetch_face_models()  # the export needs them: better to fail now than after the training
    from ..expression import export, training

    with progress_bar() as bar:
        task = bar.add_task(_("Training the expression model"), total=epochs)

        def on_epoch(epoch: int, logs: dict[str, float]) -> None:
            bar.update(task, completed=epoch + 1)
            share = logs["val_accuracy"]
            console.print(
                _("Epoch {epoch}: validation accuracy {share:.1%}", epoch=epoch + 1, share=share)
            )

        network = training.train(faces, epochs, output / "checkpoints", on_epoch)
    export.export(network, faces, output)
    print(output)


@commands.command()
def evaluate(
    data: Data,
    model: Annotated[Path | None, typer.Option(help="A folder that train made.")] = None,
) -> None:
    """Print, as JSON, the scores of the model in use on the validation and test faces."""
    from ..expression.classifier import Classifier
    from ..expression.data import load_fer
    from ..expression.scores import score

    classifier, faces = Classifier(model), load_fer(data)
    scores = {
        "model": classifier.profile.identity,
        "validation": asdict(score(classifier, faces.validation)),
        "test": asdict(score(classifier, faces.test)),
    }
    print(json.dumps(scores, indent=1))


@commands.command()
def fetch() -> None:
    """Download the face models now, not at first use, and print their folder."""
    from ..vision.models import fetch_face_models

    print(fetch_face_models())
