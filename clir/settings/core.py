"""Where things are, and how searching behaves."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import platformdirs
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, SecretStr

from clir.text.languages import language_code

LISTED = BeforeValidator(lambda value: value.replace(",", " ").split() if isinstance(value, str) else value)
"""A list in the file, and separated by commas in a variable."""
Names = Annotated[tuple[str, ...], LISTED]
Languages = Annotated[Names, Field(min_length=1), AfterValidator(lambda codes: tuple(map(language_code, codes)))]


class CoreSettings(BaseModel):
    home: Path
    """The data folder. It is set only by `CLIR_HOME`, and is by default the platform's user data folder."""
    cache: Path = Field(default_factory=lambda: platformdirs.user_cache_path("clir"))
    """Downloaded models and compiled dictionaries, which all homes share."""
    offline: bool = False
    """Download nothing."""

    database_url: SecretStr | None = None
    """PostgreSQL instead of SQLite."""
    broker_url: SecretStr | None = None
    """Redis or Valkey, for workers on any host."""
    search_url: SecretStr | None = None
    """Elasticsearch or OpenSearch instead of the embedded index. It may hold a user name and password."""
    search_api_key: SecretStr | None = None
    """An API key for the search server."""
    search_ca_file: Path | None = None
    """The certificate authority that signed the search server's certificate."""
    search_prefix: str = Field("clir", pattern="^[a-z0-9][a-z0-9_-]*$")
    """What the names of this installation's indexes on the server start with."""

    languages: Languages = ("en", "ja", "fr", "de", "es", "ru", "ar", "zh")
    """The languages that detection chooses among. The first is favoured."""
    reading_languages: Languages = ("en", "ja")
    """The languages that titles and summaries are translated into."""
    encoder: Annotated[str, Field(min_length=1)] = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    """A BERT-family sentence model, as a Hugging Face name or a folder; `none` for no vectors."""
    facets: Names = ("category",)
    """Metadata keys that the portal counts and filters by."""
    query_deadline: float = Field(1.0, ge=0)
    """Seconds that a search waits for the translation engines. A late answer is kept for next time."""
