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

# For each set of tools that a model has taken today, wholly or in part: those that it refused.
_refused: dict[int, list[str]] = {}


class ToolScreen:
    def __init__(self, log: ReplyLog, model: AvailableModel, tools: tuple[Tool, ...]) -> None:
        self._log, self._model = log, model
        self._tools = tools
        self._foreign = [tool for tool in tools if tool.is_foreign]
        server = (model.provider.name, model.provider.options.base_url, model.provider.model)
        self._key = hash((timezone.now().date(), server, len(tools), str(self._foreign)))
        self._left_out = _refused.get(self._key, [])
        self._has_searched = False

    async def accepted(self) -> tuple[Tool, ...]:
        """Tells the reader of those that are left out."""
        if refused := self._left_out:
            text = f"The model was not given these tools, since its provider refuses them: {_list(refused)}."
            await self._log.emit([notice_frame("refused-tools", text)])
        return tuple(tool for tool in self._tools if tool.name not in refused)

    def remember(self) -> None:
        """The provider took the `accepted` tools, so a later rejection has another cause."""
        if len(_refused) >= MOST_REMEMBERED:
            _refused.clear()
        _refused[self._key] = self._left_out

    async def explains(self, error: ProviderError) -> bool:
        """Whether the error was the refusal of some tools, which are then no longer `accepted`."""
        if self._has_searched or not (self._foreign and isinstance(error, Rejected)):
            return False
        self._has_searched = True
        if self._key in _refused:  # another reply may have found them meanwhile
            tried, self._left_out = self._left_out, _refused[self._key]
            return self._left_out != tried
        if await self._takes(self._tools):
            self.remember()
            return False
        if not await self._takes(own := [tool for tool in self._tools if not tool.is_foreign]):
            return False
        kept = await self._as_many_as_fit(own, await self._sound(self._foreign))
        self._left_out = refused = [tool.name for tool in self._foreign if tool not in kept]
        if not refused:
            return False  # a gateway's upstreams can differ from call to call
        self.remember()
        cause = f"The provider refuses these tools, so replies go without them: {_list(refused)}."
        await failures.record(self._model, self._log.reply.pk, "tool_refused", cause)
        return True

    async def _sound(self, suspects: list[Tool]) -> list[Tool]:
        """Of tools that are refused together. Each schema is paid for once, since a refusal is free."""
        sound: list[Tool] = []
        if middle := len(suspects) // 2:
            for half in (suspects[:middle], suspects[middle:]):
                sound += half if await self._takes(half) else await self._sound(half)
        return sound

    async def _as_many_as_fit(self, own: list[Tool], sound: list[Tool]) -> list[Tool]:
        """A provider may also limit the number of tools."""
        taken, trying, refused = 0, len(sound), len(sound) + 1
        while trying > taken:
            if await self._takes([*own, *sound[:trying]]):
                taken = trying
            else:
                refused = trying
            trying = (taken + refused) // 2
        return sound[:taken]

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
