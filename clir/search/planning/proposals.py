"""What the sources that know a word propose for it: the word itself, dictionaries, and the engines."""

from __future__ import annotations

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clir.lexicon.base import LONGEST_ENTRY, Entry, Source
from clir.lexicon.jmdict import JMdict
from clir.search.planning.query import Query, Word
from clir.search.weights import Weights
from clir.text import analysis, japanese, romaji
from clir.text.frequency import frequencies
from clir.text.irregular import base_form, forms_of
from clir.text.languages import Pair, language
from clir.text.words import bigrams

_CODE = re.compile(r"([a-z]{2,})-?(\d[\w.]*)")
_KANA = re.compile("[ぁ-ゖァ-ヺ]{2,4}|[ぁ-ゖ]+")
_MOST_BIGRAMS = 20


class Proposal(NamedTuple):
    words: Sequence[Word]
    """Neighbours in the query; an entry for several is an alternative for each of them."""
    entries: Sequence[Entry]
    source: str
    trust: float
    relative: bool = True
    """Whether the weights are scaled so that the best entry has the full trust."""


def entry(text: str, lang: str) -> Entry:
    return Entry(text, " ".join(analysis.terms(text, lang)), 1.0)


def itself(query: Query, target: str, weights: Weights) -> Iterator[Proposal]:
    """Names, codes and numbers stay as they are, and a wrong guess at a language hides nothing."""
    for word in query.words:
        entries = [Entry(word.text, word.stem, 1) if target == query.lang else entry(word.text, target)]
        if code := _CODE.fullmatch(word.stem):  # ISO-9001, ISO 9001 and ISO9001
            entries += [Entry(word.text, joint.join(code.groups()), 0.9) for joint in ("-", " ", "")]
        if target == "ja" and len(word.stem) > 4 and japanese.KATAKANA.fullmatch(word.stem):
            entries += [Entry(spelling, spelling, 0.9) for spelling in japanese.lengthenings(word.stem)]
        if pairs := bigrams(word.stem):
            entries.append(Entry(word.text, " ".join(pairs[:_MOST_BIGRAMS]), 0.9))
        if target == query.lang == "ja" and _KANA.fullmatch(word.folded):  # ねこ for 猫
            entries.append(Entry(word.text, romaji.READING + romaji.fold(romaji.romanise(word.folded)), 0.3))
        yield Proposal([word], entries, "itself", weights.false_friend if is_native(word, query.lang, target) else 1.0)
    for first, second in query.spans(2, 2):
        if first.joined:
            yield Proposal([first, second], [entry(first.folded + second.folded, target)], "itself", 1.0)
    for span in query.spans(2, 4, touching=True) if (query.lang, target) == ("ja", "zh") else ():
        # Chinese that was taken for Japanese is cut in the wrong places.
        yield Proposal(span, [entry("".join(word.folded for word in span), target)], "itself", 1.0)


def is_native(word: Word, lang: str, target: str) -> bool:
    """Whether it is an everyday word of its language, and much rarer in another that has the same letters."""
    if not (word.folded.isalpha() and language(lang).script == language(target).script != "Han"):
        return False
    share = frequencies(lang).get(word.folded, 0)
    return share > 1e-5 and share > 5 * frequencies(target).get(word.folded, 0)


def looked_up(query: Query, target: str, sources: Sequence[Source], weights: Weights) -> Iterator[Proposal]:
    for span in query.spans(1, LONGEST_ENTRY):
        keys = [" ".join(word.stem for word in span)]
        if query.lang == "en" and (base := " ".join(base_form(word.stem) for word in span)) != keys[0]:
            keys.append(base)
        for key, lang, source in itertools.product(keys, {query.lang, query.language_of(span)} - {target}, sources):
            if entries := source.lookup(key, Pair(lang, target)):
                trust = weights.corpus if source.name == "corpus" else 1.0
                if lang != query.lang and lang == "en":  # mostly the name of a product
                    trust *= weights.borrowed
                yield Proposal(span, entries, source.name, trust * (weights.phrase if span[1:] else 1))


def with_forms(proposal: Proposal, weights: Weights) -> Proposal:
    """An English entry "hold" finds "held" too."""
    entries = proposal.entries
    forms = [Entry(text, key, one.weight * weights.form) for one in entries for key, text in forms_of(one.key).items()]
    return proposal._replace(entries=sorted([*entries, *forms], key=lambda one: -one.weight)) if forms else proposal


def as_written(query: Query, target: str, jmdict: JMdict, weights: Weights) -> Iterator[Proposal]:
    for word in query.words if (query.lang, target) == ("en", "ja") else ():
        yield Proposal([word], jmdict.as_written(word.folded), jmdict.name, weights.as_written)


def from_engine(
    said: Sequence[Word], so_far: Sequence[Proposal], keep_all: bool, weights: Weights
) -> tuple[list[Word], list[Proposal]]:
    """Each word of a whole-query translation votes for the alternatives that it confirms.

    One that confirms nothing is a stray: it is searched as a word of its own. Returns the strays, and the votes.
    """
    offered = defaultdict(list)
    for proposal in so_far:
        for one in proposal.entries:
            offered[one.key.partition(" ")[0]].append((proposal.words, one))
    sentence = f" {' '.join(word.stem for word in said)} "
    strays, votes = [], []
    used: set[str] = set()
    for word in {word.stem: word for word in said}.values():
        confirmed = {
            (asked, one.key): word.text if one.key == word.stem else one.text
            for words, one in offered[word.stem]
            for asked in words
            if f" {one.key} " in sentence
        }
        for (asked, key), text in confirmed.items():
            votes.append(Proposal([asked], [Entry(text, key, 1)], "engine", weights.engine))
            used.update(key.split())
        if not word.whole and (keep_all or word.stem not in used):
            strays.append(word._replace(stray=True))
            votes.append(Proposal(strays[-1:], [Entry(word.text, word.stem, 1)], "engine", 1))
    return strays, votes
