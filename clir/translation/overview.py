"""What each engine translates, and whether it works."""

from __future__ import annotations

import itertools
import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from clir.engines import kinds
from clir.engines.base import GLOSS, Config
from clir.errors import ClirError
from clir.text.languages import Pair
from clir.translation.downloads import NEURAL
from clir.translation.model import Translation

if TYPE_CHECKING:
    from clir.app import Clir

SAMPLES = {
    "en": "The library opens at nine in the morning.",
    "ja": "図書館は朝九時に開きます。",
    "fr": "La bibliothèque ouvre à neuf heures du matin.",
    "de": "Die Bibliothek öffnet um neun Uhr morgens.",
    "es": "La biblioteca abre a las nueve de la mañana.",
    "ru": "Библиотека открывается в девять утра.",
    "ar": "تفتح المكتبة في التاسعة صباحًا.",
    "zh": "图书馆早上九点开门。",
}


class Trial(NamedTuple):
    engine: str
    pair: Pair
    ok: bool
    seconds: float
    text: str
    """The translation, or what went wrong."""


def pairs_of(app: Clir, config: Config) -> list[Pair]:
    """Those that it names, or else those of the configured languages that it is ready for."""
    models = config.options.get("models", {})
    if named := config.options.get("pairs") or [pair for pair in models if models[pair]]:
        return [Pair(*pair.split("-", 1)) for pair in named]
    possible = itertools.starmap(Pair, itertools.permutations(app.settings.languages, 2))
    return [pair for pair in possible if app.translator.roster.ready(config.name, pair)]


def offers(app: Clir, config: Config) -> str:
    if not config.enabled:
        return "nothing"
    if config.name == GLOSS:
        return "word by word, where the lexicon has entries"
    if kinds.is_web(config.kind) and not config.options.get("pairs"):
        return "any pair"
    pairs = [str(pair) for pair in pairs_of(app, config)]
    shown = " ".join(pairs[:8]) + (f" and {len(pairs) - 8} more" if pairs[8:] else "")
    if config.name == NEURAL and config.options.get("defaults", True):
        return shown or "nothing yet: quickmt models are fetched when needed"
    return shown or ("nothing" if config.kind == NEURAL else "nothing yet: see `clir train`")


def trials(app: Clir, names: Sequence[str], pairs: Sequence[Pair], text: str | None) -> Iterator[Trial]:
    roster = app.translator.roster
    for config in [roster.named(name) for name in names] or roster.configs().values():
        own = sorted(pairs_of(app, config), key=lambda pair: pair.source not in SAMPLES)
        for pair in pairs or own[:1] or [Pair("ja", "en")]:
            if not (names or roster.ready(config.name, pair)):
                continue
            if not (source := text or SAMPLES.get(pair.source)):
                raise ClirError(f"there is no sample sentence in {pair.source}: give one with --text")
            started = time.monotonic()
            (outcome,) = app.translator.attempt([source], pair, kind="text", engine=config.name)
            seconds = time.monotonic() - started
            if isinstance(outcome, Translation):
                yield Trial(config.name, pair, True, seconds, outcome.text)
            else:  # an engine that learns from examples may rightly abstain
                yield Trial(config.name, pair, not (outcome.provisional or outcome.candidates), seconds, outcome.reason)
