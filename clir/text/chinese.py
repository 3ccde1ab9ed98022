"""Chinese words, in traditional or simplified characters."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Mapping

from clir.text.frequency import read_data


@functools.cache
def _simplifications() -> Mapping[int, str]:
    return dict(read_data("_chinese_mapping"))


def simplified(text: str) -> str:
    """Character by character, so of the same length."""
    return text.translate(_simplifications())


def segment(text: str) -> list[str]:
    """The words as written. jieba knows them only in simplified characters."""
    import rjieba

    ends = itertools.accumulate(map(len, rjieba.cut(simplified(text))), initial=0)
    return [word for start, end in itertools.pairwise(ends) for word in text[start:end].split()]
