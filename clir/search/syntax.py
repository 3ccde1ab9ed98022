"""Query syntax: "phrases", +required, -excluded, lang: and collection:. Anything broken is plain words."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from clir.errors import ClirError
from clir.text.languages import language_code
from clir.text.normalise import normalise, printable

LONGEST_QUERY = 20_000
"""Characters: room for a patent's claims."""
_LONGEST_TYPED = 400
"""Characters. A longer query is a pasted text, whose quotes and dashes are not meant as operators."""
_MOST_OPERATORS = 16

_PLAIN = str.maketrans("“”„«»−", '"""""-') | {code: code - 0xFEE0 for code in range(ord("！"), ord("～") + 1)}
_CLAUSE = re.compile(
    r"""(?<!\S)(?P<filter>lang|collection):(?:"(?P<quoted>[^"]+)"|(?P<value>[^\s"]+))
      | (?P<sign>(?<!\S)[+-])?(?<![0-9a-z])"(?P<phrase>\s*+[^"]++)"
      | (?<!\S)(?P<word_sign>\+|-(?!\d))(?P<word>[\w.][^\s"]*)
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Clause(NamedTuple):
    text: str
    quoted: bool
    start: int = 0
    """Its offset in `Parsed.text`, unless it is excluded."""


@dataclass(frozen=True, slots=True)
class Parsed:
    text: str
    """What is looked for, without the syntax."""
    required: tuple[Clause, ...] = ()
    excluded: tuple[Clause, ...] = ()
    languages: tuple[str, ...] = ()
    collections: tuple[str, ...] = ()
    as_prose: bool = False
    """Whether what looked like operators was read as punctuation."""


def parse(query: str, operators: bool = True) -> Parsed:
    if len(query) > LONGEST_QUERY:
        raise ClirError(f"the query is longer than {LONGEST_QUERY:,} characters")
    query = printable(query)
    if not query.strip():
        raise ClirError("the query is empty")
    if not operators:
        return Parsed(query)
    text = ""
    required, excluded, languages, collections = [], [], [], []
    at = 0
    found = list(_CLAUSE.finditer(query.translate(_PLAIN)))
    matches = [match for match in found if match["filter"] or len(query) <= _LONGEST_TYPED]
    if len(matches) > _MOST_OPERATORS:
        raise ClirError(f"the query has more than {_MOST_OPERATORS} phrases, filters and words with + or -")
    for match in matches:
        text += query[at : match.start()]
        at = match.end()
        content = query[slice(*match.span(match.lastgroup or 0))]
        if not any(map(str.isalnum, content)):
            text += " "
        elif not match["filter"]:
            clause = Clause(content, quoted=bool(match["phrase"]), start=len(text) + 1)
            if "-" in (match["sign"], match["word_sign"]):
                excluded.append(clause)
            else:
                required.append(clause)
                text += f" {content} "
        elif match["filter"].lower() == "collection":
            collections.append(content)
        elif code := _language(content):
            languages.append(code)
        else:
            text += match[0]
    as_prose = len(matches) < len(found)
    return Parsed(text + query[at:], tuple(required), tuple(excluded), tuple(languages), tuple(collections), as_prose)


def _language(written: str) -> str | None:
    with suppress(ClirError):
        return language_code(normalise(written))
    return None
