"""Where things are, and how searching behaves."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import platformdirs
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, SecretStr

from clir.text.languages import language_code

Names = Annotated[
    tuple[str, ...], BeforeValidator(lambda value: value.replace(",", " ").split() if isinstance(value, str) else value)
]
"""A list in the file, and separated by commas in a variable."""
Languages = Annotated[Names, Field(min_length=1), AfterValidator(lambda codes: tuple(map(language_code, codes)))]


class CoreSettings(BaseModel):
    home: Path
    cache: Path = Field(default_factory=lambda: platformdirs.user_cache_path("clir"))
    offline: bool = False

    database_url: SecretStr | None = None
    broker_url: SecretStr | None = None
    search_url: SecretStr | None = None
    search_api_key: SecretStr | None = None
    search_ca_file: Path | None = None
    search_prefix: str = Field("clir", pattern="^[a-z0-9][a-z0-9_-]*$")

    languages: Languages = ("en", "ja", "fr", "de", "es", "ru", "ar", "zh")
    reading_languages: Languages = ("en", "ja")
    encoder: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    facets: Names = ("category",)
    """Metadata keys that the portal counts and filters by."""
    query_deadline: float = Field(1.0, ge=0)
    """Seconds that a search waits for the translation engines. A late answer is kept for next time."""
