"""The sentences of longer translations and, on SQLite, an index for the review queue's text filter."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "translation_sentences",
        sa.Column("translation_id", ID, sa.ForeignKey("translations.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("digest", sa.String(), primary_key=True, index=True),
        sa.Column("glossary", sa.String(), nullable=False),
        sa.Column("replies", sa.JSON(), nullable=False),
    )
    op.execute("UPDATE translations SET version = 'outdated' WHERE engine = 'memory'")
    if op.get_context().dialect.name == "sqlite":
        _index_trigrams()


def _index_trigrams() -> None:
    # The spaces at the end make the last two characters start a trigram too.
    new, old = (f"{row}.id, {row}.source || ' ' || {row}.text || '  '" for row in ("new", "old"))
    add = f"INSERT INTO trigrams (rowid, words) VALUES ({new});"
    drop = f"INSERT INTO trigrams (trigrams, rowid, words) VALUES ('delete', {old});"
    op.execute(
        "CREATE VIRTUAL TABLE trigrams USING fts5(words, content='', tokenize=trigram, detail=none, columnsize=0)"
    )
    op.execute("CREATE VIRTUAL TABLE trigrams_listed USING fts5vocab(trigrams, instance)")
    op.execute(f"INSERT INTO trigrams (rowid, words) SELECT {new} FROM translations AS new")
    op.execute(f"CREATE TRIGGER trigrams_insert AFTER INSERT ON translations BEGIN {add} END")
    op.execute(f"CREATE TRIGGER trigrams_delete AFTER DELETE ON translations BEGIN {drop} END")
    op.execute(f"CREATE TRIGGER trigrams_update AFTER UPDATE OF source, text ON translations BEGIN {drop} {add} END")
