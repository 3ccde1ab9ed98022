"""The text of Word and PowerPoint XML, which name its parts alike.

The libraries' own `text` properties leave out text boxes, tracked insertions, nested tables and words with ruby.
"""

from collections.abc import Iterator
from typing import Any

# Readings above kanji, the old place of moved text, the second copy of a shape, tab stops, and slide numbers.
_SKIPPED = {"rt", "moveFrom", "Fallback", "pPr", "fld"}
_MARKS = {"p": "\n", "br": "\n", "cr": "\n", "txbxContent": "\n", "tab": "\t", "noBreakHyphen": "-"}


def xml_text(element: Any) -> str:
    return "\n".join(filter(None, (line.strip() for line in "".join(_pieces(element)).split("\n"))))


def _pieces(element: Any) -> Iterator[str]:
    for child in element.iterchildren("{*}*"):
        name = child.tag.rpartition("}")[2]
        if name == "t":
            yield child.text or ""
        elif name not in _SKIPPED:
            yield _MARKS.get(name, "")
            yield from _pieces(child)
    if element.tag.endswith("}txbxContent"):
        yield "\n"
