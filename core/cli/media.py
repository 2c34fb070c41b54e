"""The commands that read photos and videos."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import UserError

if TYPE_CHECKING:
    from ..monitor.cluster import Cluster
    from ..monitor.workers import Workers

commands = typer.Typer()

Paths = Annotated[list[Path], typer.Argument(help="Photos, videos or folders of them.")]
QUIET_S = 3  # short, since whoever has just copied a file in waits this long
FRAMES_PER_WRITE = 100  # building a table costs more than reading a cropped face


@commands.command()
def faces(
    paths: Paths,
    cropped: Annotated[
        bool, typer.Option("--cropped", help="Each picture is one face, already cut out.")
    ] = False,
) -> None:
    """Print a CSV row for each face in each analysed frame. Nothing is stored."""
    from ..csv_text import csv_text
    from ..expression.classifier import Classifier
    from ..monitor.files import analyse_path, read_cropped
    from ..monitor.readings import Reader, Readings, readings_table
    from .progress import remark

    models = Classifier() if cropped else Reader()

    def read(path: Path, advance: Callable[[float], None]) -> Iterator[Readings]:
        if isinstance(models, Classifier):
            yield from read_cropped(path, models)
            return
        with analyse_path(path, models) as analysis:
            for _frame, readings in analysis.steps():
                advance(analysis.progress)
                yield readings
            remark(path, analysis.outcome().remarks())

    waiting: list[tuple[str, Readings]] = []

    def flush(header: bool = False) -> None:
        sys.stdout.write(csv_text(readings_table(waiting), header))
        waiting.clear()

    def write(path: Path, advance: Callable[[float], None]) -> None:
        name = str(path).encode(errors="backslashreplace").decode()
        for readings in read(path, advance):
            waiting.append((name, readings))
            if len(waiting) >= FRAMES_PER_WRITE:
                flush()

    flush(header=True)
    try:
        _for_each_file(paths, write)
    finally:
        flush()


@commands.command()
def analyze(
    paths: Paths,
    spot: Annotated[str, typer.Option(help="Where they were taken. A new name makes a new spot.")],
    start: Annotated[
        str | None,
        typer.Option(help='When one video began or any photos were taken: "2026-05-01 09:30".'),
    ] = None,
    scheduler: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Read on this Dask cluster, as tcp://host:8786."),
    ] = None,
) -> None:
    """Store the visits in photos and videos, using every core.

    What was stored before is passed over, so a run that was cut off goes on when it is repeated.
    """
    from ..monitor.folders import Tree

    tree = Tree(paths, QUIET_S)
    first = tree.look()
    files = len(first.finished) + len(first.unfinished)
    with _readers(scheduler, files) as readers:
        # Only now, so that the workers load their models meanwhile.
        from .analysis import store_tree

        store_tree(paths, tree, spot, start, readers)


def _readers(scheduler: str | None, files: int) -> "Workers | Cluster":
    if scheduler is None:
        from ..monitor.workers import Workers

        return Workers(files)
    from ..monitor.cluster import Cluster
    from .progress import console

    return Cluster(scheduler, console.print)


def _for_each_file(
    paths: list[Path], work: Callable[[Path, Callable[[float], None]], None]
) -> None:
    """A file that fails is reported at the end, and does not stop the others."""
    from ..monitor.folders import Tree, no_media
    from .progress import close_with, progress_bar

    listing = Tree(paths, quiet_s=0).look()
    failures = no_media(paths) + listing.failures
    with progress_bar() as bar:
        task = bar.add_task("", total=len(listing.finished))
        for done, found in enumerate(listing.finished):
            bar.update(task, description=found.path.name, completed=done)
            try:
                work(found.path, lambda share, done=done: bar.update(task, completed=done + share))  # type: ignore[misc]
            except UserError as error:
                failures.append(error)
    close_with(failures)
