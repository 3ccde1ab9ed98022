"""What every reader is given, and what it gives back."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import PurePath
from typing import IO, Any, Self, TextIO

from clir.documents.dates import iso_date
from clir.documents.model import MAX_TEXT, MAX_TITLE, Document
from clir.documents.options import ReadOptions
from clir.documents.rows import clean, digest, metadata, within
from clir.errors import ClirError
from clir.files import UNDECODABLE, WRONG_ENCODING, Expansion, open_text

STDIN = "-"
MAX_NESTING = 8


@dataclass(frozen=True, slots=True)
class Problem:
    """A row, or with no line a whole file, that gave no document."""

    source: str
    line: int | None
    reason: str

    def __str__(self) -> str:
        return f"{self.source}{f', line {self.line}' if self.line else ''}: {self.reason}"


Results = Iterator[Document | Problem]


@dataclass(frozen=True, slots=True)
class File:
    source: str
    options: ReadOptions
    url: str = ""
    depth: int = 0
    expansion: Expansion = field(default_factory=Expansion)

    @property
    def name(self) -> PurePath:
        return PurePath(re.sub(r"(?i)\.gz$", "", self.source))

    def member(self, name: str) -> Self:
        """A file inside this one. It links to the outer file, which is the one that can be opened."""
        if self.depth >= MAX_NESTING:
            raise ClirError(f"archives and attachments are nested more than {MAX_NESTING} deep, which is the limit")
        return replace(self, source=f"{self.source}/{clean(name)}", depth=self.depth + 1)

    def open_text(self, stream: IO[bytes]) -> TextIO:
        return open_text(stream, self.options.encoding, strict=False)

    def read_text(self, stream: IO[bytes], limit: int = MAX_TEXT) -> str:
        with self.open_text(stream) as file:
            text = within(file.read(limit + 1), "file", limit)
        if UNDECODABLE in text:
            raise ClirError(WRONG_ENCODING)
        return text

    def document(
        self,
        pages: str | Sequence[str],
        *,
        title: str = "",
        date: str = "",
        lang: str | None = None,
        summary: str = "",
        about: Mapping[str, Any] | None = None,
    ) -> Document:
        """The whole file as one document: its text, or the text of each page."""
        texts = [
            "\n".join(map(str.rstrip, clean(page).split("\n")))
            for page in ([pages] if isinstance(pages, str) else pages)
        ]
        text = within("\n\n".join(texts), "text", MAX_TEXT)
        if not any(texts):
            raise ClirError("the file has no text")
        starts = () if isinstance(pages, str) else tuple(accumulate((len(page) + 2 for page in texts[:-1]), initial=0))
        day = None
        with suppress(ClirError):  # a file's properties are rarely typed by a person, or worth refusing it for
            day = iso_date(date, self.options.date_order)
        piped = self.source.startswith(STDIN)
        label = re.sub(r"[^\w.]+", "-", self.name.name)[:60].strip("-") or "stdin"
        return Document(
            id=f"{label}-{digest(self.source, text if piped else '')}",
            text=text,
            title=" ".join(clean(title).split())[:MAX_TITLE] or ("" if self.source == STDIN else clean(self.name.stem)),
            lang=lang or self.options.lang,
            url=self.url,
            date=day,
            summary=clean(summary),
            metadata=metadata({key: value for key, value in (about or {}).items() if value}),
            pages=starts,
            source=self.source,
        )
