"""The portal and its server."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field


class PortalSettings(BaseModel):
    web_threads: int = Field(8, ge=2)
    """Requests that `clir serve` works on at once. At most half of them translate on demand."""
    access_log: bool = False
    """Log every request's id, route, status and time. Neither the query nor the visitor's address is logged."""
    example_queries: Annotated[
        tuple[str, ...], BeforeValidator(lambda value: value.split(",") if isinstance(value, str) else value)
    ] = ()
    """Queries that the front page offers to try; separated by commas in a variable."""
