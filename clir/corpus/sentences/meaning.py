"""What a paraphrase or a near example must never change: negation, number and person."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

SLIGHT = frozenset(
    """は が を の ね よ わ さ ぞ です だ ます まし でし だっ ある する し お ご a an the le la les l' un une des
    der die das den dem ein eine einen einem einer""".split()  # noqa: SIM905
)
"""Articles, and marks of case and politeness: a sentence says much the same with or without them."""

# A bar joins words that may stand for each other.
_NEGATIONS = {
    "en": """not|n't|cannot no never nor|neither nothing nobody none nowhere without
        hardly|scarcely|barely|seldom|rarely""",
    "ja": """ない|なかっ|なく|無い|無かっ|無く|ませ|ず|ぬ|ん|ねえ なけれ|なきゃ|なくちゃ|ざる|ねば
        まい|な なし|無し 非|不|未|無""",
    "fr": "pas|point ne|n' non jamais rien personne aucun|aucune ni sans guère plus",
    "de": "nicht kein|keine|keinen|keinem|keiner|keines nein nie|niemals nichts niemand weder ohne kaum",
}
_AMBIGUOUS = frozenset({"ん", "な", "ねえ", "plus", "point", "personne"})
_PERSONS = {
    "en": """i|me|my|mine|myself|am|'m you|your|yours|yourself|yourselves he|him|his|himself she|her|hers|herself
        we|us|our|ours|ourselves they|them|their|theirs|themselves it|its|itself""",
    "ja": """私|わたし|わたくし|僕|ぼく|俺|おれ|あたし あなた|貴方|君|きみ|お前|おまえ|あんた 彼 彼女
        我々|われわれ 彼ら|かれら たち|達|ら 自分""",
    "fr": """je|j'|me|m'|moi|mon|ma|mes tu|te|t'|toi|ton|ta|tes vous|votre|vos il|lui elle nous|notre|nos on ils|eux
        elles leur|leurs son|sa|ses""",
    "de": """ich|mich|mir du|dich|dir er|ihn|ihm sie ihr ihnen wir|uns euch es man
        mein|meine|meinen|meinem|meiner|meines dein|deine|deinen|deinem|deiner|deines
        seine|seinen|seinem|seiner|seines ihre|ihren|ihrem|ihrer|ihres
        unser|unsere|unseren|unserem|unserer euer|eure|euren|eurem|eurer""",
}
_NUMERALS = {
    "en": """zero one two three four five six seven eight nine ten eleven twelve half once twice dozens? hundreds?
        (?:thir|four|fif|six|seven|eigh|nine)teen (?:twen|thir|for|fif|six|seven|eigh|nine)ty thousands? [mb]illions?
        first second third (?:four|fif|six|seven|eigh|nin|ten)th""",
    "ja": r"\w*[〇一二三四五六七八九十百千万億半]\w* ひと[つり] ふた[つり]",
    "fr": r"""zéro une? deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize vingts?
        trente (?:quar|cinqu|soix)ante cents? mille milli(?:on|ard)s? demie? premi(?:er|ère) seconde? \w+ième""",
    "de": r"""null ein(?:s|e[mnrs]?)? (?:zwei|drei|vier|fünf|sech|sieb|acht|neun|zehn|elf|zwölf|zwanzig|einund)\w*
        \w*(?:hundert|tausend|million|milliard)\w* halbe?[mnrs]? (?:erst|dritt)e[mnrs]?""",
}
LANGUAGES = frozenset(_NEGATIONS)
"""Those whose words are listed here. No other is paraphrased."""


def _kinds(lists: dict[str, str]) -> dict[str, dict[str, int]]:
    return {
        lang: {word: kind for kind, alike in enumerate(groups.split()) for word in alike.split("|")}
        for lang, groups in lists.items()
    }


_NEGATION_KINDS, _PERSON_KINDS = _kinds(_NEGATIONS), _kinds(_PERSONS)
_NUMBER = {lang: re.compile("|".join([r".*\d.*", *words.split()])) for lang, words in _NUMERALS.items()}


class Essentials(NamedTuple):
    negations: tuple[int, ...]
    numbers: tuple[str, ...]
    persons: tuple[int, ...]


def _is_negation(words: Sequence[str], at: int) -> bool:
    """ません is one negation. ん and な deny nothing in んです and 静かな部屋, as they do in 分からん and 行くな."""
    following = words[at + 1] if at + 1 < len(words) else ""
    if words[at] == "ん":
        return not (following.startswith(("で", "だ", "じゃ")) or (at and words[at - 1] == "ませ"))
    return words[at] != "な" or following == "よ" or not following.isalpha()


def denies(word: str, lang: str) -> bool:
    """Whether a lower-case token is a negation wherever it stands."""
    return word in _NEGATION_KINDS.get(lang, {}) and word not in _AMBIGUOUS


def negations(words: Sequence[str], lang: str) -> tuple[int, ...]:
    """The kind of each negation among lower-case tokens."""
    kinds = _NEGATION_KINDS.get(lang, {})
    return tuple(kinds[word] for at, word in enumerate(words) if word in kinds and _is_negation(words, at))


def essentials(words: Sequence[str], lang: str) -> Essentials:
    """Equal for two expressions only if they agree in all three."""
    persons = _PERSON_KINDS.get(lang, {})
    return Essentials(
        negations(words, lang),
        tuple(filter(_NUMBER.get(lang, _NUMBER["en"]).fullmatch, words)),
        tuple(dict.fromkeys(persons[word] for word in words if word in persons)),
    )
