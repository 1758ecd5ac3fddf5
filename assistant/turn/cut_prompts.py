"""Notices a server that drops part of a long prompt and says nothing, as Ollama's compatible routes do.

A count of input tokens is suspect if it is lower than the prompt's words, has grown less than the
conversation, or is just a usual context size. That proves nothing, since some servers do not count what they
have cached, and some gateways make their counts up. The proof is that the count does not grow when words are
added to the oldest message, although it does for a conversation that is too short to be cut.

The count comes after the answer, so the first reply that is cut fails. While that failure is on
record and the model's context tokens are unchanged, its prompts are checked beforehand, and one that is
cut is refused as too long.
"""

import contextlib
import random
from collections.abc import Iterator, Set
from dataclasses import replace
from uuid import UUID

from assistant.catalog.available import AvailableModel
from assistant.history.refusals import TOO_LONG
from assistant.metering import failures
from assistant.metering.check_call import CheckCall
from assistant.metering.prompt_tokens import fewest_after_earlier, fewest_tokens
from assistant.models import ProviderFailure
from conversations.models import Message
from plumbing import database
from plumbing.errors import DomainError
from providers.base import ProviderError
from providers.events import TokenCount
from providers.failures import MESSAGES
from providers.prompt import PromptMessage, Request

CUT = "prompt_cut"
CUT_MESSAGE = (
    "The model's server read only part of the prompt. "
    "Try again, and earlier messages will be summarised to fit."
)
SHORTEST_BYTES = 1000  # every model has room for this
LEAST_COUNT = 12  # a template and a question take this much, so a lower count says nothing of what was read
ADDED_WORDS = 16
MARGIN = 0.5  # so that such a model is seldom checked again
USUAL_CONTEXTS = [2**power for power in range(11, 21)]
SPARE_TOKENS = 4  # that a server may keep free of a context
SHORT = Request(
    (PromptMessage("user", "Hello."), PromptMessage("assistant", "Hi."), PromptMessage("user", "Say: OK"))
)

# For each model that counted too few tokens and yet had read them all: the share that it counted.
# It is 0 if the model's counts say nothing of what was read.
_counted_share: dict[str, float] = {}
# Each model with the signs that proved false for it, so that none costs a second check.
_false_signs: set[tuple[str, str]] = set()


class CutCheck:
    def __init__(self, reply: Message, model: AvailableModel, request: Request, authors: Set[UUID]) -> None:
        self._reply, self._model, self._request, self._authors = reply, model, request, authors
        context = model.context_tokens or "not entered"
        self._cause = f"The server read only part of a prompt. The model's context tokens were {context}."
        # The embedded model fits a prompt in by itself, and says what it left out.
        self._applies = model.provider.prompt_tokens is None and request.size >= SHORTEST_BYTES

    async def before_call(self) -> None:
        if not (self._applies and await database.reads.run_with_retry(self._has_cut_lately)):
            return
        self._applies = False
        padded = await self._count(_padded(self._request))  # first, so that the real prompt stays cached
        if _has_not_grown(await self._count(self._request), padded):
            await failures.record(self._model, self._reply.pk, CUT, self._cause)
            raise ProviderError(TOO_LONG, MESSAGES[TOO_LONG])

    async def after_call(self, count: TokenCount | None) -> None:
        if not (self._applies and count and count.input >= LEAST_COUNT):
            return
        share = (count.input + count.cache_read) / max(fewest_tokens(self._request), 1)
        usual_share = _counted_share.get(self._model.reference, 1)
        signs = {(self._model.reference, sign) for sign in self._signs_of_slight_cut(count.input)}
        if not usual_share or (share >= usual_share and signs <= _false_signs):
            return
        padded = None
        with contextlib.suppress(DomainError):  # without proof, the answer stands
            if not await self._counts_what_it_reads():
                _counted_share[self._model.reference] = 0
                return
            padded = await self._count(_padded(self._request))
        if _has_not_grown(count.input, padded):
            await failures.record(self._model, self._reply.pk, CUT, self._cause)
            raise ProviderError(CUT, CUT_MESSAGE)
        if padded:
            _false_signs.update(signs)
            if share < usual_share:
                _counted_share[self._model.reference] = MARGIN * share

    def _signs_of_slight_cut(self, count: int) -> Iterator[str]:
        if count < fewest_after_earlier(self._model, self._request):
            yield "grew too little"
        yield from (f"filled {size}" for size in USUAL_CONTEXTS if 0 <= size - count <= SPARE_TOKENS)

    async def _counts_what_it_reads(self) -> bool:
        """An added word is one token, or two with its space. A cache may hide a few of the others."""
        before, after = [
            await CheckCall(self._reply.author_id, self._model, request, set()).input_tokens() or 0
            for request in (SHORT, _padded(SHORT))
        ]
        return ADDED_WORDS * 3 / 4 <= after - before <= ADDED_WORDS * 3

    def _has_cut_lately(self) -> bool:
        model = self._model
        return ProviderFailure.objects.filter(
            endpoint=model.endpoint, model=model.provider.label, code=CUT, cause=self._cause
        ).exists()

    async def _count(self, request: Request) -> int | None:
        return await CheckCall(self._reply.author_id, self._model, request, self._authors).input_tokens()


def _padded(request: Request) -> Request:
    """The words are random, so that no cache holds them. A server does not drop the system prompt."""
    messages = list(request.messages)
    oldest = next((index for index, each in enumerate(messages) if each.role != "system"), 0)
    words = " ".join(random.choices("0123456789", k=ADDED_WORDS))
    messages[oldest] = replace(messages[oldest], text=f"{words} {messages[oldest].text}")
    return replace(request, messages=tuple(messages))


def _has_not_grown(count: int | None, padded: int | None) -> bool:
    return bool(count and padded and padded < count + ADDED_WORDS / 2)
