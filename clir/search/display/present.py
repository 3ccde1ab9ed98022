"""Ranked documents as hits that a searcher can judge, and plans as what was searched for."""

from __future__ import annotations

import bisect
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import sqlalchemy as sa

from clir.documents.passages import DOCUMENT_OF_PASSAGE, document_of
from clir.search.display.highlight import Highlighter
from clir.search.model import Hit, QueryTranslation, ShownAlternative, ShownWord, Translated
from clir.search.planning.plan import Group, Plan
from clir.search.scoring.ranking import Ranked
from clir.store.tables.documents import collections, document_translations, documents, passages
from clir.store.tables.translations import translations
from clir.translation.model import Translation

_d, _p, _link, _t = documents.c, passages.c, document_translations.c, translations.c
_CHOSEN = ("glossary", "searcher", "engine")
_IDS: sa.BindParameter[Any] = sa.bindparam("ids", expanding=True)
_SHOWN = (
    sa.select(_p.id, _p.start, collections.c.name, _d.key, _d.title, _d.url, _d.date, _d.meta, _d.pages)
    .add_columns(sa.func.substr(_d.text, _p.start + 1, _p.stop - _p.start).label("text"))
    .join_from(passages, documents, _d.id == DOCUMENT_OF_PASSAGE)
    .join(collections)
    .where(_p.id.in_(_IDS))
)
_KEYS = sa.select(_d.id, _d.key).where(_d.id.in_(_IDS))
_TRANSLATED = (
    sa.select(_link.document_id, _link.part, _t.id, _t.text, _t.engine, _t.state)
    .join(translations, _t.id == _link.translation_id)
    .where(_link.document_id.in_(_IDS), _link.lang == sa.bindparam("lang"), _t.state != "rejected")
    .where((_link.part == "title") | (_link.part == "summary"))
)


def own_ids(connection: sa.Connection, ranked: Sequence[Ranked]) -> dict[int, str]:
    """By passage."""
    keys = dict(connection.execute(_KEYS, {"ids": [document_of(one.passage) for one in ranked]}).all())
    return {one.passage: keys.get(document_of(one.passage), "") for one in ranked}


def translated(connection: sa.Connection, ids: Sequence[int], lang: str) -> dict[int, Translated]:
    """The titles and summaries that are ready, by document."""
    parts: dict[int, dict[str, Any]] = defaultdict(dict)
    for row in connection.execute(_TRANSLATED, {"ids": ids, "lang": lang}) if ids else ():
        parts[row.document_id][row.part] = row
    found = {}
    for document, rows in parts.items():
        title, summary = (rows[part].text if part in rows else "" for part in ("title", "summary"))
        # The label is that of the least trustworthy part.
        unreviewed = sorted((row.engine != "gloss", row.engine) for row in rows.values() if row.state != "approved")
        engine = unreviewed[0][1] if unreviewed else "memory"
        found[document] = Translated(lang, title, summary, engine, not unreviewed, [row.id for row in rows.values()])
    return found


def hits(
    connection: sa.Connection,
    ranked: Sequence[Ranked],
    plans: Mapping[str, Plan],
    phrases: Sequence[str],
    reading: str,
    explain: bool,
) -> list[Hit]:
    rows = {row.id: row for row in connection.execute(_SHOWN, {"ids": [one.passage for one in ranked]})}
    ready = translated(connection, [document_of(one.passage) for one in ranked if one.lang != reading], reading)
    highlighters = {lang: Highlighter(plans[lang], phrases) for lang in {one.lang for one in ranked}}
    found = []
    for one in ranked:
        if (row := rows.get(one.passage)) is None:  # deleted a moment ago
            continue
        offset, snippet = highlighters[one.lang].snippet(row.text)
        first_match = row.start + offset + (snippet.marks[0][0] if snippet.marks else 0)
        in_title = highlighters[one.lang].marks(row.title)
        hit = Hit(
            id=row.key,
            collection=row.name,
            lang=one.lang,
            score=round(one.score, 4),
            title=row.title,
            snippet=snippet,
            translated=ready.get(document_of(one.passage)),
            title_marks=[(mark.start, mark.end) for mark in in_title],
            title_words=[mark.word for mark in in_title],
            offset=first_match,
            url=row.url,
            date=row.date,
            page=bisect.bisect_right(row.pages, first_match) if row.pages else None,
            metadata=row.meta or {},
            number=document_of(one.passage),
            explanation=_explanation(one, plans[one.lang]) if explain else None,
        )
        found.append(hit)
    return found


def _explanation(one: Ranked, plan: Plan) -> dict[str, Any]:
    offered = [(group, alternative) for group in plan.groups for alternative in group.alternatives]
    scores = one.matches.tolist() if one.matches is not None else []
    passage, sentence = one.cosines.tolist() if one.cosines is not None else (math.nan, math.nan)
    return {
        "matches": [
            {
                "word": group.word.text,
                "term": alternative.text,
                "source": alternative.source,
                "weight": round(alternative.strength, 2),
                "score": round(score, 2),
            }
            for (group, alternative), score in zip(offered, scores, strict=False)
            if score
        ],
        "cosine": None if math.isnan(passage) else {"passage": round(passage, 2), "sentence": round(sentence, 2)},
    }


def query_translation(plan: Plan, by_engine: Translation | None, ranked: Sequence[Ranked]) -> QueryTranslation:
    """Without an engine's translation, the text is each word's best alternative."""
    plan = _without_idle_phrases(plan, ranked)
    words = [word for word in map(_shown_word, plan.groups) if word.alternatives]
    if by_engine and not by_engine.gloss:
        return QueryTranslation(plan.lang, by_engine.text, by_engine.engine, words, by_engine.id)
    own = (group for group in plan.groups if not group.word.whole and not group.word.stray)
    best = dict.fromkeys(one.text for group in own for one in group.alternatives[:1] if one.source != "translated")
    return QueryTranslation(plan.lang, " ".join(best), "gloss", words)


def _without_idle_phrases(plan: Plan, ranked: Sequence[Ranked]) -> Plan:
    """A dictionary's phrase is tried if its words occur, but is worth showing only if it matched something."""
    scored = [one.matches for one in ranked if one.lang == plan.lang and one.matches is not None]
    matched = iter(np.any(scored, axis=0).tolist() if scored else ())
    groups = []
    for group in plan.groups:
        kept = [
            one for one in group.alternatives if next(matched, False) or " " not in one.key or one.source in _CHOSEN
        ]
        groups.append(replace(group, alternatives=kept))
    return replace(plan, groups=groups)


def _shown_word(group: Group) -> ShownWord:
    shown = [
        ShownAlternative(one.text, round(one.strength, 2), one.source, one in group.switched_off)
        for one in (*group.alternatives, *group.switched_off)
        if one.source != "translated"
    ]
    return ShownWord(group.word.text, sorted(shown, key=lambda alternative: -alternative.weight))
