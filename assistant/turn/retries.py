"""When to ask a provider again."""

import random

from django.conf import settings

from providers.base import ProviderError

MOST_CALLS = 10  # for one reply, however much each of them adds
LONGEST_WAIT_SECONDS = 60


class Retries:
    def __init__(self) -> None:
        self._calls = 0
        self._in_vain = 0

    def wait_after(self, error: ProviderError, *, progressed: bool) -> float | None:
        """The seconds until the next call, or None if there should be none."""
        self._calls += 1
        self._in_vain = 0 if progressed else self._in_vain + 1
        if not error.is_transient or self._calls >= MOST_CALLS or self._in_vain > settings.RETRIES:
            return None
        if error.retry_after is not None:
            return error.retry_after if error.retry_after <= LONGEST_WAIT_SECONDS else None
        # Spread out, so that all the replies that one outage hit do not come back together.
        return 0 if progressed else 2 ** (self._in_vain - 1) * random.uniform(0.75, 1)
