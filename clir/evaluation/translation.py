"""Measures of translation quality against references, and a comparison of engines and strategies."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from tabulate import tabulate

from clir.engines.base import Candidate
from clir.errors import ClirError
from clir.selection.choice import STRATEGIES, Example
from clir.text.analysis import words
from clir.text.japanese import morphemes
from clir.text.languages import Pair

if TYPE_CHECKING:
    from clir.app import Clir


def chrf(translations: Sequence[str], references: Sequence[str]) -> float:
    """sacreBLEU's default corpus chrF, from 0 to 100."""
    return float(CHRF().corpus_score(translations, [references]).score)


def bleu(translations: Sequence[str], references: Sequence[str], lang: str) -> float:
    """sacreBLEU's corpus BLEU, from 0 to 100. Japanese is cut into IPADIC morphemes, as by its ja-mecab."""
    if lang == "ja":
        translations, references = (
            [" ".join(morpheme.surface for morpheme in morphemes(text)) for text in texts]
            for texts in (translations, references)
        )
    metric = BLEU(tokenize={"ja": "none", "zh": "zh"}.get(lang, "13a"), force=True)
    return float(metric.corpus_score(translations, [references]).score)


def word_error_rate(translations: Sequence[str], references: Sequence[str], lang: str) -> float:
    """Insertions, deletions and substitutions for each 100 words of the references; case and punctuation aside."""
    pairs = _word_pairs(translations, references, lang)
    return 100 * sum(Levenshtein.distance(*pair) for pair in pairs) / max(sum(len(wanted) for _, wanted in pairs), 1)


def vocabulary_overlap(translations: Sequence[str], references: Sequence[str], lang: str) -> float:
    """The micro-averaged overlap coefficient, in percent (Bracewell, Ren and Kuroiwa, section 4.2)."""
    pairs = [(set(made), set(wanted)) for made, wanted in _word_pairs(translations, references, lang)]
    return 100 * sum(len(a & b) for a, b in pairs) / max(sum(min(len(a), len(b)) for a, b in pairs), 1)


def _word_pairs(translations: Sequence[str], references: Sequence[str], lang: str) -> list[tuple[list[str], list[str]]]:
    return [(words(made, lang), words(wanted, lang)) for made, wanted in zip(translations, references, strict=True)]


def percentage_best(judged: Iterable[tuple[Sequence[Candidate], str]]) -> dict[str, float]:
    """For each engine, the share from 0 to 1 of its candidates that a judge chose, given candidates and chosen text.

    Every engine that gave the chosen text gets the credit (Bracewell, Ren and Kuroiwa, section 4.1).
    """
    entered: Counter[str] = Counter()
    best: Counter[str] = Counter()
    for candidates, chosen in judged:
        entered.update(each.engine for each in candidates)
        best.update(each.engine for each in candidates if each.text.split() == chosen.split())
    return {engine: best[engine] / count for engine, count in entered.items()}


class Usage(NamedTuple):
    seconds: float
    characters: int = 0
    cost: float = 0.0


class Result(NamedTuple):
    name: str
    chrf: float
    bleu: float
    word_error_rate: float
    overlap: float
    answered: float
    """The share of sentences translated, in percent. The others count as empty."""
    wins: float | None
    """The share of sentences, in percent, where the default strategy chose this engine."""
    usage: Usage | None
    """For a strategy, that of all the engines plus its own time."""


def compare(app: Clir, rows: Sequence[Example], pair: Pair, usage: Mapping[str, Usage] | None = None) -> list[Result]:
    """Each engine, best first, and then each strategy, against the first reference of each row."""
    if not rows or not all(row.references for row in rows):
        raise ClirError("a test set needs at least one sentence, and a reference for each")
    usage = usage or {}
    references = [row.references[0] for row in rows]

    def result(name: str, texts: Sequence[str], wins: float | None, used: Usage | None) -> Result:
        scores = (measure(texts, references, pair.target) for measure in (bleu, word_error_rate, vocabulary_overlap))
        answered = 100 * sum(map(bool, texts)) / len(texts)
        return Result(name, chrf(texts, references), next(scores), next(scores), next(scores), answered, wins, used)

    strategies, winners = [], {}
    seconds, characters, cost = map(sum, zip(Usage(0), *usage.values(), strict=True))
    contests = [(row.source, row.candidates) for row in rows]
    for strategy in STRATEGIES:
        app.selector.choose(contests[:1], pair, strategy)  # so that loading is not timed
        start = time.perf_counter()
        winners[strategy] = [choice.winner for choice in app.selector.choose(contests, pair, strategy)]
        used = Usage(seconds + time.perf_counter() - start, characters, cost) if usage else None
        strategies.append(result(f"strategy {strategy}", [w.text if w else "" for w in winners[strategy]], None, used))
    wins = Counter(winner.engine for winner in winners[STRATEGIES[0]] if winner)
    texts = [{each.engine: each.text for each in row.candidates} for row in rows]
    engines = [
        result(engine, [row.get(engine, "") for row in texts], 100 * wins[engine] / len(rows), usage.get(engine))
        for engine in dict.fromkeys([*usage, *(engine for row in texts for engine in row)])
    ]
    return sorted(engines, key=lambda each: -each.chrf) + strategies


def table(results: Sequence[Result]) -> str:
    rows = [["", "chrF", "BLEU", "WER", "Overlap", "Answered", "Wins", "Seconds", "Characters", "Cost"]]
    for each in results:
        scores = [f"{score:.1f}" for score in (each.chrf, each.bleu, each.word_error_rate)]
        shares = ["" if share is None else f"{share:.0f}%" for share in (each.overlap, each.answered, each.wins)]
        used = each.usage and [f"{each.usage.seconds:.1f}", f"{each.usage.characters:,}", f"{each.usage.cost:.2f}"]
        rows.append([each.name, *scores, *shares, *(used or ["", "", ""])])
    return str(tabulate(rows, "firstrow", "plain", disable_numparse=True, colalign=["left", *["right"] * 9]))
