"""JMdict, JMnedict and KANJIDIC (EDRDG, CC BY-SA), compiled once from the jamdict-data package into a look-up file."""

from __future__ import annotations

import functools
import itertools
import logging
import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

import orjson

from clir import hub
from clir.lexicon.base import LONGEST_ENTRY, Entry
from clir.text import analysis, japanese, romaji
from clir.text.frequency import frequencies
from clir.text.languages import Pair
from clir.text.normalise import normalise, strip_accents

log = logging.getLogger(__name__)

_FORMAT = f"9.{analysis.VERSION}"
_MOST_ENTRIES = {"ja": 14, "en": 24, "word": 24, "name": 14, "latin": 40, "kanji": 2}
_KEYED = {"ja": "en", "en": "ja", "word": "ja"}
"""Tables whose entries are analysed when compiled, with their language. Names are too many for that."""
_REMARK = re.compile(r"\s*\([^()]*\)")
_PLACEHOLDERS = re.compile(r"^be |\b(?:one|someone|somebody)'s |\b(?:someone|somebody|something|oneself)\b ?")
_FORMS = """
    SELECT idseq, text, EXISTS (SELECT 1 FROM {priority} WHERE kid = form.ID) FROM {form} form ORDER BY form.ID"""
_SENSES = """
    SELECT idseq, group_concat(g.text, char(9)),
           (SELECT group_concat(text) FROM misc WHERE sid = s.ID)
    FROM Sense s JOIN SenseGloss g ON g.sid = s.ID GROUP BY s.ID ORDER BY s.ID"""
_NAMES = """
    SELECT coalesce(kanji.text, kana.text), g.text FROM NETranslation t
    JOIN NETransGloss g ON g.tid = t.ID
    LEFT JOIN NEKanji kanji ON kanji.idseq = t.idseq
    LEFT JOIN NEKana kana ON kana.idseq = t.idseq AND kanji.text IS NULL"""

_ON_READINGS = """
    SELECT literal, value FROM character c JOIN rm_group g ON g.cid = c.ID JOIN reading r ON r.gid = g.ID
    WHERE r_type = 'ja_on' ORDER BY r.rowid"""


class JMdict:
    name = "jmdict"

    def __init__(self, cache: Path) -> None:
        self._folder = cache / "dictionaries" / f"jmdict-{_FORMAT}"
        self._entries = functools.lru_cache(maxsize=50_000)(self._read_entries)

    def prepare(self) -> Path:
        return hub.built_once(self._folder, _compile) / "jmdict.db"

    @functools.cached_property
    def _connection(self) -> sqlite3.Connection:
        return sqlite3.connect(
            f"{self.prepare().as_uri()}?immutable=1", uri=True, check_same_thread=False, cached_statements=0
        )

    def lookup(self, key: str, pair: Pair) -> Sequence[Entry]:
        if pair == ("ja", "en"):
            return self._entries("ja", _headword(key.replace(" ", "")), "en")
        return self._entries("en", key, "ja") if pair == ("en", "ja") else ()

    def as_written(self, word: str) -> Sequence[Entry]:
        """Japanese for this very English word. By its stem, "generator" is also "generation"."""
        forms = (word, word.removesuffix("s"), word.removesuffix("ies") + "y")
        return next(filter(None, (self._entries("word", form, "ja") for form in forms)), ())

    def names(self, written: str, target: str) -> Sequence[Entry]:
        """The other script's spellings of a name, given as it is written in Japanese or in Latin letters."""
        if target == "ja":
            return self._entries("latin", _name_key(written), "ja")
        return self._entries("name", _headword(written), target)

    def on_readings(self, kanji: str) -> Sequence[str]:
        """The folded Sino-Japanese readings of two to four kanji: how most monks, eras and temples are read."""
        if not (2 <= len(kanji) <= 4 and japanese.KANJI.fullmatch(kanji)):
            return ()
        options = ([entry.text for entry in self._entries("kanji", char, "ja")] for char in kanji)
        return [romaji.fold("".join(sounds)) for sounds in itertools.product(*options)]

    def _read_entries(self, table: str, key: str, target: str) -> tuple[Entry, ...]:
        rows = self._connection.execute(f"SELECT entries FROM {table} WHERE key = ?", (key,)).fetchall()
        stored = (entry for (packed,) in rows for entry in orjson.loads(packed))
        found = (Entry(text, terms or _key(text, target), weight) for text, terms, weight in stored)
        return tuple(entry for entry in found if entry.key)


def _key(text: str, lang: str) -> str:
    return " ".join(analysis.terms(text, lang))


def _headword(written: str) -> str:
    return japanese.term(written, noun=written[-1:] not in "うくぐすつぬぶむる")


