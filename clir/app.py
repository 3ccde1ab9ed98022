"""The application: one home's settings, wired to its database, index, lexicon and engines.

Each part is made when first used, so that a command pays only for what it needs. Make a new one after a fork.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clir.errors import UnavailableError
from clir.settings import load_settings
from clir.store.database import Database

if TYPE_CHECKING:
    from clir.corpus.models import Models
    from clir.documents.model import Document
    from clir.lexicon.dictionaries import Dictionaries
    from clir.lexicon.glossary import Glossary
    from clir.lexicon.jmdict import JMdict
    from clir.lexicon.mixed import Lexicon
    from clir.search.backends.base import Backend
    from clir.search.index.vocabulary import Vocabulary
    from clir.search.model import Results
    from clir.search.planning.query_translation import QueryTranslator
    from clir.search.searcher import Searcher
    from clir.selection.selector import Selector
    from clir.text.encoder import Encoder
    from clir.translation.translator import Translator


class Clir:
    def __init__(self, home: str | Path | None = None, **settings: Any) -> None:
        self.settings = load_settings(home, **settings)
        self.settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._encoder: Encoder | None = None

    def search(self, query: str, **options: Any) -> Results:
        """The options are the fields of `clir.search.model.Search`."""
        from clir.search.model import Search

        return self.searcher.search(Search(query, **options))

    def add(self, documents: Iterable[Document | Mapping[str, Any]], collection: str = "default") -> list[int]:
        """Make documents searchable at once, replacing any with the same ids. A worker does the later stages."""
        from clir.documents.adding import add
        from clir.documents.rows import checked

        return add(self, map(checked, documents), collection)

    def hit_counts(self, phrases: Sequence[tuple[str, ...]], lang: str) -> list[int]:
        return self.searcher.hit_counts(phrases, lang)

    @property
    def wants_encoder(self) -> bool:
        return self.settings.encoder != "none"

    @property
    def encoder(self) -> Encoder | None:
        """None until it has been downloaded, which never happens inside a search."""
        if self._encoder is None and self.wants_encoder:
            with suppress(UnavailableError):
                self.prepare_encoder(download=False)
        return self._encoder

    def prepare_encoder(self, download: bool = True) -> Encoder:
        from clir.text.encoder import load_encoder

        if not self.wants_encoder:
            raise UnavailableError("the encoder is switched off")
        self._encoder = self._encoder or load_encoder(self.settings, download)
        return self._encoder

    @cached_property
    def db(self) -> Database:
        url = self.settings.database_url
        return Database(url.get_secret_value() if url else f"sqlite:///{self.settings.home / 'clir.db'}")

    @cached_property
    def glossary(self) -> Glossary:
        from clir.lexicon.glossary import Glossary

        return Glossary(self.db)

    @cached_property
    def models(self) -> Models:
        from clir.corpus.models import Models

        return Models(self.db, self.settings.home / "models")

    @cached_property
    def translator(self) -> Translator:
        from clir.translation.translator import Translator

        return Translator(self)

    @cached_property
    def selector(self) -> Selector:
        from clir.selection.selector import Selector

        return Selector(self)

    @cached_property
    def jmdict(self) -> JMdict:
        from clir.lexicon.jmdict import JMdict

        return JMdict(self.settings.cache)

    @cached_property
    def dictionaries(self) -> Dictionaries:
        from clir.lexicon.dictionaries import Dictionaries

        return Dictionaries(self.db)

    @cached_property
    def lexicon(self) -> Lexicon:
        from clir.lexicon.mixed import Lexicon

        return Lexicon([self.dictionaries, self.models, self.jmdict])

    @cached_property
    def index(self) -> Backend:
        settings = self.settings
        if settings.search_url is None:
            from clir.search.backends.embedded import EmbeddedBackend

            return EmbeddedBackend(settings.home / "index")
        from clir.search.backends.server import ServerBackend

        key = settings.search_api_key.get_secret_value() if settings.search_api_key else None
        return ServerBackend(
            settings.search_url.get_secret_value(), settings.search_prefix, key, settings.search_ca_file
        )

    @cached_property
    def vocabulary(self) -> Vocabulary:
        from clir.search.index.vocabulary import Vocabulary
        from clir.text.encoder import signature

        return Vocabulary(self.db, signature(self.settings.encoder))

    @cached_property
    def query_translator(self) -> QueryTranslator:
        from clir.search.planning.query_translation import QueryTranslator

        return QueryTranslator(self)

    @cached_property
    def searcher(self) -> Searcher:
        from clir.search.searcher import Searcher

        return Searcher(self)
