"""What a query finds now, and what it would find if a translation of it were approved."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from clir.review.visibility import Visible
from clir.search.model import Results
from clir.text.languages import Pair

if TYPE_CHECKING:
    from clir.app import Clir

SHOWN = 5


class Preview(NamedTuple):
    before: Results
    after: Results | None
    """None while there is no text to try."""


def preview(app: Clir, row: Any, text: str, visible: Visible) -> Preview:
    pair = Pair.parse(row.pair)
    options = {
        "lang": pair.source,
        "filters": {"lang": [pair.target]},
        "visible": visible,
        "limit": SHOWN,
        "paid": False,
    }
    after = app.search(row.source, translations={pair.target: text}, **options) if text.strip() else None
    return Preview(app.search(row.source, **options), after)
