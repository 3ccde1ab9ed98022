"""How widely each engine searches."""

from __future__ import annotations

from clir.corpus.decoding.search import Search
from clir.text.languages import Pair

_VERB_LAST = frozenset({"ja", "ko", "tr", "hi", "fa", "ta", "ne", "eu"})


def ordinary_limits(pair: Pair) -> Search:
    """A language that puts the verb last, against one that doesn't, needs long jumps."""
    return Search(beam=100, distortion=14 if len(_VERB_LAST.intersection(pair)) == 1 else 6, translations=20)


def processed_limits(_pair: Pair) -> Search:
    """Index terms have no order to get right."""
    return Search(beam=1, distortion=0, translations=4)
