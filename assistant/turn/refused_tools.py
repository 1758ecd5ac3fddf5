"""Finds the tools whose schemas a provider refuses, by trying them with a prompt that cannot be at fault.

Providers word such a refusal in too many ways to go by the words, and some name no tool.
"""

from collections.abc import Sequence

from django.utils import timezone

from assistant.catalog.available import AvailableModel
from assistant.metering import failures
from assistant.metering.check_call import CheckCall
from assistant.reply_log import ReplyLog, notice_frame
from providers.base import ProviderError
from providers.failures import Rejected
from providers.prompt import PromptMessage, Request, Tool

QUESTION = PromptMessage("user", "Answer only: OK")
MOST_REMEMBERED = 1000
MOST_NAMED = 10

_refused: dict[int, list[str]] = {}  # by a hash of the day, the model and all the tools that were offered


class ToolScreen:
    def __init__(self, log: ReplyLog, model: AvailableModel, tools: tuple[Tool, ...]) -> None:
        self._log, self._model = log, model
        self._tools = tools
        self._foreign = [tool for tool in tools if tool.is_foreign]
        self._key = hash((timezone.now().date(), model.endpoint, model.provider.model, str(self._foreign)))
        self._left_out = _refused.get(self._key, [])
        self._has_searched = False

    async def accepted(self) -> tuple[Tool, ...]:
        """Tells the reader of those that are left out."""
        if refused := self._left_out:
            text = f"The model was not given these tools, since its provider refuses them: {_list(refused)}."
            await self._log.emit([notice_frame("refused-tools", text)])
        return tuple(tool for tool in self._tools if tool.name not in refused)

    async def explains(self, error: ProviderError) -> bool:
        """Whether the error was the refusal of some tools, which are then no longer `accepted`."""
        if self._has_searched or not (self._foreign and isinstance(error, Rejected)):
            return False
        self._has_searched = True
        own = [tool for tool in self._tools if not tool.is_foreign]
        known = [tool for tool in self._foreign if tool.name not in self._left_out]
        if not known or await self._takes([*own, *known]) or not await self._takes(own):
            return False
        kept = await self._with_those_taken(own, known)
        if not (refused := [tool.name for tool in self._foreign if tool not in kept]):
            return False  # a gateway's upstreams can differ from call to call
        if len(_refused) >= MOST_REMEMBERED:
            _refused.clear()
        _refused[self._key] = self._left_out = refused
        cause = f"The provider refuses these tools, so replies go without them: {_list(refused)}."
        await failures.record(self._model, self._log.reply.pk, "tool_refused", cause)
        return True

    async def _with_those_taken(self, kept: list[Tool], suspects: list[Tool]) -> list[Tool]:
        """The two are refused together. Adding to `kept` also copes with a limit on the number of tools."""
        if len(suspects) == 1:
            return kept
        middle = len(suspects) // 2
        for half in (suspects[:middle], suspects[middle:]):
            is_taken = await self._takes([*kept, *half])
            kept = [*kept, *half] if is_taken else await self._with_those_taken(kept, half)
        return kept

    async def _takes(self, tools: Sequence[Tool]) -> bool:
        request = Request((QUESTION,), tools=tuple(tools))
        try:
            await CheckCall(self._log.reply.author_id, self._model, request, set()).input_tokens()
        except Rejected:
            return False
        return True


def _list(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more
