"""JSON Lines files of candidates: {"source", "references": [...], "candidates": {engine: text}} on each line."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from clir.engines.base import Candidate
from clir.errors import ClirError
from clir.files import open_text
from clir.selection.choice import Example

MOST_ENGINES = 32
_Text = Annotated[str, Field(max_length=10_000)]


class _Row(BaseModel):
    source: _Text
    references: list[_Text] = []
    candidates: dict[str, _Text | None]
    """Null where an engine gave nothing."""


def read_examples(path: Path) -> list[Example]:
    examples = []
    engines: set[str] = set()
    with open_text(path) as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                row = _Row.model_validate_json(line.strip())
            except ValidationError as error:
                problem = error.errors()[0]
                where = "".join(f", {key}" for key in problem["loc"])
                cause = problem["msg"].replace("at line 1 column", "at column")
                raise ClirError(f"{path}, line {number}{where}: {cause}") from None
            engines.update(row.candidates)
            if len(engines) > MOST_ENGINES:
                raise ClirError(f"{path}, line {number}: a file may name at most {MOST_ENGINES} engines")
            candidates = [Candidate(engine, text) for engine, text in row.candidates.items() if text is not None]
            examples.append(Example(row.source, [text for text in row.references if text.strip()], candidates))
    return examples
