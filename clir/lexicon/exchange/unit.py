"""What every bilingual file is a list of."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import NamedTuple

from clir.errors import ClirError
from clir.lexicon.terms import Kind
from clir.text.languages import Pair, language_code

Report = Callable[[str], None]
NO_PAIR = "the file doesn't name its two languages, so give the pair, such as ja-en"


class Unit(NamedTuple):
    pair: Pair
    source: str
    target: str
    kind: Kind = "preferred"
    note: str = ""
    line: int = 0

    @property
    def reverse(self) -> Unit:
        return self._replace(pair=self.pair.reverse, source=self.target, target=self.source)


@functools.lru_cache(maxsize=1000)
def tag_language(tag: str | None) -> str | None:
    """`ja` for `ja-JP` or `ja_JP`; None for what is no language."""
    try:
        return language_code(tag.replace("_", "-")) if tag else None
    except ClirError:
        return None


def named_pair(source: str | None, target: str | None, given: Pair | None) -> Pair:
    """The pair that a file's tags name. One that is missing is taken from the given pair."""
    first, second = tag_language(source), tag_language(target)
    if first and second and first != second:
        return Pair(first, second)
    if given is None:
        raise ClirError(NO_PAIR)
    if second and not first:
        return Pair(given.target if second == given.source else given.source, second)
    return given.reverse if first == given.target else given
