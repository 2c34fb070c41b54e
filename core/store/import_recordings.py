"""The recordings that imported visits belong to: those that they name, or else the file itself."""

from dataclasses import asdict, dataclass, replace
from typing import get_args, get_type_hints
from zoneinfo import ZoneInfo

import pandas as pd
import sqlalchemy as sa

from ..tables import Table
from ..visits import Recording
from . import schema
from .database import digest
from .import_rows import amounts, milliseconds
from .recordings import find_recording
from .spots import one_line

SOURCE_COLUMNS = ("source", "source_kind", "source_id", "source_start", "source_seconds")
KINDS = (*get_args(get_type_hints(Recording)["kind"]), "import")
# A year: longer than any camera runs, and short enough to recount.
LONGEST_S = 366 * 86_400


@dataclass(frozen=True)
class ImportedRecording:
    fingerprint: str
    name: str
    kind: str
    spot_id: int
    start_ms: int
    seconds: float


def recording_ids(
    connection: sa.Connection, table: Table, rows: pd.DataFrame, zone: ZoneInfo
) -> pd.Series:
    """Visits rejoin the recording that they name, unless they have been edited out of it."""
    ids = pd.Series(0, rows.index)
    cells = table.cells.loc[rows.index, list(SOURCE_COLUMNS)]
    cells = cells[(cells != "").all(axis=1) & cells["source_kind"].isin(KINDS)]
    if len(cells):
        sources = Table(table.name, cells.drop_duplicates("source_id"), table.separator)
        starts = milliseconds(sources, "source_start", zone)
        lengths = amounts(sources, "source_seconds", 200 * LONGEST_S).fillna(0)
        lines = cells.groupby("source_id").groups
        for line, name, kind, fingerprint, *_ in sources.cells.itertuples():
            own = rows.loc[lines[fingerprint], ["spot_id", "start_ms"]]
            spot_id, start_ms = int(own["spot_id"].iat[0]), int(starts[line])
            source = ImportedRecording(
                fingerprint, name, kind, spot_id, start_ms, float(lengths[line])
            )
            inside = own["start_ms"].between(start_ms, start_ms + round(source.seconds * 1000))
            if (inside & (own["spot_id"] == spot_id)).all() and (
                kind == "import" or source.seconds <= LONGEST_S
            ):
                ids[own.index] = store_imported(connection, source)
    for spot_id, own in rows[ids == 0].groupby("spot_id"):
        first, last = int(own["start_ms"].min()), int(own["start_ms"].max())
        fingerprint = f"import-{digest(sorted(own['id'].tolist())):016x}"
        source = ImportedRecording(
            fingerprint, table.name, "import", int(spot_id), first, (last - first) / 1e3
        )
        ids[own.index] = store_imported(connection, source)
    return ids


def store_imported(connection: sa.Connection, source: ImportedRecording) -> int:
    """Its id; 0 if it is here already, but at another spot or time."""
    table = schema.recordings
    source = replace(source, fingerprint=one_line(source.fingerprint), name=one_line(source.name))
    if stored := find_recording(connection, source.fingerprint):
        if (stored.spot_id, stored.start_ms) != (source.spot_id, source.start_ms):
            return 0
        longer = table.update().values(seconds=max(stored.seconds, source.seconds))
        connection.execute(longer.where(table.c.id == stored.id))
        return stored.id
    insert = table.insert().values(asdict(source))
    return connection.execute(insert.returning(table.c.id)).scalar_one()
