"""Alignment and substitution by the lexicon alone, for pairs that EM has not seen, or seen too few of to align."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from clir.corpus.examples.adaptation import Link, Sentence
from clir.corpus.sentences import tokenise
from clir.corpus.sentences.tags import CONTENT, PUNCTUATION
from clir.lexicon.base import LONGEST_ENTRY, Source
from clir.text import analysis
from clir.text.frequency import frequencies
from clir.text.languages import UNSPACED, Pair

_AS_GOOD = 0.75


def _key(tokens: Sequence[str], lang: str) -> str:
    return " ".join(analysis.terms(tokenise.detokenise(tokens, lang), lang))


def _phrases(sentence: Sentence, start: int) -> Iterator[range]:
    """Runs of content words, longest first."""
    for end in range(min(start + LONGEST_ENTRY, len(sentence.tokens)), start, -1):
        if all(tag in CONTENT for tag in sentence.tags[start:end]):
            yield range(start, end)


def links(source: Sentence, target: list[str], lexicon: Source, pair: Pair) -> list[Link]:
    """Competitive linking: a copied word first, and then the weightiest entries whose words are still free."""
    terms = [(at, term) for at, token in enumerate(target) for term in analysis.terms(token, pair.target)]
    offers = [
        (2.0, [i], [j])
        for i, token in enumerate(source.tokens)
        for j, other in enumerate(target)
        if token.lower() == other.lower()
    ]
    if source.tags[-1] == PUNCTUATION and not target[-1].isalnum():
        offers.append((2.0, [len(source.tokens) - 1], [len(target) - 1]))
    for start in range(len(source.tokens)):
        for span in _phrases(source, start):
            for entry in lexicon.lookup(_key(source.tokens[span.start : span.stop], pair.source), pair):
                wanted = entry.key.split()
                runs = (terms[at : at + len(wanted)] for at in range(len(terms)))
                found = [[at for at, _ in run] for run in runs if [term for _, term in run] == wanted]
                offers += [(entry.weight * len(wanted) ** 0.1, list(span), places) for places in found]
    made: list[Link] = []
    for _, sources, targets in sorted(offers, key=lambda offer: -offer[0]):
        if not any(i in sources or j in targets for i, j in made):
            made += [(i, j) for i in sources for j in targets]
    return sorted(made)


def translate(sentence: Sentence, lexicon: Source, pair: Pair) -> list[str]:
    """Its content words, in order; nothing if one is unknown. Of entries about as good, the commonest words win."""
    made, start = list[str](), 0
    while start < len(sentence.tokens):
        token = sentence.tokens[start]
        for span in () if token[0].isdecimal() else _phrases(sentence, start):
            if entries := lexicon.lookup(_key(sentence.tokens[span.start : span.stop], pair.source), pair):
                options = [each.text for each in entries if each.weight >= _AS_GOOD * entries[0].weight]
                usual = max(options, key=lambda text: _familiarity(text, pair.target))
                made, start = made + tokenise.split(usual, pair.target), span.stop
                break
        else:
            if sentence.telling(range(start, start + 1)):
                if sentence.tags[start] not in CONTENT or not _is_name(token, pair):
                    return []
                made.append(token)
            start += 1
    return made


def _is_name(token: str, pair: Pair) -> bool:
    """Whether it can be copied, as a number or a product's name can."""
    return token.isascii() and (pair.source in UNSPACED or not (token.isalpha() and token.islower()))


def _familiarity(text: str, lang: str) -> float:
    return math.prod(frequencies(lang).get(word, 0.0) for word in analysis.words(text, lang))
