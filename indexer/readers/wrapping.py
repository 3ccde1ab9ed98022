"""Undoing line breaks that belong to the layout and not to the text."""

import re
from collections.abc import Sequence

_UNSPACED = "[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]"
_BREAK_IN_UNSPACED = re.compile(f"(?<={_UNSPACED})\n(?={_UNSPACED})")
_LAST_HYPHEN = re.compile("(?<=\\w)[-\xad\u2010]$")
_BROKEN = "\ufdd0"
_PAGE_END = "\ufdd1"
"""Non-characters, which are for a program's own use."""
# The rest of the word may come after a page number, at the foot of one page or the head of the next.
_BROKEN_WORD = re.compile(rf"\b(\w+){_BROKEN}([-–\d\s]{{0,20}}{_PAGE_END}(?:[-–\d ]{{1,20}}\n)?)?\s*(\w+)")


def unwrap(text: str) -> str:
    """One line. A break becomes a space, except inside Japanese or Chinese, where it may split a word."""
    lines = "\n".join(filter(None, (line.strip() for line in text.split("\n"))))
    return re.sub(r"[ \t\n\f\xa0]+", " ", _BREAK_IN_UNSPACED.sub("", lines))


def mark_hyphen(line: str) -> str:
    """For `rejoin`."""
    return _LAST_HYPHEN.sub(_BROKEN, line)


def rejoin(pages: Sequence[str]) -> list[str]:
    """Words broken at the end of a line, a column or a page, each where it began.

    The hyphen stays if it may be the word's own, as in "well-known". Such a word is found with it or without.
    """
    text = _PAGE_END.join(page.replace(_PAGE_END, "") for page in pages)
    if _BROKEN not in text:
        return list(pages)
    unbroken = _BROKEN_WORD.sub(" ", text).lower()
    words, compounds = set(re.findall(r"\w+", unbroken)), set(re.findall(r"\b(?=(\w+-\w+))", unbroken))

    def whole(match: re.Match[str]) -> str:
        head, between, tail = match.groups("")
        joined = head + tail
        could_be_one = joined.isalpha() and len(head) > 1 and (tail.islower() or joined.isupper())
        seen_apart = f"{head}-{tail}".lower() in compounds or {head.lower(), tail.lower()} <= words
        is_one = joined.lower() in words or (could_be_one and not seen_apart)
        return (joined if is_one else f"{head}-{tail}") + between

    return _BROKEN_WORD.sub(whole, text).replace(_BROKEN, "-").split(_PAGE_END)
