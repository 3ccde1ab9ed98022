"""Proposals for the words that no dictionary has: by their reading, their spelling, or their place in the encoder."""

from __future__ import annotations

import math
from collections.abc import Container, Iterable, Iterator, Sequence

from clir.lexicon.base import Entry
from clir.lexicon.cognates import Cognates, is_spelt_by_sound
from clir.lexicon.jmdict import JMdict
from clir.search.planning.proposals import Proposal, entry
from clir.search.planning.query import Query, Word
from clir.search.weights import Weights
from clir.text import analysis, japanese, romaji
from clir.text.frequency import frequencies, is_word
from clir.text.languages import Pair, language
from clir.text.normalise import strip_accents
from clir.text.words import script, stem

_MAIN_SENSE = 0.6
Spellings = tuple[Sequence[Entry], Sequence[Entry]]
"""From the dictionary of names, and from the reading."""


def readings(query: Query, target: str, jmdict: JMdict, known: Container[Word], weights: Weights) -> Iterator[Proposal]:
    """Between Japanese and Latin letters."""
    scripts = {language(lang).script for lang in (query.lang, target)}
    if "ja" not in (query.lang, target) or "Latin" not in scripts:
        return
    for span in query.spans(1, analysis.LONGEST_READING, touching=True):
        ordinary = all(word in known and not word.is_name for word in span)
        if target == "ja":
            names, sounds = _into_japanese(span, query.lang, jmdict)
        else:
            names, sounds = _into_latin(span, target, jmdict, ordinary and len(span[0].folded) > 1)
        scale = weights.reading_of_known_word if ordinary and len(span) == 1 else 1.0
        if names:
            yield Proposal(span, names, "name", scale * weights.name / math.sqrt(1 + len(names) / 8))
        if sounds:
            yield Proposal(span, sounds, "reading", scale * weights.reading)


def _into_latin(span: Sequence[Word], target: str, jmdict: JMdict, ordinary: bool) -> Spellings:
    """Ordinary words are read only in the usual way; a name may be read in many."""
    written = "".join(word.folded for word in span)
    if (len(written) < 2 and not span[0].is_name) or any(word.folded.isascii() for word in span):
        return (), ()
    names = [] if ordinary else list(jmdict.names(written, target))
    sounds = set(() if ordinary else jmdict.on_readings(written))
    if japanese.KATAKANA.fullmatch(written):
        sounds.update(() if ordinary else [romaji.fold(romaji.romanise(written))])
    else:  # the dictionary spells long vowels out, and most writers do not
        names += [entry(romaji.fold(name.text.lower()), target) for name in names]
    if all(word.reading for word in span):
        sounds.add(romaji.fold("".join(word.reading for word in span)))
    return names, [Entry(sound, stem(sound, target), 1) for sound in sorted(sounds) if _is_distinct(sound, target)]


def _into_japanese(span: Sequence[Word], lang: str, jmdict: JMdict) -> Spellings:
    written = "".join(word.folded for word in span)
    if not written.isalpha() or len(written) < 3:
        return (), ()
    sound = romaji.fold(strip_accents(written))
    unusual = span[0].is_name or _is_distinct(written, lang)
    if unusual and romaji.could_be_japanese(sound):
        return jmdict.names(written, "ja"), [Entry(sound, romaji.READING + sound, 1)]
    return jmdict.names(written, "ja") if span[0].is_name or (unusual and len(span) == 1) else (), ()


def _is_distinct(latin: str, lang: str) -> bool:
    """Whether it is unlikely to be an everyday word by chance, as "made" and "tone" are."""
    return len(latin) > 2 and frequencies(lang).get(latin, 0) < (1e-5 if len(latin) < 6 else 1e-4)


def synonyms(word: Word, pair: Pair, jmdict: JMdict, weights: Weights) -> Proposal:
    """There and back and there again, by main senses only: "refund" is 払い戻し, or "repayment", which is 返金."""
    keys = [word.stem]
    for leg in (pair, pair.reverse, pair):
        found = [one for key in keys for one in jmdict.lookup(key, leg)[:6] if one.weight >= _MAIN_SENSE]
        keys = list(dict.fromkeys(one.key for one in found if len(one.key) > 1))[:3]  # a lone kanji is several words
    return Proposal([word], found, "synonym", weights.synonym, relative=False)


def cognates(words: Iterable[Word], lang: str, collection: Cognates, weights: Weights) -> Iterator[Proposal]:
    for word in words:
        everyday = len(word.folded) < 6 and frequencies(lang).get(word.folded, 0) > 1e-4
        if not everyday and is_spelt_by_sound(word.folded) and (alike := collection.like(word.folded, word.stem, lang)):
            made_up = script(word.folded) == "Latin" and not is_word(word.folded, lang)
            floor = weights.cognate_floor_of_unknown_word if made_up else weights.cognate_floor
            faded = [
                one._replace(weight=math.exp(weights.cognate_sharpness * min(one.weight - weights.cognate_sure, 0.02)))
                for one in alike
                if one.weight >= floor
            ]
            yield Proposal([word], faded, "cognate", weights.cognate, relative=False)


def neighbours(word: Word, nearest: Sequence[Entry], known: bool, weights: Weights) -> Iterator[Proposal]:
    """The best cosine says how likely the neighbours are to be right. The word itself would take all the weight."""
    if near := [one for one in nearest if one.weight > weights.neighbour_floor and one.text != word.folded]:
        best = near[0].weight
        faded = [one._replace(weight=math.exp(weights.neighbour_sharpness * (one.weight - best))) for one in near]
        sure = min(1.0, (best - weights.neighbour_floor) / (weights.neighbour_sure - weights.neighbour_floor))
        trust = weights.neighbour_of_known_word if known else weights.neighbour
        yield Proposal([word], faded, "neighbour", trust * sure, relative=False)
