"""Failures that a user can act on. Their message is one line that names the cause."""


class ClirError(Exception):
    """Bad input or settings."""


class NotFoundError(ClirError):
    """A named thing does not exist, or is not the caller's to see."""


class UnavailableError(ClirError):
    """A service or model that the work needs cannot be reached; the same call may succeed later."""


def follows_interrupt(error: BaseException | None) -> bool:
    """Whether Ctrl-C is behind it. A library that is stopped in mid-call may fail as it cleans up."""
    return error is not None and (isinstance(error, KeyboardInterrupt) or follows_interrupt(error.__context__))
