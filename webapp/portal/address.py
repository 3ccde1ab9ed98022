"""A search's address, and the addresses one click away from it."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from urllib.parse import urlencode

from flask import request

_KEPT = ("q", "lang", "collection", "filter", "sort", "translate", "off", "add", "limit")
"""Not the page: any change starts again from the first."""


@functools.lru_cache(maxsize=1024)
def _encoded(name: str, value: object) -> str:
    """Every page of results has the same thirty, in its menus and facets."""
    return urlencode([(name, value)], safe=":")


class Address:
    def __init__(self, parameters: Iterable[tuple[str, str]]) -> None:
        self._root = request.script_root + "/?"
        self._encoded = {pair: urlencode([pair], safe=":") for pair in parameters if pair[0] in _KEPT and pair[1]}

    @property
    def parameters(self) -> list[tuple[str, str]]:
        return list(self._encoded)

    def __str__(self) -> str:
        return self._root + "&".join(self._encoded.values())

    def only(self, *names: str) -> str:
        """These parameters, for the address of another page."""
        return "&".join(encoded for (name, _), encoded in self._encoded.items() if name in names)

    def setting(self, **values: object) -> str:
        """With these parameters replaced; None drops one."""
        kept = [encoded for (name, _), encoded in self._encoded.items() if name not in values]
        given = [_encoded(name, value) for name, value in values.items() if value is not None]
        return self._root + "&".join(kept + given)

    def toggling(self, name: str, value: str) -> str:
        others = [encoded for pair, encoded in self._encoded.items() if pair != (name, value)]
        new = [] if (name, value) in self._encoded else [_encoded(name, value)]
        return self._root + "&".join(others + new)
