"""Who may do what, and how often."""

from pydantic import BaseModel, Field

from clir.settings.core import Names


class AccessSettings(BaseModel):
    public: bool = False
    """Let anyone search without logging in, on any address. Private collections stay private."""
    allowed_hosts: Names = ()
    """Host names that the portal answers to, besides localhost. If empty, any name is taken except on loopback."""
    proxies: int = Field(0, ge=0, le=10)
    """How many reverse proxies stand in front. Only then are their X-Forwarded-For, -Proto and -Host believed."""
    rate_limit: int | None = Field(None, ge=0)
    """Requests a minute for each visitor and web process; 0 for no limit. Unset, it is 600, and none on loopback."""
    max_request_mb: int = Field(10, ge=1)
    """The largest request body, in megabytes."""
    max_upload_mb: int = Field(1000, ge=1)
    """The largest upload by a reviewer or an admin, in megabytes."""
    session_days: int = Field(14, ge=1)
    """How long a log-in lasts."""
    missed_days: int = Field(30, ge=0)
    """How long a query that found nothing is kept for reviewers after it was last typed; 0 keeps none."""
