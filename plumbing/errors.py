"""Every refusal and failure that a user may be told of. Each way in turns these into its own format."""


class DomainError(Exception):
    """Has a stable code, and a message that is safe to show to the user."""

    retry_after: float | None = None  # seconds, where it is known when trying again could help
    field: str | None = None  # the part of the request that is at fault

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message

    def as_json(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message}


class Invalid(DomainError):
    def __init__(self, message: str, *, field: str | None = None) -> None:
        super().__init__("bad_request", message)
        self.field = field


class SignedOut(DomainError):
    def __init__(self, message: str) -> None:
        super().__init__("not_authenticated", message)


class Forbidden(DomainError):
    """The caller may see it, but not do this."""

    def __init__(self, message: str) -> None:
        super().__init__("forbidden", message)


class NotFound(DomainError):
    """It does not exist, or the caller may not know that it does."""

    def __init__(self, message: str) -> None:
        super().__init__("not_found", message)


class Conflict(DomainError):
    """The present state forbids it."""


class TooMany(DomainError):
    """The caller is over a limit of their own."""

    def __init__(self, message: str) -> None:
        super().__init__("too_many", message)


class Unavailable(DomainError):
    """The server cannot do it now, whoever asks."""


class DatabaseDown(Unavailable):
    def __init__(self) -> None:
        super().__init__("unavailable", "The database is not answering. Try again in a moment.")


class DiskFull(Unavailable):
    def __init__(self) -> None:
        super().__init__("disk_full", "The server's disk is full. An administrator has to free some space.")


class InternalError(DomainError):
    def __init__(self) -> None:
        super().__init__("internal", "Something went wrong on the server. Its log says what.")
