"""Progress bars and messages, on standard error."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from ..errors import UserError
from ..language import _

T = TypeVar("T")

console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def progress_bar() -> Progress:
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),  # or a printed line would run into the bar
        disable=not console.is_terminal,
    )


def counted(things: Sequence[T], text: str) -> Iterator[T]:
    with progress_bar() as bar:
        yield from bar.track(things, description=text)


def remark(path: Path, remarks: list[str]) -> None:
    for text in remarks:
        console.print(f"{path}: {text}")


def close_with(failures: list[UserError]) -> None:
    """End a command that went through files, with the list of those it could not read."""
    if failures:
        heading = _("Could not be read: {count}", count=len(failures))
        sys.exit("\n  ".join([heading, *sorted(map(str, failures))]))
