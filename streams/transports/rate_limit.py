import time

from streams import limits


class RateLimit:
    """A token bucket. The burst lets a tab rejoin all its streams at once."""

    def __init__(self) -> None:
        self._tokens = float(limits.SOCKET_MESSAGE_BURST)
        self._at = time.monotonic()

    def allows(self) -> bool:
        now = time.monotonic()
        earned = (now - self._at) * limits.SOCKET_MESSAGES_PER_SECOND
        self._tokens, self._at = min(self._tokens + earned, limits.SOCKET_MESSAGE_BURST), now
        allowed = self._tokens >= 1
        self._tokens -= allowed
        return allowed
