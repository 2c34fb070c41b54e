"""The command that reads cameras and folders until it is stopped."""

import logging
import signal
import threading
from typing import Annotated

import typer

from ..errors import UserError
from ..language import _

commands = typer.Typer()


@commands.command()
def watch(
    source: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Read only this camera or folder. Can be repeated."),
    ] = None,
) -> None:
    """Read the cameras and folders of the Spots page until stopped."""
    from ..store.sources import all_sources
    from ..store.spots import one_line
    from ..vision.models import fetch_face_models
    from ..watch.clerk import Clerk
    from ..watch.start import awaited_site
    from ..watch.supervisor import Supervisor

    engine = awaited_site()
    ids = {known.name.casefold(): known.id for known in all_sources(engine)}
    only = set()
    for name in source or []:
        if (key := one_line(name).casefold()) not in ids:
            raise UserError("There is no camera or folder named {name}.", name=name)
        only.add(ids[key])
    fetch_face_models()

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    log = logging.getLogger(Clerk.__module__.rpartition(".")[0])
    log.setLevel(logging.INFO)
    if not ids:
        log.info(_("There is no camera or folder yet. Those added on the Spots page will be read."))
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    Supervisor(Clerk(engine, only)).run(stop)
