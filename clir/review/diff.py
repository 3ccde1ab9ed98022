"""How one translation differs from another: by word, or by character where words have no spaces."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from rapidfuzz.distance import Indel

from clir.text.languages import UNSPACED

_PIECE = re.compile(r"\w+|\W")


class Change(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str


def diff(old: str, new: str, lang: str) -> list[Change]:
    before, after = (list(text) if lang in UNSPACED else _PIECE.findall(text) for text in (old, new))
    changes: list[Change] = []
    removed = added = ""
    for step in Indel.opcodes(before, after):
        was, now = "".join(before[step.src_start : step.src_end]), "".join(after[step.dest_start : step.dest_end])
        if step.tag == "equal" and not (now.isspace() and (removed or added)):  # a space alone doesn't end a change
            changes += [Change("removed", removed), Change("added", added), Change("same", now)]
            removed = added = ""
        else:
            removed, added = removed + was, added + now
    return [change for change in [*changes, Change("removed", removed), Change("added", added)] if change.text]
