"""Cross-language search."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clir.app import Clir

__all__ = ["Clir"]


def __getattr__(name: str) -> Any:
    """Imported when asked for, so that `clir --help` stays quick."""
    if name == "Clir":
        from clir.app import Clir

        return Clir
    raise AttributeError(name)
