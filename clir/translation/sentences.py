"""What the engines said for each sentence of a longer text.

With it the text can be put together again, after a review or with a new engine, and no engine is asked twice.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

import sqlalchemy as sa
from more_itertools import chunked

from clir.store.tables.translations import translation_sentences, translations
from clir.translation.model import digest

OUTDATED = "outdated"
"""The version of a text one of whose sentences has been reviewed since."""

_s = translation_sentences.c


class Said(NamedTuple):
    glossary: str
    """A digest of the entries that the replies were held to."""
    replies: dict[str, list[Any] | None]
    """A candidate's text, note and score, by its route's mark. None where the engine abstained."""


Sentences = dict[str, Said]
"""Those of one text, by digest."""


def read(connection: sa.Connection, ids: Iterable[int]) -> dict[int, Sentences]:
    found: dict[int, Sentences] = defaultdict(dict)
    for chunk in chunked(ids, 2000):
        for row in connection.execute(translation_sentences.select().where(_s.translation_id.in_(chunk))):
            found[row.translation_id][row.digest] = Said(row.glossary, row.replies)
    return found


def replace(connection: sa.Connection, texts: Mapping[int, Sentences]) -> None:
    if texts:
        old = translation_sentences.delete().where(_s.translation_id == sa.bindparam("id"))
        connection.execute(old, [{"id": one} for one in texts])
        rows = [
            {"translation_id": one, "digest": key, **said._asdict()}
            for one, sentences in texts.items()
            for key, said in sentences.items()
        ]
        connection.execute(translation_sentences.insert(), rows)


def holding(sentences: Collection[str]) -> sa.ColumnElement[bool]:
    """Which translations have one of these sentences among others."""
    return translations.c.id.in_(sa.select(_s.translation_id).where(_s.digest.in_(map(digest, sentences))))


def outdate(connection: sa.Connection, sentence: str, pair: str) -> None:
    texts = translations.update().where(holding([sentence]), translations.c.pair == pair)
    connection.execute(texts.values(version=OUTDATED))
