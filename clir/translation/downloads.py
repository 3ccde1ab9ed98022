"""Getting neural models onto this host. Where the operator has named none, a pair gets quickmt's."""

from __future__ import annotations

import logging
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from clir.engines.base import Config
from clir.engines.neural_files import fingerprint, locate
from clir.errors import ClirError
from clir.text.languages import Pair
from clir.translation.roster import Roster
from clir.translation.routes import PIVOT

if TYPE_CHECKING:
    from clir.app import Clir

log = logging.getLogger(__name__)

NEURAL = "neural"
QUIET_SECONDS = 6 * 3600
"""After the hub has refused a model, it is not asked for it again this long."""
_ANY = "any default"
"""Stands for all the default models, so that the operator hears of them once."""


def default_model(pair: Pair) -> str:
    return f"quickmt/quickmt-{pair}"


def download_defaults(app: Clir, roster: Roster, pairs: Iterable[Pair]) -> None:
    configs = roster.configs()
    chosen = [
        entry["model"]
        for config in configs.values()
        if config.kind == NEURAL and config.enabled
        for entry in config.options.get("models", {}).values()
        if entry
    ]
    for model in dict.fromkeys(chosen):
        if cause := _fetch(app, model):
            log.warning("Going on without a neural model: %s.", cause)
    config = configs[NEURAL]
    if not (config.enabled and config.options.get("defaults", True)):
        return
    is_news = not _refused_recently(app, _ANY)
    failures = {}
    for pair in _legs(pairs, config):
        if cause := _fetch(app, default_model(pair)):
            failures[str(pair)] = cause
        else:
            with suppress(ClirError):  # refused a while ago
                _register(app, roster, pair)
    if failures and is_news:
        _note_refusal(app, _ANY)
        cause = "CLIR_OFFLINE is set" if app.settings.offline else next(iter(failures.values()))
        mend = "Add one with `clir engines add neural --pair L-L --model FOLDER`"
        log.warning("No neural model for %s: %s. %s.", ", ".join(failures), cause, mend)


def _legs(pairs: Iterable[Pair], config: Config) -> list[Pair]:
    """quickmt's models all have English on one side."""
    settled = config.options.get("models", {})
    legs = [
        leg
        for pair in pairs
        if pair.source != pair.target and str(pair) not in settled
        for leg in (Pair(pair.source, PIVOT), Pair(PIVOT, pair.target))
    ]
    return [leg for leg in dict.fromkeys(legs) if leg.source != leg.target and str(leg) not in settled]


def _fetch(app: Clir, model: str) -> str:
    """Why the model could not be had, if that is news."""
    recently = _refused_recently(app, model)
    try:
        locate(model, app.settings, download=not recently)
    except ClirError as error:
        if not recently:
            _note_refusal(app, model)
            return str(error)
    return ""


def _refusal(app: Clir, model: str) -> Path:
    """Having been offline says nothing about the hub."""
    return app.settings.home / "refused" / (model.replace("/", "--")[-100:] + ".offline" * app.settings.offline)


def _refused_recently(app: Clir, model: str) -> bool:
    file = _refusal(app, model)
    return file.exists() and time.time() - file.stat().st_mtime < QUIET_SECONDS


def _note_refusal(app: Clir, model: str) -> None:
    (file := _refusal(app, model)).parent.mkdir(exist_ok=True)
    file.touch()


def _register(app: Clir, roster: Roster, pair: Pair) -> None:
    model = default_model(pair)
    entry = {"model": model, "version": fingerprint(locate(model, app.settings, download=False))}

    def edit(config: Config | None) -> Config | None:
        """The operator may have chosen during the download, and that choice stands."""
        if config is None or not config.enabled:
            return config
        return replace(
            config, options={**config.options, "models": {str(pair): entry, **config.options.get("models", {})}}
        )

    roster.change(NEURAL, edit)
