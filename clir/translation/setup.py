"""Adding and removing engines, with everything checked before it is saved."""

from __future__ import annotations

import logging
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from clir.engines import kinds
from clir.engines.base import Config
from clir.engines.neural import Model
from clir.engines.neural_files import fingerprint, locate
from clir.engines.web import WebEngine
from clir.errors import ClirError
from clir.text.languages import Pair
from clir.translation.downloads import NEURAL, default_model
from clir.translation.model import GLOSSARY, MEMORY, VERBATIM

if TYPE_CHECKING:
    from clir.app import Clir

log = logging.getLogger(__name__)

_OPTIONS = {NEURAL: {"model", "prefix"}, "azure": {"url", "region"}, "chat": {"url", "model"}}


def add(
    app: Clir,
    kind: str,
    *,
    name: str | None = None,
    pairs: Sequence[Pair] = (),
    price: float | None = None,
    budget: int | None = None,
    **options: str,
) -> Config:
    """Add an engine, or change what is given here of one that exists. Its name may stand for its kind."""
    roster = app.translator.roster
    name = name or kind
    old = roster.configs().get(name)
    kind = old.kind if old and kind == name else kind
    config = old or Config(name, kind, price=kinds.kind_named(kind).price)
    _check(config, kind, options, price)
    if kind in kinds.BUILT_IN and (price or budget is not None):
        raise ClirError(f"{kind} runs on this machine, and has no price or budget")
    if kind == NEURAL:
        config = _with_models(app, config, pairs, **options)
    elif kind not in kinds.SELF_SUFFICIENT:
        listed = {"pairs": sorted(map(str, pairs))} if pairs else {}
        config = replace(config, options={**config.options, **options, **listed})
        if kind == "chat":
            _check_chat(config, priced=price is not None or (old is not None and "url" not in options))
        if not pairs and (old is None or "url" in options):
            config = _with_offered_pairs(app, config)
    elif pairs:
        raise ClirError(f"{kind} takes no --pair: it translates whatever it has data for")
    given: dict[str, Any] = {"price": price, "budget": budget, "enabled": True}
    config = replace(config, **{key: value for key, value in given.items() if value is not None})
    roster.change(name, lambda _: config)
    return config


def remove(app: Clir, name: str, pairs: Sequence[Pair] = ()) -> None:
    """A built-in engine is turned off, and then downloads nothing."""
    roster = app.translator.roster
    old = roster.named(name)
    config: Config | None = None
    if pairs and old.kind != NEURAL:
        raise ClirError(f"--pair removes a neural model; to limit {name}, add it again with the pairs to keep")
    if pairs:
        models = {**old.options.get("models", {}), **dict.fromkeys(map(str, pairs))}
        config = replace(old, options={**old.options, "models": models})
    elif name in kinds.BUILT_IN:
        config = replace(old, enabled=False, options={"defaults": False} if name == NEURAL else {})
    roster.change(name, lambda _: config)


def _check(config: Config, kind: str, options: Mapping[str, str], price: float | None) -> None:
    name = config.name
    if config.kind != kind or (name != kind and name in (*kinds.KINDS, MEMORY, GLOSSARY, VERBATIM)):
        raise ClirError(f"the name {name} is taken by another kind of engine")
    if not re.fullmatch("[a-z][a-z0-9-]{0,39}", name):
        raise ClirError("an engine's name has up to 40 small letters, digits and hyphens, and starts with a letter")
    if kind in kinds.SELF_SUFFICIENT and name != kind:
        raise ClirError(f"there is only one {kind} engine, so it takes no --name")
    if price is not None and not (math.isfinite(price) and price >= 0):
        raise ClirError("a price is a number from 0 up")
    allowed = set() if kind in kinds.SELF_SUFFICIENT else _OPTIONS.get(kind, {"url"})
    if (kind in kinds.KINDS or not allowed) and (extra := sorted(options.keys() - allowed)):
        raise ClirError(f"{kind} takes no --{extra[0]}")
    if "url" in options and not _is_url(options["url"]):
        raise ClirError(f"give a URL such as http://localhost:5000, without a key: that goes in {config.key_variable}")


def _is_url(written: str) -> bool:
    import httpx

    try:
        url = httpx.URL(written)
    except (httpx.InvalidURL, ValueError):
        return False
    return bool(re.fullmatch(r"https?://[^\s/@?#]+(/[^\s?#]*)?", written)) and (url.port or 0) < 2**16


def _check_chat(config: Config, *, priced: bool) -> None:
    if not config.options.get("model"):
        raise ClirError("chat needs --model, the server's name for the model")
    host = urlsplit(config.options.get("url", "//localhost")).hostname
    if not priced and host not in ("localhost", "127.0.0.1", "::1"):
        raise ClirError("a chat server on another machine may charge: give --price and --budget, or --price 0")


def _with_offered_pairs(app: Clir, config: Config) -> Config:
    engine = kinds.make(app, config)
    if not isinstance(engine, WebEngine):
        return config
    try:
        offered = [str(pair) for pair in engine.offered_pairs() if pair.source != pair.target]
    except (ClirError, LookupError, TypeError, ValueError) as error:
        log.warning("%s did not list its languages (%s), so it will be asked for any pair.", config.name, error)
        offered = []
    return replace(config, options={**config.options, "pairs": sorted(offered)})


def _with_models(
    app: Clir, config: Config, pairs: Sequence[Pair], model: str | None = None, prefix: str | None = None
) -> Config:
    models = dict(config.options.get("models", {}))
    if not pairs:
        if model or prefix or config.name != NEURAL:
            raise ClirError("say which languages the model translates, such as --pair ja-en")
        return replace(config, options={"defaults": True, "models": {p: entry for p, entry in models.items() if entry}})
    if model and Path(model).expanduser().is_dir():
        model = str(Path(model).expanduser().resolve())
    for pair in pairs:
        source = model or default_model(pair)
        folder = locate(source, app.settings, download=True)
        try:
            Model(folder, "cpu", threads=1)
        except (RuntimeError, OSError, ValueError) as error:
            raise ClirError(f"{source} cannot be loaded: {error}") from error
        models[str(pair)] = {"model": source, "version": fingerprint(folder), "prefix": prefix}
    return replace(config, options={**config.options, "models": models})
