"""Alembic's entry point. It runs on the connection that `Database` hands it."""

from alembic import context

from clir.store.tables import whole_schema

context.configure(
    connection=context.config.attributes["connection"], target_metadata=whole_schema(), render_as_batch=True
)
with context.begin_transaction():
    context.run_migrations()
