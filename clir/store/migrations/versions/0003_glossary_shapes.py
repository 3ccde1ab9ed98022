"""Glossary terms keep their analysed forms."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("glossary", sa.Column("shapes", sa.Text(), nullable=False, server_default=""))
