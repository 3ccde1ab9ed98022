"""Which column, or key, holds which part of a document."""

import functools
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from clir.documents.options import ReadOptions

# In order of preference, and as `_folded` spells them.
USUAL_NAMES = {
    "id": "id docid documentid uid uuid 番号 文書番号",
    "title": "title subject headline タイトル 題名 件名 表題 titre titel título titulo",
    "text": "text body content contents fulltext 本文 内容 テキスト texte contenu inhalt texto contenido",
    "lang": "lang language locale 言語 langue sprache idioma",
    "url": "url link uri permalink リンク",
    "date": "date published publishedat created createdat updated updatedat 日付 公開日 作成日 更新日 datum fecha",
    "summary": "summary 要約 概要 résumé zusammenfassung resumen",
}
# The text of a record that has no better key. In a table, they are columns like any other.
LESSER_TEXT_NAMES = "description abstract message passage 説明"


class Columns(NamedTuple):
    id: str | None
    title: str | None
    text: tuple[str, ...]
    lang: str | None
    url: str | None
    date: str | None
    summary: str | None
    others: tuple[str, ...]


def named_columns(options: ReadOptions) -> list[str]:
    """Those that the operator asked for."""
    return [name for role in USUAL_NAMES for name in _named(role, options) or () if name]


@functools.lru_cache(maxsize=256)
def find_columns(keys: tuple[str, ...], options: ReadOptions, lesser_text: bool = True) -> Columns:
    by_name = {_folded(key): key for key in reversed(keys)}
    asked = {name: name if name in keys else by_name.get(_folded(name)) for name in named_columns(options)}
    free = {name: key for name, key in by_name.items() if key not in asked.values()}
    found: dict[str, list[str]] = {}
    for role, usual in USUAL_NAMES.items():
        if (named := _named(role, options)) is not None:
            found[role] = [key for name in named if (key := asked.get(name))]
        else:
            names = f"{usual} {LESSER_TEXT_NAMES}" if role == "text" and lesser_text else usual
            found[role] = [free[name] for name in names.split() if name in free][:1]
    used = {key for role_keys in found.values() for key in role_keys}
    single = {role: next(iter(role_keys), None) for role, role_keys in found.items() if role != "text"}
    return Columns(text=tuple(found["text"]), others=tuple(key for key in keys if key not in used), **single)


def missing_columns(keys: Sequence[str], options: ReadOptions) -> list[str]:
    present = set(map(_folded, keys))
    return [name for name in named_columns(options) if _folded(name) not in present]


def _named(role: str, options: ReadOptions) -> tuple[str, ...] | None:
    if role == "text":
        return options.text_columns or None
    name = getattr(options, f"{role}_column")
    return None if name is None else (name,)


def _folded(name: str) -> str:
    return re.sub(r"[\s_\-\ufeff]", "", unicodedata.normalize("NFKC", name).casefold())
