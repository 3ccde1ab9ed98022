"""JSON Lines files of candidates: {"source", "references": [...], "candidates": {engine: text}} on each line."""

from __future__ import annotations

from pathlib import Path

from pydantic import BaseModel, ValidationError

from clir.engines.base import Candidate
from clir.errors import ClirError
from clir.files import open_text
from clir.selection.choice import Example


class _Row(BaseModel):
    source: str
    references: list[str] = []
    candidates: dict[str, str | None]
    """Null where an engine gave nothing."""


def read_examples(path: Path) -> list[Example]:
    examples = []
    with open_text(path) as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            try:
                row = _Row.model_validate_json(line)
            except ValidationError as error:
                problem = error.errors()[0]
                where = "".join(f", {key}" for key in problem["loc"])
                raise ClirError(f"{path}, line {number}{where}: {problem['msg']}") from None
            candidates = [Candidate(engine, text) for engine, text in row.candidates.items() if text is not None]
            examples.append(Example(row.source, [text for text in row.references if text.strip()], candidates))
    return examples
