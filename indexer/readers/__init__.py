"""Files, folders and existing indexes, read as documents. `sources.read` is the way in."""
