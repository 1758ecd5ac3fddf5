class StreamError(Exception):
    """A failure with a stable code and a message that is safe to show to the user."""

    retry_after: float | None = None  # seconds, where it is known when trying again could help

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def as_json(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message}


class NotFound(StreamError):
    def __init__(self) -> None:
        super().__init__("not_found", "There is no such stream.")


class BadCursor(StreamError):
    def __init__(self) -> None:
        super().__init__("bad_cursor", "The cursor must be a whole number from 0 to the length of the log.")


class Gone(StreamError):
    def __init__(self) -> None:
        super().__init__("gone", "These frames are no longer kept. Read the message instead.")


class TooMany(StreamError):
    """The caller is over a limit of their own."""

    def __init__(self, message: str) -> None:
        super().__init__("too_many", message)


class Unavailable(StreamError):
    """The server cannot do it now, whoever asks."""


class DatabaseDown(Unavailable):
    def __init__(self) -> None:
        super().__init__("unavailable", "The database is not answering. Try again in a moment.")


class DiskFull(Unavailable):
    def __init__(self) -> None:
        super().__init__("disk_full", "The server's disk is full. An administrator has to free some space.")


class InternalError(StreamError):
    def __init__(self) -> None:
        super().__init__("internal", "Something went wrong on the server. Its log says what.")
