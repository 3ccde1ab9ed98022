"""What each source proposes for the words of a query, in one target language."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from clir.lexicon.base import LONGEST_ENTRY, Entry, Source
from clir.lexicon.cognates import is_spelt_by_sound
from clir.lexicon.jmdict import JMdict
from clir.search.query import Query, Word
from clir.search.vocabulary import Words
from clir.search.weights import Weights
from clir.text import analysis, japanese, romaji
from clir.text.frequency import frequencies, is_word
from clir.text.languages import Pair, language
from clir.text.normalise import strip_accents
from clir.text.words import script


class Proposal(NamedTuple):
    words: Sequence[Word]
    """Neighbours in the query; an entry for several is an alternative for each of them."""
    entries: Sequence[Entry]
    source: str
    trust: float
    relative: bool = True
    """Whether the weights are scaled so that the best entry found in the collection has the full trust."""


def entry(text: str, lang: str, weight: float = 1.0) -> Entry:
    return Entry(text, " ".join(analysis.terms(text, lang)), weight)


@dataclass(frozen=True, slots=True)
class Proposer:
    query: Query
    target: str
    weights: Weights

    @property
    def pair(self) -> Pair:
        return Pair(self.query.lang, self.target)

    def itself(self) -> Iterator[Proposal]:
        """Names, codes and numbers stay as they are, and a wrong guess at a language hides nothing."""
        same = self.target == self.query.lang
        for word in self.query.words:
            spelt = Entry(word.text, word.stem, 1) if same else entry(word.text, self.target)
            entries = [spelt]
            if "-" in word.stem:
                entries.append(Entry(word.text, word.stem.replace("-", " "), 0.9))
            false_friend = not same and self._is_native(word)
            yield Proposal(
                [word], entries, "itself", self.weights.false_friend if false_friend else self.weights.itself
            )
        for span in self.query.spans(2, 2):
            if span[0].joined:
                yield Proposal(
                    span, [entry(span[0].folded + span[1].folded, self.target)], "itself", self.weights.itself
                )

    def _is_native(self, word: Word) -> bool:
        """Whether it is an everyday word of the query's language, and much rarer in the other."""
        share = frequencies(self.query.lang).get(word.folded, 0)
        return (
            share > 1e-5
            and word.folded.isalpha()
            and share > 5 * frequencies(self.target).get(word.folded, 0)
            and self._same_script
        )

    @property
    def _same_script(self) -> bool:
        return language(self.query.lang).script == language(self.target).script != "Han"

    def looked_up(self, source: Source) -> Iterator[Proposal]:
        trust = self.weights.corpus if source.name == "corpus" else self.weights.dictionary
        for span in self.query.spans(1, LONGEST_ENTRY):
            if entries := source.lookup(" ".join(word.stem for word in span), self.pair):
                yield Proposal(span, entries, source.name, trust * (self.weights.phrase if span[1:] else 1))

    def as_written(self, jmdict: JMdict) -> Iterator[Proposal]:
        for word in self.query.words if self.pair == ("en", "ja") else ():
            yield Proposal([word], jmdict.as_written(word.folded), jmdict.name, self.weights.as_written)

    def readings(self, jmdict: JMdict, known: set[Word]) -> Iterator[Proposal]:
        """Between Japanese and Latin letters: the name dictionary, and romanised readings."""
        if self.query.lang == "ja" and language(self.target).script == "Latin":
            spell = self._from_japanese
        elif self.target == "ja" and language(self.query.lang).script == "Latin":
            spell = self._into_japanese
        else:
            return
        for span in self.query.spans(1, analysis.LONGEST_READING, touching=True):
            ordinary = len(span) == 1 and span[0] in known and not span[0].is_name
            scale = self.weights.reading_of_known_word if ordinary else 1.0
            names, readings = spell(span, jmdict)
            yield Proposal(span, names, "name", scale * self.weights.name / math.sqrt(1 + len(names) / 8))
            yield Proposal(span, readings, "reading", scale * self.weights.reading)

    def _from_japanese(self, span: Sequence[Word], jmdict: JMdict) -> tuple[Sequence[Entry], Sequence[Entry]]:
        written = "".join(word.folded for word in span)
        listed = jmdict.names(written, self.target) if len(written) > 1 else ()
        names = list(listed)
        if not japanese.KATAKANA.fullmatch(written):
            names += [entry(romaji.fold(name.text.lower()), self.target) for name in listed]
        sounds = {romaji.fold("".join(word.reading for word in span))} if all(w.reading for w in span) else set()
        sounds |= set(jmdict.on_readings(written))
        if len(span) == 1 and japanese.KATAKANA.fullmatch(written):
            sounds.add(romaji.fold(romaji.romanise(written)))
        return names, [entry(sound, self.target) for sound in sorted(sounds) if self._is_distinct(sound, self.target)]

    def _into_japanese(self, span: Sequence[Word], jmdict: JMdict) -> tuple[Sequence[Entry], Sequence[Entry]]:
        written = "".join(word.folded for word in span)
        if not written.isalpha() or len(written) < 3:
            return (), ()
        names = jmdict.names(written, "ja") if span[0].is_name or not is_word(written, self.query.lang) else ()
        sound = romaji.fold(strip_accents(written))
        if not (romaji.could_be_japanese(sound) and (span[0].is_name or self._is_distinct(written, self.query.lang))):
            return names, ()
        return names, [Entry(sound, romaji.READING + sound, 1)]

    @staticmethod
    def _is_distinct(romanised: str, lang: str) -> bool:
        """Whether it is unlikely to be an everyday word of the other language by chance, like "made" or "tone"."""
        return len(romanised) > 2 and (len(romanised) > 6 or frequencies(lang).get(romanised, 0) < 1e-5)

    def cognates(self, words: Iterable[Word], vocabulary: Words) -> Iterator[Proposal]:
        for word in words:
            if not is_spelt_by_sound(word.folded) or self.target == "zh":
                continue
            w = self.weights
            made_up = script(word.folded) == "Latin" and not is_word(word.folded, self.query.lang)
            floor = w.cognate_floor_of_unknown_word if made_up else w.cognate_floor
            faded = [
                found._replace(weight=math.exp(w.cognate_sharpness * min(found.weight - w.cognate_sure, 0.02)))
                for found in vocabulary.cognates.like(word.folded, word.stem, self.query.lang)
                if found.weight >= floor
            ]
            yield Proposal([word], faded, "cognate", self.weights.cognate, relative=False)

    def neighbours(
        self, words: Sequence[Word], nearest: Iterable[Sequence[Entry]], known: set[Word]
    ) -> Iterator[Proposal]:
        w = self.weights
        for word, found in zip(words, nearest, strict=True):
            near = [one for one in found if one.weight >= w.neighbour_floor and one.text != word.folded]
            if near:
                best = near[0].weight
                faded = [one._replace(weight=math.exp(w.neighbour_sharpness * (one.weight - best))) for one in near]
                sure = min(1.0, (best - w.neighbour_floor) / (w.neighbour_sure - w.neighbour_floor))
                trust = w.neighbour_of_known_word if word in known else w.neighbour
                yield Proposal([word], faded, "neighbour", trust * sure**w.neighbour_power, relative=False)
