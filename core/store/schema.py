"""The tables. Instants are milliseconds since 1970 in UTC; days are in the site's own zone."""

import sqlalchemy as sa

from ..labels import EXPRESSIONS

# The newest migration. Knowing it here spares every start the import of Alembic.
REVISION = "0002"
# The model of visits that name none: they are true labels, and need no correction.
NO_MODEL = ""

metadata = sa.MetaData()

site = sa.Table(
    "site",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("zone", sa.Text),  # the computer's while this is empty
    sa.Column("tallied_zone", sa.Text),
    sa.Column("changes", sa.BigInteger, nullable=False),  # counts writes, so readers can cache
    sa.Column("retention_days", sa.Integer),  # visits are kept for good while this is empty
)

spots = sa.Table(
    "spots",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("folded_name", sa.Text, nullable=False, unique=True),
    sa.Column("archived", sa.Boolean, nullable=False),
    sa.Column("grouping", sa.JSON, nullable=False),  # -1, 0 or 1 for each expression
)

models = sa.Table(
    "models",
    metadata,
    sa.Column("identity", sa.Text, primary_key=True),
    sa.Column("response", sa.JSON, nullable=False),
)

recordings = sa.Table(
    "recordings",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("fingerprint", sa.Text, nullable=False, unique=True),
    sa.Column("spot_id", sa.ForeignKey("spots.id"), nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),  # photo, video, webcam, camera or import
    sa.Column("start_ms", sa.BigInteger, nullable=False),
    sa.Column("seconds", sa.Double, nullable=False),
    sa.Index("recordings_by_spot", "spot_id", "start_ms"),
)

visits = sa.Table(
    "visits",
    metadata,
    # A digest of where the visit came from, so it is the same in every site that holds it.
    sa.Column(
        "id",
        sa.BigInteger().with_variant(sa.Integer, "sqlite"),
        primary_key=True,
        autoincrement=False,
    ),
    sa.Column("recording_id", sa.ForeignKey("recordings.id"), nullable=False),
    sa.Column("spot_id", sa.ForeignKey("spots.id"), nullable=False),
    sa.Column("start_ms", sa.BigInteger, nullable=False),
    sa.Column("seconds", sa.Double, nullable=False),
    sa.Column("readable", sa.Integer, nullable=False),
    sa.Column("unreadable", sa.Integer, nullable=False),
    sa.Column("expression", sa.Text, nullable=False),
    sa.Column("model", sa.Text, nullable=False),
    *(sa.Column(expression, sa.Double) for expression in EXPRESSIONS),
    sa.Index("visits_by_spot", "spot_id", "start_ms"),
    sa.Index("visits_by_recording", "recording_id"),
)

# Sums of `visits`, laid out as in tallies.py. Reports read only these.
tallies = sa.Table(
    "tallies",
    metadata,
    sa.Column("day", sa.Date, primary_key=True),
    sa.Column("spot_id", sa.ForeignKey("spots.id"), primary_key=True),
    sa.Column("model", sa.Text, primary_key=True),
    sa.Column("totals", sa.LargeBinary, nullable=False),
    sa.Column("hours", sa.LargeBinary, nullable=False),
)

fixes = sa.Table(
    "fixes",
    metadata,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("spot_id", sa.ForeignKey("spots.id"), nullable=False),
    sa.Column("day", sa.Date, nullable=False),
    sa.Column("description", sa.Text, nullable=False),
    sa.Column("window_days", sa.Integer, nullable=False),
)

day_notes = sa.Table(
    "day_notes",
    metadata,
    sa.Column("day", sa.Date, primary_key=True),
    sa.Column("note", sa.Text, nullable=False),
    sa.Column("left_out", sa.Boolean, nullable=False),
)

ratings = sa.Table(
    "ratings",
    metadata,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("spot_id", sa.ForeignKey("spots.id"), nullable=False),
    sa.Column("day", sa.Date, nullable=False, index=True),
    sa.Column("rating", sa.Double, nullable=False),
)

sources = sa.Table(
    "sources",
    metadata,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("spot_id", sa.ForeignKey("spots.id"), nullable=False),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),  # network, usb or folder
    sa.Column("address", sa.Text, nullable=False),
    sa.Column("login", sa.Text, nullable=False),
    sa.Column("password", sa.Text, nullable=False),
    sa.Column("paused", sa.Boolean, nullable=False),
    sa.Column("hours", sa.JSON, nullable=False),
    sa.Column("zones", sa.JSON, nullable=False),
    # The one machine that may read it, so that no visit is counted twice.
    sa.Column("holder", sa.Text),
    sa.Column("held_from_ms", sa.BigInteger),
    sa.Column("held_until_ms", sa.BigInteger),
)

# What state each source was in, and when.
spells = sa.Table(
    "spells",
    metadata,
    sa.Column("source_id", sa.ForeignKey("sources.id"), primary_key=True),
    sa.Column("start_ms", sa.BigInteger, primary_key=True),
    sa.Column("until_ms", sa.BigInteger, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("remark", sa.JSON),
)

# What became of each file in a watched folder.
source_files = sa.Table(
    "source_files",
    metadata,
    sa.Column("source_id", sa.ForeignKey("sources.id"), primary_key=True),
    sa.Column("path", sa.Text, primary_key=True),
    sa.Column("version", sa.Text, nullable=False),  # its size and time, to notice a new file there
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("remark", sa.JSON),
    sa.Column("start_ms", sa.BigInteger),  # as a manager gave it
)
