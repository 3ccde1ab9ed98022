"""Trained selectors, as JSON."""

from sqlalchemy import Column, String, Table, Text

from clir.store.tables import metadata

selectors = Table(
    "selectors",
    metadata,
    Column("pair", String, primary_key=True),
    Column("teacher", String, primary_key=True),  # "references" or "reviews"
    Column("model", Text, nullable=False),
)
