"""The `pattern` part of a model: training it, and translating tokens with it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from clir.corpus.compact.arrays import Array, Arrays, nest, under
from clir.corpus.compact.vocabulary import Vocabulary
from clir.corpus.patterns import chart, grammar
from clir.corpus.patterns.equivalence import HEAD_LAST, equivalent_phrases, parse
from clir.corpus.phrases import features
from clir.corpus.phrases.decoder import Decoder, Fallback
from clir.corpus.sentences import clauses, meaning
from clir.corpus.sentences.tags import IS_CONTENT, PUNCTUATION, Tagger
from clir.text.languages import Pair

if TYPE_CHECKING:
    from clir.corpus.run import Run

_CONTEXT = 3
_NUDGES = {features.PHRASES: -0.1, features.WORDS: 0.2}
"""To the borrowed weights: one pattern should beat several, and patterns lose words more easily than phrases do."""


def learn(run: Run) -> Arrays:
    arrays: Arrays = {}
    run.progress("Finding patterns", 0, 2)
    views = run.bitext, run.bitext.reverse
    parses = [parse(view, run.tags) for view in views]
    for n, view in enumerate(views):
        lang = view.pair.source
        tags = run.tags[lang].of_word
        arrays |= nest(str(view.pair), grammar.build(view, equivalent_phrases(parses[n], parses[~n]), tags)._asdict())
        arrays |= nest(f"{lang}.vocabulary", view.source.vocabulary.arrays) | {f"{lang}.tags": tags}
        word_of_form = view.source.word_of_form
        arrays |= nest(f"{lang}.spellings", view.source.spellings.arrays) | {f"{lang}.word_of_form": word_of_form}
        run.progress("Finding patterns", n + 1, 2)
    return arrays | run.paraphrase_arrays()


class Patterns:
    """For `Models.open`. The language model and the weights are lent by the statistical engine's decoder."""

    def __init__(self, arrays: Arrays, pair: Pair) -> None:
        self.pair = pair
        self.tagger = Tagger.from_arrays(arrays, pair.source)
        self.grammar = grammar.Grammar(**under(str(pair), arrays))
        self._vocabulary = Vocabulary(under(f"{pair.target}.vocabulary", arrays))
        self._spellings = Vocabulary(under(f"{pair.target}.spellings", arrays))
        self._word_of_form = arrays[f"{pair.target}.word_of_form"]
        self._latest: tuple[Decoder, chart.Model] | None = None

    def _model(self, decoder: Decoder) -> chart.Model:
        if (latest := self._latest) is None or latest[0] is not decoder:
            words, known = self._word_of_form, decoder.target.vocabulary
            if not all(np.array_equal(known.arrays[name], own) for name, own in self._vocabulary.arrays.items()):
                words = known.numbers(self._vocabulary.strings())[words]  # it was trained again since, alone
            weights = decoder.weights + [_NUDGES.get(feature, 0) for feature in range(features.FEATURES)]
            model = chart.Model(self.grammar, decoder.language_model, words, weights, self.pair.source in HEAD_LAST)
            latest = self._latest = decoder, model
        return latest[1]

    def translate(
        self,
        tokens: list[str],
        decoder: Decoder,
        fallback: Fallback,
        before: Sequence[str] = (),
        after: Sequence[str] = (),
    ) -> list[str]:
        """The translation that best fits between `before` and `after`, which are the rest of its sentence."""
        model, known = self._model(decoder), decoder.target.vocabulary
        opening, closing = len(known) + 1, len(known) + 2

        def words(context: Sequence[str]) -> list[int]:
            return [known.find(token.lower()) for token in context]

        tags, made = self.tagger.tag(tokens), list(before)
        for unit in clauses.units(tokens, tags, chart.LONGEST_CLAUSE) if tokens else ():
            guesses = [fallback(token) if self._lacks(token) else [token] for token in tokens[unit]]
            left = [opening, *words(made[-_CONTEXT:])][-_CONTEXT:]
            right = [*words(after[:_CONTEXT]), closing][:_CONTEXT] if unit.stop == len(tokens) else []
            extra = [*(words(guess or [""])[0] for guess in guesses), *left, *right]
            forms: Array = np.arange(len(extra), dtype=np.int32)[len(guesses) :] + len(self._spellings)
            clause = self._clause(tokens[unit], tags[unit], np.array(extra, np.int32), forms, len(left))
            for form in chart.best_translation(model, clause):
                made += [self._spellings[form]] if form < len(self._spellings) else guesses[form - len(self._spellings)]
        return made[len(before) :]

    def _lacks(self, token: str) -> bool:
        return not grammar.has_word(self.grammar, self.tagger.vocabulary.find(token.lower()))

    def _clause(self, tokens: list[str], tags: bytes, extra: Array, context: Array, before: int) -> chart.Clause:
        words = [token.lower() for token in tokens]
        codes = np.array(list(tags), np.uint8)
        denies = np.array([meaning.denies(word, self.pair.source) for word in words])
        droppable = ~IS_CONTENT[codes] & (codes != PUNCTUATION) & ~denies
        numbers = self.tagger.vocabulary.numbers(words)
        return chart.Clause(numbers, codes, droppable, extra, context[:before], context[before:])
