"""The `processed` part of a model: trained on text that was case-folded, stopped and stemmed on both sides."""

from __future__ import annotations

from collections import Counter
from functools import partial

from clir.corpus.alignment.align import aligned
from clir.corpus.compact.arrays import Arrays
from clir.corpus.phrases.model import translation_model
from clir.corpus.phrases.recipes import PROCESSED
from clir.corpus.run import Run
from clir.corpus.terms import weighing
from clir.text import analysis


def learn(run: Run) -> Arrays:
    words: dict[str, Counter[str]] = {lang: Counter() for lang in run.pair}

    def terms(text: str, lang: str) -> list[str]:
        analysed = analysis.analyse(text, lang)
        words[lang].update(analysed.words.split())
        return analysed.terms.split()

    source, target, _ = run.read(terms, "Reading terms")
    bitext = aligned(run.pair, source, target, PROCESSED.null_share, partial(run.progress, "Aligning terms"))
    spelt = {
        lang: weighing.spellings(side.vocabulary, words[lang], lang)
        for lang, side in zip(run.pair, (source, target), strict=True)
    }
    model = translation_model(bitext, PROCESSED, lambda step, *done: run.progress(f"{step} (terms)", *done))
    # The language model has scored each phrase, and is not asked again.
    return weighing.learn(bitext, spelt) | {name: array for name, array in model.items() if ".ngrams." not in name}
