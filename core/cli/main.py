"""Gathers the commands, and shows users' errors."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import typer

from ..errors import UserError
from ..language import set_language, terminal_language
from . import backups, fit, gaze, media, model, site, watch

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for module in (media, watch, site, backups, gaze, fit):
    app.add_typer(module.commands)
app.add_typer(model.commands, name="model")


@app.callback(invoke_without_command=True)
def dashboard(context: typer.Context, port: int | None = None) -> None:
    """Visitors' expressions as a satisfaction report. With no command, starts the dashboard."""
    if context.invoked_subcommand is None:
        # A fresh process, because the pages import this package as `core`.
        script = Path(__file__).parents[2] / "app.py"
        options = [f"--server.port={port}"] if port else []
        command = [sys.executable, "-m", "streamlit", "run", str(script), *options]
        if sys.platform != "win32":
            os.execv(sys.executable, command)
        # Ctrl+C reaches the server too, which must be left time to store a webcam's last visits.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        raise typer.Exit(subprocess.call(command))


def main() -> None:
    set_language(terminal_language())
    # File names from another system may be in any encoding.
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    if "--help" not in sys.argv:  # loading the settings takes longer than all of the help
        from .welcome import check_settings

        check_settings()
    try:
        app()
    except UserError as error:
        sys.exit(str(error))
