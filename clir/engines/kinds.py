"""The kinds of engine. Adding one is a file and a line here, or an entry point in the group `clir.engines`."""

from __future__ import annotations

import pkgutil
from importlib.metadata import entry_points
from typing import TYPE_CHECKING, NamedTuple

from clir.engines.base import Config, Engine
from clir.errors import ClirError

if TYPE_CHECKING:
    from clir.app import Clir


class Kind(NamedTuple):
    path: str
    web: bool = False
    """Whether text leaves the process for another service."""
    price: float = 0
    """The list price in US dollars for a million characters, until the operator gives another."""


KINDS = {
    "neural": Kind("clir.engines.neural:Neural"),
    "deepl": Kind("clir.engines.deepl:DeepL", web=True, price=25),
    "google": Kind("clir.engines.google:Google", web=True, price=20),
    "azure": Kind("clir.engines.azure:Azure", web=True, price=10),
    "libretranslate": Kind("clir.engines.libretranslate:LibreTranslate", web=True),
    "apertium": Kind("clir.engines.apertium:Apertium", web=True),
    "chat": Kind("clir.engines.chat:Chat", web=True),
}
"""Made from the application and a `Config`."""

SELF_SUFFICIENT = {
    "statistical": Kind("clir.engines.statistical:Statistical"),
    "example": Kind("clir.engines.example:Example"),
    "pattern": Kind("clir.engines.pattern:Pattern"),
    "processed": Kind("clir.engines.processed:Processed"),
    "gloss": Kind("clir.engines.gloss:Gloss"),
}
"""Made from the application alone: they have no options."""

NOT_FOR_QUERIES = ("statistical", "example", "pattern")
"""What these have learnt reaches a search through the lexicon. Their sentences add nothing, and are slow to start."""

BUILT_IN = ("neural", *SELF_SUFFICIENT)
"""On until the operator removes them, and in this order unless the operator gives another."""


def kind_named(name: str) -> Kind:
    if known := KINDS.get(name) or SELF_SUFFICIENT.get(name):
        return known
    plugged = entry_points(group="clir.engines")
    if name in plugged.names:
        return Kind(plugged[name].value)
    choices = ", ".join([*KINDS, *SELF_SUFFICIENT, *sorted(plugged.names)])
    raise ClirError(f"unknown kind of engine {name!r}: choose from {choices}")


def make(app: Clir, config: Config) -> Engine:
    maker = pkgutil.resolve_name(kind_named(config.kind).path)
    engine: Engine = maker(app) if config.kind in SELF_SUFFICIENT else maker(app, config)
    return engine


def is_web(kind: str) -> bool:
    """Nothing says that a plug-in keeps text on this machine, so it counts as a web engine."""
    return kind not in SELF_SUFFICIENT and (kind not in KINDS or KINDS[kind].web)
