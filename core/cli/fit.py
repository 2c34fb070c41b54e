"""`vistapulse fit`: the playground's default network, without the page."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()


@commands.command()
def fit(
    table: Annotated[
        Path | None, typer.Argument(help="A CSV or XLSX file. Without one, the cars data.")
    ] = None,
    features: Annotated[
        str | None,
        typer.Option(
            metavar="A,B|all", help="By default horsepower if the table has it, or else all."
        ),
    ] = None,
    target: Annotated[
        str | None,
        typer.Option(help="By default MPG if the table has it, or else its last numeric column."),
    ] = None,
    seed: Annotated[int, typer.Option(help="Decides the test rows and the first weights.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Train the playground's default network, and print its errors in the target's units."""
    from ..language import _
    from ..regression.dataset import cars, from_table
    from ..regression.job import TRAINER
    from ..regression.playground import Playground
    from ..regression.recipe import Recipe
    from ..regression.verdict import errors_table, figure, verdict
    from ..tables import read_table_file
    from ..training import warm
    from .progress import counted

    warm(TRAINER)
    dataset = from_table(read_table_file(table)) if table else cars()
    target = target or dataset.default_target()
    chosen = dataset.named_features(features) if features else dataset.default_features(target)
    recipe = Recipe(features=chosen, target=target, seed=seed)
    attempt = Playground(dataset, recipe).attempt()
    problem, baselines, run = attempt.problem, attempt.baselines, attempt.start()
    title = _(
        "Predicting {target} from {features}.",
        target=problem.target,
        features=", ".join(problem.features),
    )
    print(title, *problem.notices(), sep="\n", file=sys.stderr)
    for epoch in counted(range(recipe.epochs), _("Epoch")):
        run.wait_for_epochs(epoch + 1)
    history = run.wait().history
    if as_json:
        result = {key: value for key, value in history[-1].items() if key != "loss"} | {
            "target": problem.target,
            "features": problem.features,
            "seed": seed,
            "train_rows": problem.training_rows,
            "test_rows": len(problem.test),
            "rows_left_out": problem.rows_left_out,
            "columns_left_out": problem.columns_left_out,
            "baselines": {name: baseline.errors for name, baseline in baselines.items()},
        }
        print(json.dumps(result, indent=2))
    else:
        print(errors_table(history[-1], baselines).to_string(float_format=figure), end="\n\n")
        print(*verdict(history, baselines, problem.target), sep="\n")
