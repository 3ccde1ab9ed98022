"""The portal's blueprint, and what its templates need to show text safely."""

from __future__ import annotations

import datetime
import functools
import re
from collections.abc import Sequence
from html import escape

from babel.dates import format_date
from flask import Blueprint
from markupsafe import Markup

blueprint = Blueprint("portal", __name__)

_OPENING = 60


@blueprint.app_template_global()
def marked(text: str, marks: Sequence[tuple[int, int]], words: Sequence[str]) -> Markup:
    """A mark names the query word behind it, unless it is that word."""
    pieces, at = [], 0
    for (start, end), word in zip(marks, words, strict=True):
        match = text[start:end]
        behind = "" if match.casefold().startswith(word.casefold()) else f' data-word="{escape(word)}"'
        pieces += [escape(text[at:start]), f"<mark{behind}>{escape(match)}</mark>"]
        at = end
    return Markup("".join(pieces) + escape(text[at:]))


@blueprint.app_template_global()
def original_url(url: str, page: int | None) -> str:
    """Empty unless it is on the web: a javascript: URL is no link."""
    if not url.lower().startswith(("http://", "https://")):
        return ""
    return f"{url.partition('#')[0]}#page={page}" if page else url


@blueprint.app_template_global()
@functools.lru_cache(maxsize=4096)
def written_date(date: str, locale: str) -> str:
    try:
        return format_date(datetime.date.fromisoformat(date), "long" if locale == "ja" else "medium", locale)
    except ValueError:
        return date


@blueprint.app_template_filter()
def as_heading(title: str) -> str:
    """Engines often start a title with a small letter. iPhone keeps its own."""
    return title[0].upper() + title[1:] if title.partition(" ")[0].islower() else title


@blueprint.app_template_filter()
def opening(text: str) -> str:
    """What stands for a missing title. An id is often only a hash."""
    line = text[: _OPENING + 1].partition("\n")[0]
    return line if len(line) <= _OPENING else re.sub(r" \S{0,20}$|.$", "…", line, count=1)
