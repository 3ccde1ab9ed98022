"""One word's row of Model 3's tables, as in the figures of Brown et al."""

from __future__ import annotations

from clir.corpus.compact.arrays import Arrays, under
from clir.corpus.compact.vocabulary import Vocabulary
from clir.corpus.models import Models
from clir.corpus.sentences.tokenise import JOINER, tokenise
from clir.errors import ClirError, NotFoundError
from clir.text.languages import Pair


def _tables(arrays: Arrays, pair: Pair) -> tuple[Vocabulary, Vocabulary, Arrays]:
    source, target = (Vocabulary(under(f"{lang}.vocabulary", arrays)) for lang in pair)
    return source, target, under(f"{pair}.model3", arrays)


def describe(models: Models, word: str, pair: Pair) -> tuple[list[tuple[str, float]], list[tuple[int, float]]]:
    """Its translations and its fertilities, each with its probability, likeliest first."""
    if not (opened := models.open(pair, "statistical", _tables)):
        raise NotFoundError(f"the statistical engine is not trained for {pair}: run `clir train --pair {pair}`")
    source, target, tables = opened
    number = source.find(word.lower())
    if number == len(source):
        if len(tokens := tokenise(word, pair.source)) > 1:
            raise ClirError(f"{word!r} is {len(tokens)} words: ask for one of {', '.join(tokens)}")
        number = source.find("".join(tokens))
    rows = slice(*tables["starts"][number : number + 2]) if number < len(source) else slice(0)
    found = zip(tables["translations"][rows].tolist(), tables["probabilities"][rows].tolist(), strict=True)
    translations = [(target[made].strip(JOINER), probability) for made, probability in found]
    if not translations:
        raise NotFoundError(f"{word!r} is not in the short {pair.source} sentences that {pair} was trained on")
    fertilities = sorted(enumerate(tables["fertility"][number].tolist()), key=lambda row: -row[1])
    return translations, [row for row in fertilities if row[1] >= 0.001]
