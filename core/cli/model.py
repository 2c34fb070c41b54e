"""The commands that train and score expression models."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..language import _, translate

commands = typer.Typer(help="Train or score expression models.", no_args_is_help=True)

READER_EPOCHS = 34

Data = Annotated[
    Path,
    typer.Argument(help="fer2013.csv or its folder, or one folder of pictures per expression."),
]
Output = Annotated[Path, typer.Option("--output", "-o", help="The folder to train into.")]
Epochs = Annotated[int | None, typer.Option(min=1, help="Default: as the shipped results had.")]


@commands.command()
def train(
    data: Data,
    output: Output = Path("runs/model"),
    epochs: Epochs = None,
    network: Annotated[
        int | None, typer.Option(min=1, max=5, help="One of the study's five, not the monitor's.")
    ] = None,
    imagenet: Annotated[
        bool, typer.Option(help="Start from ImageNet weights, which are downloaded once.")
    ] = True,
    bfloat16: Annotated[
        bool, typer.Option("--bfloat16", help="Quicker, on a processor with AVX512-BF16 only.")
    ] = False,
) -> None:
    """Train a model and export it to LiteRT. An interrupted run resumes from its last epoch."""
    from ..expression.study import STUDY_EPOCHS

    if network:
        epochs = epochs or STUDY_EPOCHS
        _follow(epochs, 1, "train_one_of_five", data, output, epochs, network)
    else:
        epochs = epochs or READER_EPOCHS
        _follow(epochs, 1, "train_reader", data, output, epochs, imagenet, bfloat16)
    print(output)


@commands.command()
def study(data: Data, output: Output = Path("runs/study"), epochs: Epochs = None) -> None:
    """Train the study's five networks, and print their scores and the verdicts as JSON."""
    from ..expression.study import DESIGNS, STUDY_EPOCHS
    from ..expression.wording import verdict_sentence
    from .progress import console

    epochs = epochs or STUDY_EPOCHS
    results = _follow(epochs, len(DESIGNS), "run_study", data, output, epochs)
    for claim, verdict in results.verdicts.items():
        console.print(translate(claim), verdict_sentence(verdict), sep=": ")
    _print_json(results)


@commands.command()
def evaluate(
    data: Data,
    model: Annotated[
        Path | None, typer.Option(help="A folder that train made. Default: the model in use.")
    ] = None,
) -> None:
    """Print, as JSON, a model's scores on faces new to it, clean and under hard conditions."""
    from ..expression import evaluation
    from ..expression.jobs import load_data
    from ..expression.wording import notices
    from ..settings import Settings
    from .progress import console, progress_bar

    with progress_bar() as bar:
        task = bar.add_task(_("Scoring the model"), total=len(evaluation.CONDITIONS))
        folder = model or Settings().expression_model
        scores = evaluation.evaluate(folder, load_data(data), lambda: bar.advance(task))
    for notice in notices(scores):
        console.print(notice)
    _print_json(scores)


@commands.command()
def fetch() -> None:
    """Download the face models now, not at first use, and print their folder."""
    from ..vision.models import fetch_face_models

    print(fetch_face_models())


def _follow(epochs: int, networks: int, job: str, *arguments: object) -> Any:
    """Run a training job to its end, with a bar and a line for each epoch."""
    from ..expression.jobs import JOBS
    from ..training import Run
    from .progress import console, progress_bar

    run = Run(JOBS, job, *arguments)
    with progress_bar() as bar:
        task = bar.add_task(_("Training the expression model"), total=epochs * networks)
        for done in range(epochs * networks):
            run.wait_for_epochs(done + 1)
            history = run.view().history
            if len(history) == done:
                break
            line = _(
                "Epoch {epoch}: validation accuracy {share:.1%}",
                epoch=done % epochs + 1,
                share=history[done]["val_accuracy"],
            )
            console.print(*[_("Model {number}", number=done // epochs + 1)] * (networks > 1), line)
            bar.advance(task)
        return run.wait().result


def _print_json(value: object) -> None:
    from pydantic_core import to_json

    print(to_json(value, indent=1).decode())
