"""Keeping hidden collections out of the alternatives that are shown."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from clir.search.backends.base import Bool, Request, Term
from clir.search.index import generations
from clir.search.index.records import in_collections, index_name
from clir.search.planning.plan import Plan
from clir.store import state
from clir.text.languages import UNSPACED

if TYPE_CHECKING:
    from clir.app import Clir


def discreet(app: Clir, plans: Sequence[Plan], visible: Collection[int] | None) -> Sequence[Plan]:
    """Cognates and neighbours are spelt as some document spells them. If no visible one does, show the stem."""
    # The collections are those of now, since a hidden one may have come since the search began.
    if visible is None or not plans or set(app.vocabulary.snapshot().collections.values()) <= set(visible):
        return plans
    return [_discreet(app, plan, visible) for plan in plans]


def _discreet(app: Clir, plan: Plan, visible: Collection[int]) -> Plan:
    guessed = {one.text for g in plan.groups for one in g.alternatives if one.source in ("cognate", "neighbour")}
    if plan.lang in UNSPACED or not guessed:
        return plan
    seen = in_collections(visible)
    index = index_name(state.current(app.db).get(generations.CURRENT, ""), plan.lang)
    replies = app.index.search([Request(index, Bool([Term("words", (text,))], [seen]), 1) for text in guessed])
    hidden = {text for text, reply in zip(guessed, replies, strict=True) if not reply.hits}
    groups = [
        replace(g, alternatives=[one._replace(text=one.key) if one.text in hidden else one for one in g.alternatives])
        for g in plan.groups
    ]
    return replace(plan, groups=groups)
