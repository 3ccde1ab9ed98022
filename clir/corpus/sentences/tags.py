"""Coarse parts of speech, a letter each, with nothing to download.

MeCab tags Japanese, and a list tags the function words of English. Other words take their tags through the alignment.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from clir.corpus.compact.arrays import Array, Arrays, under
from clir.corpus.compact.bitext import Bitext, Side
from clir.corpus.compact.vocabulary import Vocabulary
from clir.text import japanese
from clir.text.stopwords import STOP_WORDS

NOUN, VERB, ADJECTIVE, ADVERB, PRONOUN = CONTENT = b"NVARO"
DETERMINER, ADPOSITION, AUXILIARY, CONJUNCTION, PUNCTUATION = b"DPXC."
IS_CONTENT = np.isin(np.arange(128), list(CONTENT))

_SAMPLE = 10_000
_IPADIC = {
    ("名詞,代名詞",): PRONOUN,
    ("助動詞", "動詞,非自立", "動詞,接尾", "形容詞,非自立"): AUXILIARY,
    ("助詞",): ADPOSITION,
    ("動詞",): VERB,
    ("形容詞",): ADJECTIVE,
    ("副詞", "感動詞"): ADVERB,
    ("連体詞",): DETERMINER,
    ("接続詞",): CONJUNCTION,
}
_ENGLISH_LISTS = {
    DETERMINER: "a an the this these those my your his its our their some any each every no another",
    PRONOUN: "i you he she it we they me him her us them who what",
    ADPOSITION: """about after against as at before between by during for from in into of on onto over than through to
        under until upon with within without""",
    AUXILIARY: """am is are was were be been being do does did have has had will would shall should can could may might
        must not n't ca wo cannot 's 're 've 'll 'd 'm""",
    CONJUNCTION: "and or but so because if when while although though that which where since unless",
}
_ENGLISH = {word: tag for tag, words in _ENGLISH_LISTS.items() for word in words.split()}
_BEFORE_VERB = ("i", "we", "they", "he", "she", "to", "will", "would", "can", "n't", "not", "should", "must")


def _morpheme_tag(morpheme: japanese.Morpheme) -> int:
    if morpheme.base == "する":
        return AUXILIARY
    if morpheme.tag.startswith("名詞,非自立") and japanese.is_function_word(morpheme):
        return ADPOSITION
    return next((tag for prefixes, tag in _IPADIC.items() if morpheme.tag.startswith(prefixes)), NOUN)


def tag_alone(word: str, lang: str) -> int:
    """What can be told of a lower-case token with no corpus."""
    if not any(map(str.isalnum, word)):
        return PUNCTUATION
    if lang == "ja" and not word.isascii():
        found = japanese.morphemes(word)
        return _morpheme_tag(found[0]) if len(found) == 1 else NOUN
    if lang == "en" and word in _ENGLISH:
        return _ENGLISH[word]
    return DETERMINER if lang != "en" and word in STOP_WORDS.get(lang, ()) else NOUN


class Tagger(NamedTuple):
    lang: str
    vocabulary: Vocabulary
    tags: Array
    """Each word's usual tag."""

    @classmethod
    def from_arrays(cls, arrays: Arrays, lang: str) -> Tagger:
        return cls(lang, Vocabulary(under(f"{lang}.vocabulary", arrays)), arrays[f"{lang}.tags"])

    def tag(self, tokens: Iterable[str]) -> bytes:
        numbered = ((word, self.vocabulary.find(word)) for word in map(str.lower, tokens))
        return bytes(self.tags[n] if n < len(self.tags) else tag_alone(word, self.lang) for word, n in numbered)


class Tags(NamedTuple):
    of_word: Array
    at_position: Array


def _by_majority(tags: Array, words: Array, votes: Array) -> Array:
    """`tags`, but for the words that were voted on."""
    kinds, kind = np.unique(np.append(votes, NOUN), return_inverse=True)
    counts = np.bincount(words.astype(np.int64) * len(kinds) + kind[:-1], minlength=len(tags) * len(kinds))
    counts = counts.reshape(-1, len(kinds))
    return np.where(counts.any(axis=1), kinds[counts.argmax(axis=1)], tags).astype(np.uint8)


def _seen_in_sample(side: Side) -> Iterator[tuple[int, int]]:
    for n in range(0, side.size, 1 + side.size // _SAMPLE):
        for morpheme in japanese.morphemes("".join(side.tokens(n))):
            word = side.vocabulary.find(morpheme.surface)
            if word < len(side.vocabulary) and morpheme.surface.isalpha() and not morpheme.surface.isascii():
                yield word, _morpheme_tag(morpheme)


def own_tags(side: Side, lang: str) -> Array:
    """Each word's usual tag, without help from the other language."""
    tags = np.array([tag_alone(word, lang) for word in side.vocabulary.strings()], np.uint8)
    if lang == "ja":
        return _by_majority(tags, *np.array(list(_seen_in_sample(side)), np.int64).reshape(-1, 2).T)
    if lang == "en":
        following = side.words[1:][np.isin(side.words[:-1], side.vocabulary.numbers(_BEFORE_VERB))]
        after_cue, in_all = (np.bincount(words, minlength=len(tags)) for words in (following, side.words))
        tags[(tags == NOUN) & (4 * after_cue > in_all)] = VERB
    return tags


def tag_corpus(bitext: Bitext) -> dict[str, Tags]:
    """By language. The side that can be tagged better lends its tags to the other."""
    if bitext.pair.target == "ja" or (bitext.pair.target == "en" and bitext.pair.source != "ja"):
        bitext = bitext.reverse
    (lender, borrower), links = bitext.pair, bitext.links
    lent, own = own_tags(bitext.source, lender), own_tags(bitext.target, borrower)
    offered, placed = lent[bitext.source.words], own[bitext.target.words]
    given, had = offered[links.source], placed[links.target]
    content = IS_CONTENT[had] & (had != PRONOUN)
    taken = content & IS_CONTENT[given] | (borrower != "en") & (had == DETERMINER) & (given != PUNCTUATION)
    placed[links.target[taken]] = given[taken]
    placed[links.target[content & np.isin(given, (VERB, AUXILIARY))]] = VERB
    voters = links.target[taken]
    usual = _by_majority(own, bitext.target.words[voters], placed[voters])
    return {lender: Tags(lent, offered), borrower: Tags(usual, placed)}
