"""Glossary terms, and finding them in a text."""

from __future__ import annotations

import bisect
import functools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from clir.errors import ClirError
from clir.text import analysis
from clir.text.languages import UNSPACED, Pair
from clir.text.normalise import UNPRINTABLE

Kind = Literal["preferred", "forbidden", "keep"]
KINDS: tuple[Kind, ...] = ("preferred", "forbidden", "keep")
LONGEST_TERM = 300
LONGEST_NOTE = 5000

_CLAUSE_END = re.compile(r"[。、！？；]|[.,!?;:]\s|\n\s*\n")


class Term(NamedTuple):
    pair: Pair
    source: str
    target: str
    """The source again if the kind is "keep": do not translate."""
    kind: Kind = "preferred"
    note: str = ""
    id: int = 0

    @property
    def reverse(self) -> Term:
        return Term(self.pair.reverse, self.target, self.source, *self[3:])

    def checked(self) -> Term:
        """Tidied, or refused with the reason."""
        source = " ".join(self.source.split())
        target = source if self.kind == "keep" else " ".join(self.target.split())
        if self.pair.source == self.pair.target:
            raise ClirError("a glossary term needs two different languages")
        if max(len(source), len(target)) > LONGEST_TERM or len(self.note) > LONGEST_NOTE:
            raise ClirError(f"a glossary term has at most {LONGEST_TERM} characters, and its note {LONGEST_NOTE:,}")
        if UNPRINTABLE.search(source + target + self.note):
            raise ClirError(f"the glossary term {source[:40]!r} has a control character")
        for text, lang in ((source, self.pair.source), (target, self.pair.target)):
            if not analysis.words(text, lang):
                raise ClirError(f"a glossary term needs a word on both sides, and {text!r} has none")
        return self._replace(source=source, target=target, note=self.note.strip())


class Match(NamedTuple):
    start: int
    end: int
    """Code-point offsets into the text."""
    term: Term
    """Turned, if need be, so that its source is in the text's language."""


class _Shape(NamedTuple):
    words: str
    stems: str
    only_stop_words: bool


def _joint(lang: str) -> str:
    """A segmenter may cut a term differently in a sentence than alone, so its cuts are left out of the comparison."""
    return "" if lang in UNSPACED else " "


@functools.lru_cache(maxsize=50_000)
def _shape(text: str, lang: str) -> _Shape:
    tokens = analysis.tokens(text, lang)
    join = _joint(lang).join
    return _Shape(join(t.word for t in tokens), join(t.stem for t in tokens), all(t.stop for t in tokens))


def stored_shapes(term: Term) -> str:
    """Both sides, analysed. Analysing a large glossary would take each process seconds, and again after each edit."""
    sides = (_shape(term.source, term.pair.source), _shape(term.target, term.pair.target))
    return "\t".join([str(analysis.VERSION), *(f"{words}\t{stems}\t{stop:d}" for words, stems, stop in sides)])


def source_shape(term: Term, stored: str = "", *, turned: bool = False) -> _Shape:
    """`turned` says that the term was stored the other way round. What an earlier analysis stored is not used."""
    version, *sides = stored.split("\t")
    if version != str(analysis.VERSION):
        return _shape(term.source, term.pair.source)
    words, stems, stop = sides[3:] if turned else sides[:3]
    return _Shape(words, stems, stop == "1")


class _Forms:
    """Terms by one form of their source, in the order given."""

    def __init__(self, forms: Iterable[tuple[str, Term]], lang: str) -> None:
        self._joint = _joint(lang)
        self._terms: dict[str, list[Term]] = defaultdict(list)
        for form, term in forms:
            self._terms[form].append(term)
        self._sorted = sorted(self._terms)

    def starting_at(self, pieces: Sequence[str], first: int) -> Iterator[tuple[int, Term]]:
        form = pieces[first]
        for last in range(first, len(pieces)):
            if last > first:
                form += self._joint + pieces[last]
            at = bisect.bisect_left(self._sorted, form)
            if at == len(self._sorted) or not self._sorted[at].startswith(form):
                return
            yield from ((last, term) for term in self._terms.get(form, ()))


class Finder:
    """Finds terms whatever their width, case and inflection. Names and stop words are not taken as inflected."""

    def __init__(self, terms: Sequence[Term], lang: str, known: Iterable[_Shape] | None = None) -> None:
        """`known` has each term's `source_shape`."""
        self._lang = lang
        self._empty = not terms
        shapes = list(zip(known or map(source_shape, terms), terms, strict=True))
        self._words = _Forms(((shape.words, term) for shape, term in shapes), lang)
        self._stems = _Forms(
            ((shape.stems, term) for shape, term in shapes if term.kind != "keep" and not shape.only_stop_words), lang
        )

    def all(self, text: str) -> Iterator[Match]:
        """From left to right. At one place the longest comes first, and an exact form before an inflected one."""
        tokens = [] if self._empty else analysis.tokens(text, self._lang)
        words, stems = [token.word for token in tokens], [token.stem for token in tokens]
        for first, token in enumerate(tokens):
            found = dict.fromkeys([*self._words.starting_at(words, first), *self._stems.starting_at(stems, first)])
            for last, term in sorted(found, key=lambda item: -item[0]):
                match = Match(token.start, tokens[last].end, term)
                if self._is_meant(text[match.start : match.end], term, alone=last - first + 1 == len(tokens)):
                    yield match

    def _is_meant(self, written: str, term: Term, *, alone: bool) -> bool:
        if _CLAUSE_END.search(written) and not _CLAUSE_END.search(term.source):
            return False
        if alone or term.source.islower() or not _shape(term.source, self._lang).only_stop_words:
            return True
        # Only capitals tell IT and WHO from "it" and "who".
        return unicodedata.normalize("NFKC", written) in unicodedata.normalize("NFKC", term.source)

    def longest(self, text: str) -> list[Match]:
        """Matches that don't overlap."""
        kept: list[Match] = []
        for match in self.all(text):
            if not kept or match.start >= kept[-1].end:
                kept.append(match)
        return kept
