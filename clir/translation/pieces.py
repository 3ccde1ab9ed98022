"""Cutting a text into the sentences that engines take, and putting the chosen translations together again."""

from __future__ import annotations

import re
import statistics
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from clir.engines.base import GLOSS, Candidate
from clir.selection.choice import Assessment, Choice, rank_of
from clir.text.languages import UNSPACED
from clir.text.sentences import sentence_spans
from clir.translation.model import GLOSSARY, MEMORY, VERBATIM, Option, Translation

_WRAPPED = re.compile(r"(?<=[\u3000-\u9fff])[^\S\n]*\n\s*+(?=[\u3000-\u9fff])")
_UNIVERSAL = re.compile(
    r"""(?a) https?://[!-~]++ (?: (?<=[/=\#]) [^、。ぁ-ゖ]+ )?  # no space need part a sentence from its URL
      | [\w.+-]+@[\w.-]+ | [A-Za-z]+(?:\+\+|\#)\d* | \.NET | (?:[A-Z]+-?|v)\d[\dA-Z.:-]*
    """,
    re.VERBOSE,
)
_SETTLED = (MEMORY, GLOSSARY, VERBATIM)


class Piece(NamedTuple):
    sentence: str
    breaks: int
    """Line breaks before it."""


def cut(text: str) -> list[Piece]:
    pieces = []
    at = 0
    for start, end in sentence_spans(text):
        pieces.append(Piece(" ".join(_WRAPPED.sub("", text[start:end]).split()), min(text.count("\n", at, start), 2)))
        at = end
    return pieces


def is_universal(sentence: str) -> bool:
    """Numbers, addresses and names such as C++ or ISO-9001, which an engine could only spoil."""
    words = unicodedata.normalize("NFKC", sentence).split()
    return all(_UNIVERSAL.fullmatch(word.rstrip(",.")) or not any(map(str.isalpha, word)) for word in words)


def settled(engine: str, text: str, reason: str) -> Choice:
    return Choice(Candidate(engine, text), [], reason, 1.0, looks_poor=False)


def joined(pieces: Sequence[Piece], texts: Sequence[str], lang: str) -> str:
    whole = ""
    for piece, text in zip(pieces, texts, strict=True):
        space = "" if lang in UNSPACED and whole.endswith(("。", "！", "？")) else " "
        whole += ("\n" * piece.breaks or space) + text
    return whole.strip()


def options(pieces: Sequence[Piece], choices: Mapping[str, Choice], lang: str) -> tuple[Option, ...]:
    """Each engine's whole text. Where it had no say on a sentence, the chosen one stands in."""
    own = [choices[piece.sentence] for piece in pieces]
    by_engine: dict[str, dict[int, Assessment]] = {}
    for n, choice in enumerate(own):
        for each in choice.assessments:
            by_engine.setdefault(each.candidate.engine, {})[n] = each
    chosen = _chosen(pieces, own)
    return tuple(
        Option(
            engine,
            joined(pieces, [said[n].candidate.text if n in said else text for n, text in enumerate(chosen)], lang),
            "; ".join(dict.fromkeys(each.candidate.note for each in said.values() if each.candidate.note)),
            "; ".join(dict.fromkeys(each.rejection for each in said.values() if each.rejection)),
            _mean_scores(list(said.values())),
        )
        for engine, said in by_engine.items()
    )


def _mean_scores(assessments: Sequence[Assessment]) -> dict[str, float]:
    values: dict[str, list[float]] = {}
    for each in assessments:
        own = {} if each.candidate.score is None else {"own": each.candidate.score}
        for name, value in {**own, **each.scores}.items():
            values.setdefault(name, []).append(value)
    return {name: round(statistics.fmean(found), 4) for name, found in values.items()}


def _chosen(pieces: Sequence[Piece], choices: Sequence[Choice]) -> list[str]:
    return [c.winner.text if c.winner else piece.sentence for piece, c in zip(pieces, choices, strict=True)]


def assemble(source: str, pieces: Sequence[Piece], choices: Mapping[str, Choice], lang: str) -> Translation | None:
    """A sentence that nothing could translate stays as written. None if that leaves most of the text untranslated."""
    own = [choices[piece.sentence] for piece in pieces]
    lengths = [len(piece.sentence) for piece in pieces]
    shares: Counter[str] = Counter()
    for choice, length in zip(own, lengths, strict=True):
        shares[choice.winner.engine if choice.winner else ""] += length
    if 2 * shares[""] >= sum(lengths):
        return None
    # The label names the least trustworthy part: any gloss makes it a gloss, and any engine a machine translation.
    engine = max(filter(None, shares), key=lambda name: (name == GLOSS, name not in _SETTLED, shares[name]))
    reasons = [f"{c.winner.engine}. {c.reason}" if c.winner else "left as written." for c in own]
    numbered = " ".join(f"Sentence {n}: {reason}" for n, reason in enumerate(reasons, 1))
    confidence = round(statistics.fmean([choice.confidence for choice in own], lengths), 4)
    text = joined(pieces, _chosen(pieces, own), lang)
    reason = own[0].reason if len(set(reasons)) == 1 else numbered
    return Translation(source, text, engine, confidence, rank_of(confidence), reason, options(pieces, choices, lang))
