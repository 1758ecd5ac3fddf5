"""One call to a model. It is recorded before it is made, stays within the budget, and is settled once."""

import asyncio
import contextlib
import uuid
from collections.abc import Awaitable, Callable, Set
from functools import partial
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction

from assistant.catalog.available import AvailableModel
from assistant.metering import budgets, failures, prompt_tokens, usage
from assistant.metering.stall import StallLimit
from assistant.metering.tally import TokenTally
from assistant.models import Budget, Usage
from plumbing import database
from providers.base import CallRefused, ProviderError, require_carried
from providers.events import Event, Finish, TokenCount
from providers.prompt import Request

NEARLY_ALL = 0.9  # a server may count an answer's tokens a little differently from its limit

Handler = Callable[[Event], Awaitable[None]]
Writer = Callable[[Callable[[], Any]], Awaitable[Any]]


class Dropped(ProviderError):
    is_transient = True

    def __init__(self) -> None:
        super().__init__("truncated", "The connection to the model broke before it had finished.")


class MeteredCall:
    def __init__(
        self, user: UUID, model: AvailableModel, request: Request, authors: Set[UUID], **fields: Any
    ) -> None:
        """`authors` are those whose words the request holds, and `fields` has further fields of its row."""
        self._id = uuid.uuid4()
        self._user, self._model, self._request = user, model, request
        self._open = partial(usage.open_call, self._id, user, model, request, authors, **fields)
        self._reply: UUID | None = fields.get("reply_id")
        self._tally = TokenTally(self._id)
        self._allowance: budgets.Allowance | None = None

    @property
    def count(self) -> TokenCount | None:
        """The provider's latest."""
        return self._tally.count

    async def run(self, handle: Handler, write: Writer = database.writes.run) -> Finish:
        """Hands over each event. `write` commits the call's row, which a reply does behind its fence."""
        require_carried(self._request, self._model.provider.carried_controls)
        await write(self._open)
        if self._model.costs_money:
            self._allowance = await self._reserve()
        try:
            finish = await self._relay_within_allowance(handle)
        except Exception as error:
            await self._tally.close(error)
            if isinstance(error, ProviderError):
                await self._report(error)
            raise
        except asyncio.CancelledError:
            if not self._reply:  # a reply's ending settles its calls
                await self._tally.close()
            raise
        await self._tally.close()
        if finish is None:
            await self._report(dropped := Dropped())
            raise dropped
        if self.count:
            prompt_tokens.remember(self._model, self._request, self.count.input)
        if finish.reason == "length" and self._has_used_up_budget:
            raise budgets.RanOut
        return finish

    async def _report(self, error: ProviderError) -> None:
        await failures.report(self._model, error, self._reply)

    async def _reserve(self) -> budgets.Allowance | None:
        try:
            return await database.writes.run_with_retry(self._reserve_unless_settled)
        except (budgets.OverBudget, budgets.HeldByOtherCalls):
            await database.writes.run_with_retry(usage.forget_call, self._id)
            raise

    @transaction.atomic
    def _reserve_unless_settled(self) -> budgets.Allowance | None:
        """A Stop may have settled the call by now, and then nothing would free the reservation."""
        if Budget.limit_of(self._user) is None:
            return None
        budgets.lock(self._user)
        if not Usage.objects.select_for_update(no_key=True).filter(pk=self._id, cost=None).exists():
            return None
        return budgets.reserve(self._reply or self._id, self._user, self._model, self._request)

    @property
    def _has_used_up_budget(self) -> bool:
        """A full context, or a server's own limit, also ends an answer as too long."""
        allowance = self._allowance
        if not (allowance and allowance.is_all_that_is_left):
            return False
        return self._tally.output_tokens >= NEARLY_ALL * allowance.tokens

    async def _relay_within_allowance(self, handle: Handler) -> Finish | None:
        if self._allowance:
            try:
                return await self._relay(
                    self._model.with_options(max_output_tokens=self._allowance.tokens), handle
                )
            except CallRefused as refusal:
                # Servers refuse a limit that is above the model's own, which we may not know.
                if refusal.code not in ("provider_error", "context_too_long"):
                    raise
        return await self._relay(self._model, handle)

    async def _relay(self, model: AvailableModel, handle: Handler) -> Finish | None:
        finish, stream = None, model.provider.stream(self._request)
        most_bytes = usage.BYTES_PER_TOKEN * self._allowance.tokens if self._allowance else 0
        on_silence = partial(failures.report_silence, self._model, self._reply)
        async with StallLimit(settings.STALL_SECONDS, on_silence) as stall, contextlib.aclosing(stream):
            async for event in stream:
                if isinstance(event, TokenCount):  # not progress: some repeat it as a keep-alive
                    await self._tally.add(event)
                    continue
                stall.heard(event)
                await self._tally.add(event)
                await handle(event)
                if isinstance(event, Finish):
                    finish = event
                elif most_bytes and self._tally.output_bytes > most_bytes:  # the server ignores the limit
                    await handle(finish := Finish("length"))
                    break
                stall.listen()
        return finish
