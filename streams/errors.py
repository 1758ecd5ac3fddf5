from plumbing.errors import DomainError, NotFound


class NoSuchStream(NotFound):
    def __init__(self) -> None:
        super().__init__("There is no such stream.")


class BadCursor(DomainError):
    def __init__(self) -> None:
        super().__init__("bad_cursor", "The cursor must be a whole number from 0 to the length of the log.")


class Gone(DomainError):
    def __init__(self) -> None:
        super().__init__("gone", "These frames are no longer kept. Read the message instead.")
