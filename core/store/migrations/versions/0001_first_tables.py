"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    site = op.create_table(
        "site",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("zone", sa.Text),
        sa.Column("tallied_zone", sa.Text),
        sa.Column("changes", sa.BigInteger, nullable=False),
    )
    op.bulk_insert(site, [{"id": 1, "name": "", "changes": 0}])
    op.create_table(
        "spots",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("folded_name", sa.Text, nullable=False, unique=True),
        sa.Column("archived", sa.Boolean, nullable=False),
        sa.Column("grouping", sa.JSON, nullable=False),
    )
    op.create_table(
        "models",
        sa.Column("identity", sa.Text, primary_key=True),
        sa.Column("response", sa.JSON, nullable=False),
    )
    op.create_table(
        "recordings",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("fingerprint", sa.Text, nullable=False, unique=True),
        _spot(),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("start_ms", sa.BigInteger, nullable=False),
        sa.Column("seconds", sa.Double, nullable=False),
        sa.Index("recordings_by_spot", "spot_id", "start_ms"),
    )
    op.create_table(
        "visits",
        _digest(sa.BigInteger().with_variant(sa.Integer, "sqlite")),
        sa.Column("recording_id", sa.Integer, sa.ForeignKey("recordings.id"), nullable=False),
        _spot(),
        sa.Column("start_ms", sa.BigInteger, nullable=False),
        sa.Column("seconds", sa.Double, nullable=False),
        sa.Column("readable", sa.Integer, nullable=False),
        sa.Column("unreadable", sa.Integer, nullable=False),
        sa.Column("expression", sa.Text, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        *(
            sa.Column(name, sa.Double)
            for name in ("angry", "disgust", "fear", "happy", "sad", "surprise", "neutral")
        ),
        sa.Index("visits_by_spot", "spot_id", "start_ms"),
        sa.Index("visits_by_recording", "recording_id"),
    )
    op.create_table(
        "tallies",
        sa.Column("day", sa.Date, primary_key=True),
        sa.Column("spot_id", sa.Integer, sa.ForeignKey("spots.id"), primary_key=True),
        sa.Column("model", sa.Text, primary_key=True),
        sa.Column("totals", sa.LargeBinary, nullable=False),
        sa.Column("hours", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "fixes",
        _digest(sa.BigInteger()),
        _spot(),
        sa.Column("day", sa.Date, nullable=False),
        sa.Column("description", sa.Text, nullable=False),
        sa.Column("window_days", sa.Integer, nullable=False),
    )
    op.create_table(
        "day_notes",
        sa.Column("day", sa.Date, primary_key=True),
        sa.Column("note", sa.Text, nullable=False),
        sa.Column("left_out", sa.Boolean, nullable=False),
    )
    op.create_table(
        "ratings",
        _digest(sa.BigInteger()),
        _spot(),
        sa.Column("day", sa.Date, nullable=False, index=True),
        sa.Column("rating", sa.Double, nullable=False),
    )


def _digest(kind: sa.BigInteger) -> sa.Column:
    return sa.Column("id", kind, primary_key=True, autoincrement=False)


def _spot() -> sa.Column:
    return sa.Column("spot_id", sa.Integer, sa.ForeignKey("spots.id"), nullable=False)
