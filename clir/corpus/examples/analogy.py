"""D³ from end to end: retrieve, adapt, and fall back on clauses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from clir.corpus.compact.bitext import LONGEST_SENTENCE
from clir.corpus.examples import adaptation, dictionary
from clir.corpus.examples.adaptation import Adaptation, Match, Sentence
from clir.corpus.examples.approved import Approved
from clir.corpus.examples.model import Examples
from clir.corpus.patterns.model import Patterns
from clir.corpus.phrases.decoder import Decoder, Fallback
from clir.corpus.phrases.language_model import LanguageModel
from clir.corpus.sentences import clauses, tokenise
from clir.corpus.sentences.tags import PUNCTUATION
from clir.lexicon.base import Source
from clir.text.languages import UNSPACED, Pair


class Answer(NamedTuple):
    tokens: list[str]
    matches: list[Match]
    """The example behind the sentence, or behind each of its clauses."""


@dataclass(frozen=True)
class Analogy:
    examples: Examples
    approved: Approved
    patterns: Patterns
    decoder: Decoder
    lexicon: Source
    fallback: Fallback

    @property
    def _pair(self) -> Pair:
        return self.examples.bitext.pair

    def translate(self, tokens: list[str]) -> Answer | None:
        """A sentence that has no near example is translated if each of its clauses has one."""
        if whole := self._adapt(tokens):
            return Answer(whole.tokens, [whole.match])
        parts = clauses.clauses(tokens, self.patterns.tagger.tag(tokens))
        if len(parts) < 2:
            return None
        answer = Answer([], [])
        for part in parts:
            last = part.stop == len(tokens)
            if not (clause := self._adapt(tokens[part] if last else [*tokens[part][:-1], _stop(self._pair.source)])):
                return None
            made = clause.tokens
            if answer.tokens and answer.tokens[-1] in ",、;:" and made[0].istitle():
                made = [self._usual(made[0]), *made[1:]]
            if not last:
                made = [*made[: -1 if made[-1] in ".。" else None], _pause(tokens[part][-1], self._pair.target)]
            answer.tokens.extend(made)
            answer.matches.append(clause.match)
        return answer

    def _usual(self, token: str) -> str:
        known = self.examples.bitext.target.spellings
        return token.lower() if len(token) > 1 and known.find(token.lower()) < len(known) else token

    def _sentence(self, tokens: list[str]) -> Sentence:
        return Sentence(tokens, self.patterns.tagger.tag(tokens))

    def _adapt(self, tokens: list[str]) -> Adaptation | None:
        if not 0 < len(tokens) <= 2 * LONGEST_SENTENCE:
            return None
        return adaptation.adapt(
            self._sentence(tokens), self.matches(tokens), self._pair.source, self._fill, self._fluency
        )

    def matches(self, tokens: list[str]) -> list[Match]:
        """Nearest first."""
        found = [*self._newly_approved(tokens), *self._trained(tokens)]
        return sorted((match for match in found if match.target), key=lambda match: match.distance)

    def _trained(self, tokens: list[str]) -> Iterator[Match]:
        bitext = self.examples.bitext
        for n, distance, common in self.examples.finder.near(tokens):
            if (approval := int(self.examples.approvals[n])) and approval not in self.approved.digests:
                continue
            source, target = self._sentence(bitext.source.tokens(n)), self.examples.target(n)
            links = bitext.alignment(n) if self.examples.is_aligned else self._links(source, target)
            yield Match(source, target, links, common, distance, bool(approval))

    def _newly_approved(self, tokens: list[str]) -> Iterator[Match]:
        for n, distance, common in self.approved.finder.near(tokens):
            source = self._sentence(self.approved.finder.side.tokens(n))
            target = tokenise.split(self.approved.texts[n][1], self._pair.target)
            if 0 < len(target) <= 2 * LONGEST_SENTENCE:
                yield Match(source, target, self._links(source, target), common, distance, approved=True)

    def _links(self, source: Sentence, target: list[str]) -> list[tuple[int, int]]:
        return dictionary.links(source, target, self.lexicon, self._pair)

    def _fluency(self, tokens: list[str]) -> float:
        model = LanguageModel(self.decoder.target.vocabulary, self.decoder.language_model)
        return float(model.log_probabilities([token.lower() for token in tokens]).mean()) * self.examples.is_aligned

    def _fill(self, tokens: list[str], before: Sequence[str], after: Sequence[str]) -> list[str]:
        if all(map(str.isdecimal, tokens)):
            return tokens
        if self.examples.is_aligned:
            return self.patterns.translate(tokens, self.decoder, self.fallback, before, after)
        sentence = self._sentence(tokens)
        ending = [_pause(tokens[-1], self._pair.target)] if sentence.tags[-1] == PUNCTUATION else []
        made = dictionary.translate(sentence, self.lexicon, self._pair)
        return made + ending if made or not sentence.telling(range(len(tokens))) else []


def _stop(lang: str) -> str:
    return "。" if lang in UNSPACED else "."


def _pause(mark: str, lang: str) -> str:
    """The same mark in the target language."""
    return (
        {".": "。", ",": "、"}.get(mark, mark) if lang in UNSPACED else {"。": ".", "、": ",", "،": ","}.get(mark, mark)
    )
