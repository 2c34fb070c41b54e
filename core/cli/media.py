"""The commands that read photos and videos."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from ..errors import UserError
from ..language import _

commands = typer.Typer()

Paths = Annotated[list[Path], typer.Argument(help="Photos, videos or folders of them.")]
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

    models = Classifier() if cropped else Reader()

    def read(path: Path, advance: Callable[[float], None]) -> Iterator[Readings]:
        if isinstance(models, Classifier):
            yield from read_cropped(path, models)
            return
        with analyse_path(path, models) as analysis:
            for _frame, readings in analysis.steps():
                advance(analysis.progress)
                yield readings
            _remark(path, analysis.outcome().remarks())

    waiting: list[tuple[str, Readings]] = []

    def flush(header: bool = False) -> None:
        sys.stdout.write(csv_text(readings_table(waiting), header))
        waiting.clear()

    def write(path: Path, advance: Callable[[float], None]) -> None:
        for readings in read(path, advance):
            waiting.append((str(path), readings))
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
) -> None:
    """Store the visits in photos and videos. A file that was stored before is passed over."""
    from ..monitor.files import media_files
    from ..monitor.readings import Reader
    from ..monitor.saving import check_one_start_fits, store_path
    from ..monitor.start_time import parse_start
    from ..store.database import open_site
    from ..store.spots import clean_spot_name, site_zone

    spot, engine = clean_spot_name(spot), open_site()
    zone = site_zone(engine)
    start_utc = None if start is None else parse_start(start, zone)
    if start_utc:
        check_one_start_fits(media_files(paths))
    reader = Reader()

    def store(path: Path, advance: Callable[[float], None]) -> None:
        stored = store_path(engine, spot, path, start_utc, reader, advance)
        if stored is None:
            print(
                _(
                    "{file} was stored before, and counts once. The Spots page can move it.",
                    file=path,
                )
            )
            return
        outcome, began = stored
        count, local = len(outcome.visits), f"{began.astimezone(zone):%Y-%m-%d %H:%M:%S}"
        print(
            _(
                "{file}: visits stored at {spot}: {count}, from {start}",
                file=path,
                spot=spot,
                count=count,
                start=local,
            )
        )
        _remark(path, outcome.remarks())

    _for_each_file(paths, store)


def _remark(path: Path, remarks: list[str]) -> None:
    from .progress import console

    for remark in remarks:
        console.print(f"{path}: {remark}")


def _for_each_file(
    paths: list[Path], work: Callable[[Path, Callable[[float], None]], None]
) -> None:
    """A file that fails is reported at the end, and does not stop the others."""
    from ..monitor.files import media_files
    from .progress import progress_bar

    files, failures = media_files(paths), []
    with progress_bar() as bar:
        task = bar.add_task("", total=len(files))
        for done, path in enumerate(files):
            bar.update(task, description=path.name, completed=done)
            try:
                work(path, lambda share, done=done: bar.update(task, completed=done + share))  # type: ignore[misc]
            except UserError as error:
                failures.append(str(error))
    if failures:
        sys.exit("\n".join(failures))
