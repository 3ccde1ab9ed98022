"""The portal and its server."""

from pydantic import BaseModel


class PortalSettings(BaseModel):
    pass
