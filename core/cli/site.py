"""The commands that take data into and out of the real site."""

import os
import stat
import sys
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from ..errors import UserError
from ..language import _, set_language

commands = typer.Typer()

_DAY = {"formats": ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%Y年%m月%d日"], "metavar": "DAY"}
First = Annotated[datetime | None, typer.Option("--from", help="The first day.", **_DAY)]
Last = Annotated[datetime | None, typer.Option("--to", help="The last day.", **_DAY)]


@commands.command()
def export(what: Literal["visits", "fixes"], first: First = None, last: Last = None) -> None:
    """Print the stored visits or fixes as CSV that `import` reads back."""
    import pandas as pd

    from ..csv_text import csv_text
    from ..store import exports
    from ..store.database import open_site

    tables = {"visits": exports.visit_tables, "fixes": exports.fix_tables}[what]
    _mark_file_as_utf8()
    _print(csv_text(pd.DataFrame(columns=exports.HEADERS[what])))
    for table in tables(open_site(), first and first.date(), last and last.date()):
        _print(csv_text(table, header=False))


@commands.command("import")
def import_(what: Literal["visits", "fixes", "survey"], file: Path) -> None:
    """Store the rows of a CSV file or workbook: all of them or none, and none twice.

    visits needs the columns spot, start, expression; fixes: spot, date, description; survey:
    spot, date, rating.
    """
    from ..expression.facts import current_profile
    from ..store.database import open_site
    from ..store.imports import import_table
    from ..tables import read_table_file
    from .progress import console

    with console.status(_("Importing")):
        done = import_table(open_site(), what, partial(read_table_file, file), current_profile)
    print(done, file=sys.stderr)


@commands.command()
def report(
    first: First = None,
    last: Last = None,
    form: Annotated[
        Literal["json", "csv", "xlsx", "pdf"] | None,
        typer.Option("--format", help="By default the file's ending, or else json."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A file to write instead of printing.")
    ] = None,
    spot: Annotated[list[str] | None, typer.Option(help="Only this spot; may be repeated.")] = None,
    days: Annotated[
        int | None,
        typer.Option(min=1, max=1096, help="This many days, up to --to or else to yesterday."),
    ] = None,
    language: Annotated[
        Literal["en", "zh"] | None,
        typer.Option("--language", "--lang", help="By default the computer's."),
    ] = None,
) -> None:
    """Write the satisfaction report, by default for the latest four weeks that have data."""
    from datetime import timedelta

    from ..csv_text import csv_text
    from ..satisfaction import files, sheets
    from ..satisfaction.report import build_report
    from ..store.database import open_site
    from ..store.spots import site_zone

    if language:
        set_language(language)
    form = form or files.format_of(output)
    if form in ("pdf", "xlsx") and not output and sys.stdout.isatty():
        raise UserError("Name a file for the report with -o.")
    if days and first:
        raise UserError("Give --from or --days, not both.")
    if days:
        last = last or datetime.now(site_zone(open_site())) - timedelta(1)
        first = datetime.fromordinal(max(last.toordinal() - days + 1, 1))
    built = build_report(open_site(), first and first.date(), last and last.date(), spot or ())
    if output:
        _save(output, files.render(built, form))
    elif form == "csv":
        _mark_file_as_utf8()
        _print(csv_text(files.csv_table(built, sheets.spots(built))))
    else:
        sys.stdout.buffer.write(files.render(built, form))


def _mark_file_as_utf8() -> None:
    """Excel needs a byte-order mark to read Chinese. A program on a pipe does not."""
    target = os.fstat(sys.stdout.fileno())
    if stat.S_ISREG(target.st_mode) and not target.st_size:
        _print("\ufeff")


def _print(text: str) -> None:
    """As UTF-8, because Windows would write a redirected file in a code page that loses text."""
    sys.stdout.buffer.write(text.encode())


def _save(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise UserError(
            "The report cannot be saved as {file}: {reason}.", file=str(path), reason=error.strerror
        ) from error
