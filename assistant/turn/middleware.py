"""Slow preparation. It runs in the worker, after the user's turn is stored, and shows in the reply."""

from collections.abc import Awaitable, Callable

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils.module_loading import import_string

from assistant.catalog.available import AvailableModel
from assistant.reply_log import ReplyLog, notice_frame
from assistant.tools.base import Tool
from conversations.models import Message, text_of
from plumbing import database
from streams.fold.tools import awaits_result


class Preparation:
    """All that a middleware gets. It can add to what the model is given, and has no hold on the history."""

    def __init__(self, log: ReplyLog, model: AvailableModel) -> None:
        self._log = log
        self.reply_id = log.reply.pk
        self.user_id = log.reply.author_id
        self.conversation_id = log.reply.conversation_id
        self.model = model
        self.progress = log.progress
        self.open_calls: list[str] = [call["toolName"] for call in log.calls if awaits_result(call)]
        self.notes: list[str] = []  # they go after the system prompt
        self.tools: list[Tool] = []

    async def notice(self, name: str, text: str) -> None:
        """A note in the reply, which no model sees. A later one of the same name replaces it."""
        await self._log.emit([notice_frame(name, text)])

    async def question(self) -> str:
        """The text of the message that is being answered. Empty for a reply that a tool started."""
        asked = await database.reads.run_with_retry(Message.objects.filter(children=self.reply_id).first)
        return text_of(asked.parts) if asked else ""


Middleware = Callable[[Preparation], Awaitable[None]]

_registered: list[Middleware] = []


def register(middleware: Middleware) -> None:
    """It runs after the operator's, so that of two tools with one name the operator's counts."""
    _registered.append(middleware)


async def prepare(log: ReplyLog, model: AvailableModel) -> Preparation:
    """Nothing of it is stored, so it runs again after a takeover or an approval."""
    preparation = Preparation(log, model)
    for middleware in configured():
        await middleware(preparation)
    return preparation


def configured() -> list[Middleware]:
    try:
        operators = [import_string(path) for path in settings.ASSISTANT_MIDDLEWARE]
    except ImportError as error:
        raise ImproperlyConfigured(f"STEADYCHAT_MIDDLEWARE names what cannot be imported: {error}") from None
    return [load_model, *operators, *_registered]


async def load_model(preparation: Preparation) -> None:
    async with preparation.progress("model") as show_progress:
        await preparation.model.provider.prepare(show_progress)
