"""Sentence boundaries: NLTK's Punkt for spaced text, and the full stops of Japanese and Chinese."""

from __future__ import annotations

import functools
import re
from typing import Any

LONGEST_SENTENCE = 600
"""Characters. Anything longer, such as a table without full stops, is cut at a space or comma."""

_ABBREVIATIONS = "mr mrs ms dr prof st jr sr vs e.g i.e cf fig no inc ltd co corp mt u.s u.k a.m p.m z.b bzw ca nr mme"
# A single line break inside a sentence is only wrapping; it ends one after a full stop or before a list item.
_BREAK = re.compile(
    r"""(?:[。｡]|(?<=[^\x00-\u2fff])[！？!?．])+(?![」』）)])\s*
      | \n[^\S\n]*(?:\n\s*|(?=[-*•・]))
      | (?<=[.!?:」』])[^\S\n]*+\n\s*
    """,
    re.VERBOSE,
)
_MAY_END = re.compile(r"[.!?]\S{0,3}\s")
_BOUNDED = re.compile(
    rf"(?s)\S(?:.{{0,{LONGEST_SENTENCE - 1}}}\Z|.{{0,{LONGEST_SENTENCE - 2}}}[\s、,]|.{{{LONGEST_SENTENCE - 1}}})"
)


@functools.cache
def _punkt() -> Any:
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    parameters = PunktParameters()
    parameters.abbrev_types = set(_ABBREVIATIONS.split())
    return PunktSentenceTokenizer(parameters)


def sentence_spans(text: str) -> list[tuple[int, int]]:
    spans = []
    start = 0
    for end in [*(match.end() for match in _BREAK.finditer(text)), len(text)]:
        block = text[start:end].rstrip()
        for first, last in _punkt().span_tokenize(block) if _MAY_END.search(block) else [(0, len(block))]:
            for cut in _BOUNDED.finditer(block, first, last):
                spans.append((start + cut.start(), start + cut.start() + len(cut[0].rstrip())))
        start = end
    return spans


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]
