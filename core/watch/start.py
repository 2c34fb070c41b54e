"""After a power cut `watch` may be up before its database's server is."""

import logging
import time

import sqlalchemy as sa

from ..errors import UserError
from ..language import _
from ..store.database import open_site, site_url

RETRY_S = 3.0

log = logging.getLogger(__name__)


def awaited_site() -> sa.Engine:
    """Waits for a server that takes no connection. What waiting cannot cure is raised."""
    said = None
    while True:
        try:
            return open_site()
        except UserError as error:
            is_away = isinstance(error.__cause__, sa.exc.OperationalError)
            if not is_away or site_url().get_backend_name() == "sqlite":
                raise
            if str(error) != said:
                log.warning(_("Waiting for the database. {cause}", cause=(said := str(error))))
        time.sleep(RETRY_S)