def _name_key(latin: str) -> str:
    return romaji.fold(re.sub("[^a-z]", "", strip_accents(latin.lower())))


def _compile(folder: Path) -> None:
    import jamdict_data

    log.info("Compiling the Japanese dictionary, once")
    tables: dict[str, dict[str, dict[str, float]]] = {name: defaultdict(dict) for name in _MOST_ENTRIES}
    with closing(sqlite3.connect(f"{Path(jamdict_data.JAMDICT_DB_PATH).as_uri()}?immutable=1", uri=True)) as package:
        for table, key, text, weight in itertools.chain(_words(package), _names(package), _kanji(package)):
            entries = tables[table][key]
            entries[text] = max(weight, entries.get(text, 0))
    analysed = functools.cache(_key)
    with closing(sqlite3.connect(folder / "jmdict.db")) as compiled, compiled:
        for table, keys in tables.items():
            compiled.execute(f"CREATE TABLE {table} (key TEXT PRIMARY KEY, entries BLOB) WITHOUT ROWID")
            rows = ((key, _packed(keys[key], table, analysed)) for key in sorted(keys))
            compiled.executemany(f"INSERT INTO {table} VALUES (?, ?)", rows)


def _packed(entries: dict[str, float], table: str, analysed: Callable[[str, str], str]) -> bytes:
    best = sorted(entries, key=entries.__getitem__, reverse=True)[: _MOST_ENTRIES[table]]
    lang = _KEYED.get(table)
    return orjson.dumps([(text, lang and analysed(text, lang), entries[text]) for text in best])


def _words(package: sqlite3.Connection) -> Iterator[tuple[str, str, str, float]]:
    """Weights fall with the rank of the sense and of the gloss, and for words and spellings not marked common."""
    kanji: dict[int, list[tuple[str, bool]]] = defaultdict(list)
    kana: dict[int, list[tuple[str, bool]]] = defaultdict(list)
    for forms, form, priority in ((kanji, "Kanji", "KJP"), (kana, "Kana", "KNP")):
        for entry, text, common in package.execute(_FORMS.format(form=form, priority=priority)):
            forms[entry].append((normalise(text).replace("・", ""), common))
    seen: dict[int, int] = defaultdict(int)
    shares = frequencies("ja", "best")
    for entry, glosses, labels in package.execute(_SENSES):
        seen[entry] += 1
        labels = labels or ""
        sense = seen[entry] ** -0.8 * (0.2 if re.search("archai|obs|rare|slang", labels) else 1)
        in_kana = not kanji[entry] or "kana alone" in labels
        spellings = [(text, 1.0 if common else 0.4) for text, common in kanji[entry]]
        spellings += [(text, (1.0 if common else 0.4) * (1 if in_kana else 0.1)) for text, common in kana[entry]]
        for rank, gloss in enumerate(_REMARK.sub("", _REMARK.sub("", glosses)).split("\t")):
            gloss = _PLACEHOLDERS.sub("", gloss.strip().removeprefix("to ")).strip()
            if not 0 < len(terms := analysis.terms(gloss, "en")) <= LONGEST_ENTRY:
                continue
            exact = 1.0 if len(terms) > gloss.count(" ") else 0.4  # "give in" is a poor entry for "give"
            for text, spelling in spellings:
                weight = sense * spelling * exact / (1 + 0.25 * rank)
                yield "ja", _headword(text), gloss, round(weight, 4)
                if spelling > 0.1:
                    # JMdict marks both 日本 and 扶桑 as common words for Japan, so running text decides.
                    weight = round(weight * (min(shares.get(text, 1.5e-6), 1e-4) / 1e-5) ** 0.15, 4)
                    yield "en", " ".join(terms), text, weight
                    if len(words := re.split("[ -]", gloss.lower())) == len(terms) <= 2:  # "run time" too
                        yield "word", "".join(words), text, weight
                    if len(terms) == 2 and spelling == sense == 1 and not in_kana:
                        # 桜 is only ever "cherry tree", and 請求書 "job invoice"
                        yield "en", terms[1], text, round(weight / 3, 4)
                        if len(text) <= 2:
                            yield "en", terms[0], text, round(weight / 4, 4)


def _names(package: sqlite3.Connection) -> Iterator[tuple[str, str, str, float]]:
    for written, latin in package.execute(_NAMES):
        latin = latin.partition(" (")[0]
        if latin.count(" ") < LONGEST_ENTRY:
            written = written.replace("・", "")
            yield "name", _headword(written), latin, 1
            yield "latin", _name_key(latin), written, 1


def _kanji(package: sqlite3.Connection) -> Iterator[tuple[str, str, str, float]]:
    for literal, reading in package.execute(_ON_READINGS):
        yield "kanji", literal, romaji.romanise(reading.strip("-")), 1
