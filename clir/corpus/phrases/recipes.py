"""How ordinary and processed translation differ, apart from their tokens."""

from __future__ import annotations

from typing import NamedTuple

from clir.corpus.phrases.language_model import ORDER
from clir.corpus.phrases.search import Search
from clir.text.languages import Pair

_VERB_LAST = frozenset({"ja", "ko", "tr", "hi", "fa", "ta", "ne", "eu"})
_LONG_JUMP = 14


class Recipe(NamedTuple):
    null_share: float
    longest_phrase: int
    loose: int
    """Unlinked tokens allowed at the edges of a phrase pair."""
    language_model_order: int
    tuned: bool
    search: Search

    def limits(self, pair: Pair) -> Search:
        """A language that puts the verb last, against one that doesn't, needs long jumps."""
        far = self.search.distortion and len(_VERB_LAST.intersection(pair)) == 1
        return self.search._replace(distortion=_LONG_JUMP) if far else self.search


ORDINARY = Recipe(0.35, 6, 2, ORDER, True, Search(beam=100, distortion=6, translations=20))
PROCESSED = Recipe(0.1, 3, 0, 2, False, Search(beam=1, distortion=0, translations=1))
"""Index terms have no order to get right, the lexicon supplies their other translations, and tuning gains nothing."""
