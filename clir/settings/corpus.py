"""What `clir train` does with a corpus."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from clir.settings.core import LISTED

Paraphrased = Annotated[tuple[Literal["de", "en", "fr", "ja"], ...], LISTED]


class CorpusSettings(BaseModel):
    normalise_paraphrases: Paraphrased = ()
    """Any of `de`, `en`, `fr` and `ja`: `clir train` rewrites that side of a corpus with its usual paraphrases."""
    statistical_chunks: bool = False
    """Whether `clir train` offers the statistical engine the equivalent phrases of `pattern` as chunks."""
    statistical_phrase_length: int = Field(6, ge=1, le=10)
    """The most tokens in a phrase that `clir train` gives the statistical engine. 1 makes it word-based."""
