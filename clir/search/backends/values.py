"""Limits and stand-in values that both back ends share, so that they find and score alike."""

from hashlib import sha256

MAX_HITS = 10_000
"""A server returns no more for one request."""

_TAG_LENGTH = 1000


def filled(terms: str) -> str:
    """The terms of a text field, or one that no query has if there are none.

    Lucene takes a field's statistics over the records that have it, and tantivy over all. They agree once all have it.
    """
    return terms if terms and not terms.isspace() else "\x01"


def bounded_tag(tag: str) -> str:
    """A tag that fits any index. The end of a longer one is replaced by a digest, so it still matches only itself."""
    return tag if len(tag) <= _TAG_LENGTH else f"{tag[:_TAG_LENGTH]}…{sha256(tag.encode()).hexdigest()[:16]}"
