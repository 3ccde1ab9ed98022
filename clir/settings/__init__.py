"""Settings: `clir.toml` in the home folder, overridden by `CLIR_*` variables."""

from __future__ import annotations

import os
import tomllib
from pathlib import Path
from typing import Any

import platformdirs
from pydantic import ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict

from clir.errors import ClirError
from clir.settings.access import AccessSettings
from clir.settings.core import CoreSettings
from clir.settings.corpus import CorpusSettings
from clir.settings.jobs import JobSettings
from clir.settings.portal import PortalSettings
from clir.settings.translation import TranslationSettings


class Settings(
    CoreSettings, TranslationSettings, CorpusSettings, JobSettings, PortalSettings, AccessSettings, BaseSettings
):
    model_config = SettingsConfigDict(
        env_prefix="CLIR_", extra="forbid", frozen=True, env_ignore_empty=True, enable_decoding=False
    )


def load_settings(home: str | Path | None = None, **overrides: Any) -> Settings:
    folder = Path(home or os.environ.get("CLIR_HOME") or platformdirs.user_data_dir("clir")).expanduser().absolute()
    file = folder / "clir.toml"
    try:
        written = tomllib.loads(file.read_text("utf-8-sig")) if file.exists() else {}
        values: dict[str, Any] = written | EnvSettingsSource(Settings)() | overrides | {"home": folder}
        return Settings(**values)
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise ClirError(f"{file}: {error}") from None
    except ValidationError as error:
        problem = error.errors()[0]
        reason = "there is no such setting" if problem["type"] == "extra_forbidden" else problem["msg"]
        raise ClirError(f"setting {problem['loc'][0]}: {reason}") from None
