"""The languages that clir knows by name. Adding one is a line in LANGUAGES, and a stop list if wanted."""

from __future__ import annotations

from typing import NamedTuple

from clir.errors import ClirError


class Language(NamedTuple):
    name: str
    native: str
    script: str = "Latin"
    stemmer: str | None = None
    """The Snowball algorithm."""
    compounds: bool = False
    """Whether it writes compounds as one word."""


LANGUAGES = {
    "en": Language("English", "English", stemmer="english"),
    "ja": Language("Japanese", "日本語", "Han"),
    "fr": Language("French", "Français", stemmer="french"),
    "de": Language("German", "Deutsch", stemmer="german", compounds=True),
    "es": Language("Spanish", "Español", stemmer="spanish"),
    "ru": Language("Russian", "Русский", "Cyrillic", "russian"),
    "ar": Language("Arabic", "العربية", "Arabic", "arabic"),
    "zh": Language("Chinese", "中文", "Han"),
    "ca": Language("Catalan", "Català", stemmer="catalan"),
    "cs": Language("Czech", "Čeština", stemmer="czech"),
    "da": Language("Danish", "Dansk", stemmer="danish", compounds=True),
    "el": Language("Greek", "Ελληνικά", "Greek", "greek"),
    "eo": Language("Esperanto", "Esperanto", stemmer="esperanto"),
    "et": Language("Estonian", "Eesti", stemmer="estonian"),
    "eu": Language("Basque", "Euskara", stemmer="basque"),
    "fa": Language("Persian", "فارسی", "Arabic", "persian"),
    "fi": Language("Finnish", "Suomi", stemmer="finnish", compounds=True),
    "ga": Language("Irish", "Gaeilge", stemmer="irish"),
    "he": Language("Hebrew", "עברית", "Hebrew"),
    "hi": Language("Hindi", "हिन्दी", "Devanagari", "hindi"),
    "hu": Language("Hungarian", "Magyar", stemmer="hungarian"),
    "hy": Language("Armenian", "Հայերեն", "Armenian", "armenian"),
    "id": Language("Indonesian", "Bahasa Indonesia", stemmer="indonesian"),
    "it": Language("Italian", "Italiano", stemmer="italian"),
    "ko": Language("Korean", "한국어", "Hangul"),
    "lt": Language("Lithuanian", "Lietuvių", stemmer="lithuanian"),
    "ne": Language("Nepali", "नेपाली", "Devanagari", "nepali"),
    "nl": Language("Dutch", "Nederlands", stemmer="dutch", compounds=True),
    "no": Language("Norwegian", "Norsk", stemmer="norwegian"),
    "pl": Language("Polish", "Polski", stemmer="polish"),
    "pt": Language("Portuguese", "Português", stemmer="portuguese"),
    "ro": Language("Romanian", "Română", stemmer="romanian"),
    "sr": Language("Serbian", "Српски", "Cyrillic", "serbian"),
    "st": Language("Sesotho", "Sesotho", stemmer="sesotho"),
    "sv": Language("Swedish", "Svenska", stemmer="swedish", compounds=True),
    "ta": Language("Tamil", "தமிழ்", "Tamil", "tamil"),
    "tr": Language("Turkish", "Türkçe", stemmer="turkish"),
    "yi": Language("Yiddish", "ייִדיש", "Hebrew", "yiddish"),
}
UNSPACED = frozenset({"ja", "zh"})
RIGHT_TO_LEFT = frozenset({"ar", "fa", "he", "ur", "yi"})

_SPELLINGS = {
    spelling.casefold(): code for code, entry in LANGUAGES.items() for spelling in (code, entry.name, entry.native)
} | {"jp": "ja", "nb": "no"}


def language_code(written: str) -> str:
    """The code for `ja`, `JA`, `ja-JP`, `jpn` or `Japanese`. Any ISO 639-1 language is accepted."""
    spelling = written.strip().casefold()
    if code := _SPELLINGS.get(spelling):
        return code
    import langcodes

    found = langcodes.get(spelling).prefer_macrolanguage().language if langcodes.tag_is_valid(spelling) else None
    if found and len(found) == 2:
        return _SPELLINGS.get(found, found)
    raise ClirError(f"unknown language {written[:40]!r}: use a code such as en or ja")


def language(code: str) -> Language:
    """A language without an entry is split into Unicode words and not stemmed."""
    return LANGUAGES.get(code) or Language(code, code, "Unknown")


class Pair(NamedTuple):
    source: str
    target: str

    @classmethod
    def parse(cls, written: str) -> Pair:
        codes = written.split("-")
        if len(codes) != 2 or (pair := cls(*map(language_code, codes))).source == pair.target:
            raise ClirError(f"{written!r} is not a language pair: write two different codes, such as ja-en")
        return pair

    @property
    def reverse(self) -> Pair:
        return Pair(self.target, self.source)

    def __str__(self) -> str:
        return f"{self.source}-{self.target}"
