"""Who may do what, and how often."""

from pydantic import BaseModel


class AccessSettings(BaseModel):
    pass
