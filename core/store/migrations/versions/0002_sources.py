"""Cameras and watched folders, their record, and the retention period."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("site", sa.Column("retention_days", sa.Integer))
    op.create_table(
        "sources",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("spot_id", sa.Integer, sa.ForeignKey("spots.id"), nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("address", sa.Text, nullable=False),
        sa.Column("login", sa.Text, nullable=False),
        sa.Column("password", sa.Text, nullable=False),
        sa.Column("paused", sa.Boolean, nullable=False),
        sa.Column("hours", sa.JSON, nullable=False),
        sa.Column("zones", sa.JSON, nullable=False),
        sa.Column("holder", sa.Text),
        sa.Column("held_from_ms", sa.BigInteger),
        sa.Column("held_until_ms", sa.BigInteger),
    )
    op.create_table(
        "spells",
        _source(),
        sa.Column("start_ms", sa.BigInteger, primary_key=True),
        sa.Column("until_ms", sa.BigInteger, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("remark", sa.JSON),
    )
    op.create_table(
        "source_files",
        _source(),
        sa.Column("path", sa.Text, primary_key=True),
        sa.Column("version", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("remark", sa.JSON),
        sa.Column("start_ms", sa.BigInteger),
    )


def _source() -> sa.Column:
    return sa.Column("source_id", sa.BigInteger, sa.ForeignKey("sources.id"), primary_key=True)
