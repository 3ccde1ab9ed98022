"""What a search's address can say. The portal and the API read it the same way."""

from __future__ import annotations

from collections import defaultdict
from typing import Annotated, Any, Literal, TypeVar, get_origin

from flask import request
from pydantic import AfterValidator, BaseModel, Field, StringConstraints, ValidationError

from clir.errors import ClirError
from clir.search.syntax import LONGEST_QUERY
from clir.text.languages import language_code

Model = TypeVar("Model", bound=BaseModel)

_NO_CONTROLS = r"[^\x00-\x1f]"
Name = Annotated[str, StringConstraints(min_length=1, max_length=1000, pattern=f"^{_NO_CONTROLS}+$")]
Language = Annotated[str, Field(max_length=40, examples=["en", "ja"]), AfterValidator(language_code)]
RowNumber = Annotated[int, Field(ge=0, lt=2**63)]
Paired = Annotated[str, StringConstraints(max_length=400, pattern=rf"^[^:\x00-\x1f]+:{_NO_CONTROLS}+$")]
"""A name and a value, with a colon between them."""


class SearchParameters(BaseModel, use_attribute_docstrings=True):
    q: str = Field(max_length=LONGEST_QUERY, examples=["refund"])
    """The query. It may have "phrases", +word, -word, lang: and collection:."""
    lang: Language | None = None
    """The query's language; detected if not given."""
    reading: Language | None = None
    """The language of translated titles and summaries."""
    collection: list[Name] = Field([], max_length=50)
    """Search only these collections."""
    filter: list[Paired] = Field([], max_length=50)
    """facet:value, such as lang:ja or year:2025. A document must have one of the values given for each facet."""
    limit: int = Field(10, ge=1, le=100)
    page: int = Field(1, ge=1)
    sort: Literal["relevance", "date"] = "relevance"
    translate: bool = True
    """False matches only the words as typed."""
    off: list[Paired] = Field([], max_length=200)
    """word:term, an alternative not to use."""
    add: list[Paired] = Field([], max_length=50)
    """word:term, an alternative of your own."""
    facets: bool = False
    """Count the matches by language, collection, year and the configured metadata."""
    explain: bool = False
    """Say of each hit which alternatives matched, and their scores."""

    def options(self) -> dict[str, Any]:
        """For `Clir.search`."""
        filters = defaultdict(list)
        for facet, value in map(split, self.filter):
            filters[facet].append(value)
        return {
            name: getattr(self, name) for name in ("lang", "reading", "limit", "page", "translate", "facets", "explain")
        } | {
            "collections": self.collection + filters.pop("collection", []),
            "filters": dict(filters),
            "newest_first": self.sort == "date",
            "off": list(map(split, self.off)),
            "added": list(map(split, self.add)),
        }


def split(paired: str) -> tuple[str, str]:
    name, _, value = paired.partition(":")
    return name, value


def from_address(model: type[Model]) -> Model:
    """An empty parameter is one that was not given."""
    fields = model.model_fields
    given = {
        name: values if get_origin(fields[name].annotation) is list else values[-1]
        for name, written in request.args.lists()
        if name in fields and (values := list(filter(None, written)))
    }
    try:
        return model.model_validate(given)
    except ValidationError as error:
        raise refusal(error) from None


def refusal(error: ValidationError) -> ClirError:
    problem = error.errors()[0]
    return ClirError(f"{'.'.join(map(str, problem['loc'])) or 'the body'}: {problem['msg']}")
