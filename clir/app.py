"""The application: one home's settings, wired to its database, index, lexicon and engines.

Each part is made when first used, so that a command pays only for what it needs. Make a new one after a fork.
"""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clir.settings import load_settings
from clir.store.database import Database

if TYPE_CHECKING:
    from clir.corpus.models import Models
    from clir.lexicon.glossary import Glossary
    from clir.translation.translator import Translator


class Clir:
    def __init__(self, home: str | Path | None = None, **settings: Any) -> None:
        self.settings = load_settings(home, **settings)
        self.settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)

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
