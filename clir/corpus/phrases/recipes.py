"""How ordinary and processed translation differ, apart from their tokens."""

from __future__ import annotations

from typing import NamedTuple

from clir.corpus.phrases.language_model import ORDER
from clir.corpus.phrases.search import Search
from clir.text.languages import Pair

_VERB_LAST = frozenset({"ja", "ko", "tr", "hi", "fa", "ta", "ne", "eu"})


class Recipe(NamedTuple):
    null_share: float
    longest_phrase: int
    loose: int
    """Unlinked tokens allowed at the edges of a phrase pair."""
    language_model_order: int
    translations: int
    """Kept for each source phrase."""
    tuned: bool


ORDINARY = Recipe(null_share=0.35, longest_phrase=6, loose=2, language_model_order=ORDER, translations=20, tuned=True)
PROCESSED = Recipe(null_share=0.1, longest_phrase=3, loose=0, language_model_order=2, translations=1, tuned=False)
"""The lexicon supplies a term's other translations, and tuning gains nothing."""


def ordinary_limits(pair: Pair) -> Search:
    """A language that puts the verb last, against one that doesn't, needs long jumps."""
    far = len(_VERB_LAST.intersection(pair)) == 1
    return Search(beam=100, distortion=14 if far else 6, translations=ORDINARY.translations)
