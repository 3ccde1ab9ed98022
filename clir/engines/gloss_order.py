"""A Japanese gloss in English order: the verb moves up behind the subject, and particles become prepositions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

_PREPOSITIONS = {
    "は": "", "が": "", "も": "", "を": "", "に": "to", "へ": "to", "で": "in", "から": "from", "まで": "until",
    "より": "than", "と": "with", "について": "about", "に関する": "about", "に関して": "about", "として": "as",
    "によって": "by", "により": "by", "による": "by", "において": "in", "における": "in", "にて": "in",
    "に対して": "for", "に対する": "for", "とともに": "with", "を通じて": "through",
}  # fmt: skip
_LINKS = {"や": "and", "及び": "and", "および": "and", "または": "or", "又は": "or", "など": "etc.", "しかし": "but"}
_CONJUNCTIONS = {"て": "and", "で": "and", "が": "but", "けど": "but", "ので": "so", "から": "so", "ば": "then"}
_PRONOUNS = {
    "私": "I", "僕": "I", "あなた": "you", "君": "you", "彼": "he", "彼女": "she", "彼ら": "they", "我々": "we",
    "これ": "this", "この": "this", "それ": "it", "その": "the", "あれ": "that", "あの": "that", "ここ": "here",
    "そこ": "there", "何": "what", "誰": "who", "どこ": "where", "いつ": "when", "なぜ": "why", "どう": "how",
}  # fmt: skip
_POSSESSIVES = {"I": "my", "you": "your", "he": "his", "she": "her", "they": "their", "we": "our"}
_COPULAS = ("だ", "です", "ある", "いる")
_LIGHT_VERBS = {"なる": "become", "できる": "can", "いう": "say", "言う": "say", "たい": "want to"}
_NEGATIONS = ("ない", "ん", "ぬ")
_SUBJECT = ("は", "が", "も")


class Word(NamedTuple):
    english: str
    """Empty for a function word."""
    base: str
    tag: str


@dataclass
class _Clause:
    subject: list[str] = field(default_factory=list)
    object: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
    verb: list[str] = field(default_factory=list)
    end: list[str] = field(default_factory=list)
    noun: list[str] = field(default_factory=list)
    """The phrase being read, and what it belongs to: AのB is "B of A"."""
    owners: list[str] = field(default_factory=list)

    def take_noun(self) -> list[str]:
        phrase = self.noun + self.owners[(not self.noun) :]
        self.noun, self.owners = [], []
        return phrase

    def words(self) -> list[str]:
        return [*self.subject, *self.verb, *self.object, *self.others, *self.take_noun(), *self.end]

    def read_particle(self, particle: str) -> None:
        if particle == "の" and len(self.noun) == 1 and self.noun[0] in _POSSESSIVES:
            self.noun = [_POSSESSIVES[self.noun[0]]]
        elif particle == "の" and self.noun:
            self.owners, self.noun = ["of", *self.noun, *self.owners], []
        elif particle in _PREPOSITIONS and self.noun:
            is_subject = particle in _SUBJECT and not self.subject
            place = self.subject if is_subject else self.others if _PREPOSITIONS[particle] else self.object
            place += [_PREPOSITIONS[particle], *self.take_noun()]

    def read_predicate(self, word: Word) -> None:
        if word.base in _NEGATIONS:
            self.verb.insert(self.verb[:1] == ["is"], "not")
        elif word.base in _LIGHT_VERBS:
            if word.base == "なる" and self.others[-2:-1] == ["to"]:
                del self.others[-2]
            self.verb = [_LIGHT_VERBS[word.base], *self.verb, *self.take_noun()]
        elif word.base == "する" and not self.verb:
            self.verb = self.take_noun()
        elif word.english or (word.base in _COPULAS and not self.verb):
            self.object += self.take_noun()
            self.verb += [word.english or "is"]


def _clauses(words: Sequence[Word]) -> Iterator[_Clause]:
    clause = _Clause()
    for word in words:
        if word.tag.startswith(("動詞", "助動詞")) or word.base in _NEGATIONS:
            clause.read_predicate(word)
        elif word.tag.startswith("助詞,接続助詞"):
            clause.end = [_CONJUNCTIONS.get(word.base, "")]
        elif word.tag.startswith("助詞,並立") and clause.noun:
            clause.noun.append(_LINKS.get(word.base, "and"))
        elif english := word.english or _PRONOUNS.get(word.base) or _LINKS.get(word.base):
            if clause.verb:
                yield clause
                clause = _Clause()
            if english != "," or clause.noun:
                clause.noun.append(english)
        else:
            clause.read_particle(word.base)
    clause.end = []
    yield clause


def english_order(words: Sequence[Word]) -> str:
    return " ".join(word for clause in _clauses(words) for word in clause.words() if word)
