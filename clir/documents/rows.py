"""One record, from JSON, a table or the API, as a Document."""

import functools
import hashlib
import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import quote

import orjson

from clir.documents.columns import Columns, find_columns
from clir.documents.dates import iso_date
from clir.documents.model import MAX_ID, MAX_METADATA, MAX_TEXT, MAX_TITLE, Document
from clir.documents.options import ReadOptions
from clir.errors import ClirError
from clir.text.languages import language_code

MAX_DEPTH = 50
MAX_URL = 8_000
DEFAULTS = ReadOptions()

_CONTROLS = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\ufeff]")
_SURROGATES = re.compile("[\ud800-\udfff]")
_DECOMPOSED = re.compile(".[\u0300-\u036f\u1160-\u11ff\u3099\u309a]{1,30}")
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:", re.I)


def document(
    record: Mapping[str, Any],
    options: ReadOptions = DEFAULTS,
    *,
    source: str = "",
    line: int | None = None,
    url: str = "",
    columns: Columns | None = None,
) -> Document:
    """Raises ClirError for a record that can't be one. `url` is the link for a record that has none."""
    id_key, title_key, text_keys, lang_key, url_key, date_key, summary_key, others = columns or find_columns(
        tuple(record), options
    )
    if len(text_keys) == 1:
        text = _text(record, text_keys[0], MAX_TEXT)
    else:
        text = within("\n\n".join(filter(None, (_text(record, key, MAX_TEXT) for key in text_keys))), "text", MAX_TEXT)
    if not text:
        raise ClirError(_why_no_text(record, text_keys))
    title = _text(record, title_key, MAX_TITLE) if title_key else ""
    summary = _text(record, summary_key, MAX_TEXT) if summary_key else ""
    lang = _language((lang_key and _text(record, lang_key, MAX_TITLE)) or options.lang)

    # A date that names no day, or a link that isn't to the web, is kept as metadata.
    date = None
    if date_key and (written := _text(record, date_key, MAX_TITLE)):
        date = iso_date(written, options.date_order)
        others += () if date else (date_key,)
    if url_key and (written := _text(record, url_key, MAX_URL)):
        link = _link(written, options.url_prefix)
        others += () if link else (url_key,)
        url = link or url

    extra = metadata({key: record[key] for key in others}) if others else {}
    own_id = _id(record[id_key]) if id_key else ""
    return Document(
        own_id or digest(source, title, text, date, extra),
        text,
        title,
        lang,
        url,
        date,
        summary,
        extra,
        (),
        source,
        line,
    )


def checked(given: Document | Mapping[str, Any]) -> Document:
    """What a program hands in, held to the rules of a file's row."""
    if not isinstance(given, Document):
        return document(given)
    fields = {name: getattr(given, name) for name in ("id", "title", "text", "lang", "url", "date", "summary")}
    return replace(document(fields, source=given.source), metadata=metadata(given.metadata), pages=tuple(given.pages))


def digest(*parts: object) -> str:
    """An id made of content, not of position, so that adding a row renames no other."""
    return hashlib.blake2b(orjson.dumps(parts, option=orjson.OPT_SORT_KEYS), digest_size=10).hexdigest()


def clean(text: str) -> str:
    """Text that any database takes: no control codes or lone surrogates, one kind of line end, accents composed."""
    if not text.isprintable():
        text = _SURROGATES.sub("\ufffd", _CONTROLS.sub("", text)).replace("\r\n", "\n").replace("\r", "\n")
    if not unicodedata.is_normalized("NFC", text):
        # Not the whole text: NFC would also replace the old forms of kanji in people's names.
        text = _DECOMPOSED.sub(lambda match: unicodedata.normalize("NFC", match[0]), text)
    return text.strip()


def within(text: str, name: str, limit: int) -> str:
    if len(text) > limit:
        raise ClirError(f"the {name} is longer than {limit:,} characters, which is the limit")
    return text


def metadata(values: Mapping[str, Any]) -> dict[str, Any]:
    plain: dict[str, Any] = _plain(values, MAX_DEPTH)
    if len(orjson.dumps(plain)) > MAX_METADATA:
        raise ClirError(f"the metadata is larger than {MAX_METADATA:,} bytes, which is the limit")
    return plain


def _plain(value: Any, depth: int) -> Any:
    if isinstance(value, str):
        return clean(value)
    if depth < 0:
        raise ClirError(f"the metadata is nested more than {MAX_DEPTH} deep, which is the limit")
    if isinstance(value, Mapping):
        return {clean(str(key)): _plain(item, depth - 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, depth - 1) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or (isinstance(value, int) and abs(value) < 2**63) else str(value)


def _text(record: Mapping[str, Any], key: str, limit: int) -> str:
    value = record[key]
    if type(value) is not str:
        parts = [part for part in (value if isinstance(value, list) else [value]) if part is not None]
        if not all(type(part) in (str, int, float) for part in parts):
            raise ClirError(f"{key!r} must be text; name a nested key with a dot, as in --text-column body.plain")
        value = "\n".join(map(str, parts))
    return clean(value if len(value) <= limit else within(value, clean(key), limit))


def _why_no_text(record: Mapping[str, Any], text_keys: tuple[str, ...]) -> str:
    if text_keys:
        return "the text is empty"
    keys = ", ".join(repr(key[:40]) for key in list(record)[:10]) or "none"
    return f"there is no text: call its key 'text', or name it with --text-column (keys: {keys})"


@functools.lru_cache(maxsize=256)
def _language(written: str | None) -> str | None:
    spelling = unicodedata.normalize("NFKC", written or "").casefold()
    return None if spelling in ("", "und", "mul", "auto", "unknown", "n/a") else language_code(spelling)


def _link(written: str, prefix: str | None) -> str:
    if written.lower().startswith(("http://", "https://")):
        return written
    return under(prefix, quote(written, safe="/?#&=%")) if prefix and not _SCHEME.match(written) else ""


def under(prefix: str, path: str) -> str:
    return prefix + path if prefix.endswith("=") else f"{prefix.removesuffix('/')}/{path.lstrip('/')}"


def _id(value: object) -> str:
    if type(value) is not str:
        if type(value) is float and value.is_integer() and abs(value) < 2**53:  # as pandas writes whole numbers
            value = int(value)
        if value is not None and type(value) is not int:
            raise ClirError("the id must be text or a whole number; put it in quotes")
        return "" if value is None else within(str(value), "id", MAX_ID)
    if not value.isprintable() and (_CONTROLS.search(value) or _SURROGATES.search(value)):
        raise ClirError("the id has a control character in it")
    return "" if value.isspace() else within(value, "id", MAX_ID)
