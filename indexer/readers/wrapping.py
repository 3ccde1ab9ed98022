"""Undoing line breaks that belong to the layout and not to the text."""

import re

_UNSPACED = "[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]"
_BREAK_IN_UNSPACED = re.compile(f"(?<={_UNSPACED})\n(?={_UNSPACED})")


def unwrap(text: str) -> str:
    """One line. A break becomes a space, except inside Japanese or Chinese, where it may split a word."""
    lines = "\n".join(filter(None, (line.strip() for line in text.split("\n"))))
    return re.sub(r"[ \t\n\f\xa0]+", " ", _BREAK_IN_UNSPACED.sub("", lines))
