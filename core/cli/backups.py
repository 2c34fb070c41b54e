"""`vistapulse backup` and `vistapulse restore`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from ..errors import UserError
from ..language import _

commands = typer.Typer()


@commands.command()
def backup(
    file: Annotated[str, typer.Argument(help="The file to write, or a folder for a dated one.")],
) -> None:
    """Copy the whole site to one file. Everything else may go on running."""
    from ..store.backups import back_up
    from ..store.database import open_site, site_exists
    from .progress import console

    if not site_exists():  # a scheduled job under another account must not replace a good backup
        raise UserError("There is no site here to back up. Is VISTAPULSE_HOME set as usual?")
    with console.status(_("Copying the site")):
        # A closing slash, which Path drops, names a folder even if it is not there yet.
        saved = back_up(open_site(), Path(file), is_folder=file.endswith(("/", os.sep)))
    print(saved)


@commands.command()
def restore(file: Annotated[Path, typer.Argument(help="A file that backup wrote.")]) -> None:
    """Put a backup in the site's place. What was there is kept in the data folder."""
    from ..settings import Settings
    from ..store import backups
    from .progress import console

    with console.status(_("Copying the site")):
        kept = backups.restore(file, Settings().home.expanduser())
    print(_("The site is restored from {file}.", file=file), file=sys.stderr)
    if kept:
        print(_("What was there before is kept as {file}.", file=kept), file=sys.stderr)
