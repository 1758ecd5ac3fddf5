from plumbing.errors import Conflict


class PrivacyError(Conflict):
    """Why an export, an erasure or a move was refused or could not be finished, for whoever asked."""

    def __init__(self, message: str) -> None:
        super().__init__("preserved", message)
