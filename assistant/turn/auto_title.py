"""Asks the model to name a conversation after its first reply. If that fails, its first words stay."""

import asyncio
from uuid import UUID

import structlog
from django.conf import settings
from django.db import transaction

from accounts import restriction
from assistant.catalog.available import AvailableModel
from assistant.metering.side_call import SideCall
from assistant.models import Usage
from assistant.turn.title_answer import ANSWER_CHARACTERS, title_in
from conversations import access, events, titles
from conversations.models import Message, text_of
from plumbing import database
from plumbing.errors import DomainError
from providers.prompt import PromptMessage, Request

logger = structlog.get_logger(__name__)

QUESTION_CHARACTERS = 1000
PATIENCE_SECONDS = 60
NAMING = SideCall(Usage.Purpose.TITLE, most_tokens=2048, most_characters=ANSWER_CHARACTERS)
AT_ONCE = 16

# The examples are for small models, which otherwise answer the message.
ASK = "Write a title of two to five words for this message, in its language. Do not answer it.\n\nMessage: {}"
EXAMPLES = (
    PromptMessage("user", ASK.format("my bike chain keeps slipping when I go uphill, what do I do")),
    PromptMessage("assistant", "Slipping bike chain"),
    PromptMessage("user", ASK.format("Who painted the ceiling of the Sistine Chapel?")),
    PromptMessage("assistant", "Sistine Chapel painter"),
)

_running: set[asyncio.Task[None]] = set()


def start(reply: Message, model: AvailableModel) -> None:
    """Beside the reply and not in it, so that its ending does not wait."""
    if settings.AUTO_TITLE and len(_running) < AT_ONCE:
        _running.add(task := asyncio.create_task(_name(reply, model)))
        task.add_done_callback(_running.discard)


async def _name(reply: Message, model: AvailableModel) -> None:
    try:
        if question := await database.reads.run(_worth_asking, reply):
            async with asyncio.timeout(PATIENCE_SECONDS):
                title = title_in(await _ask(reply.author_id, model, text_of(question.parts)))
            if title:
                await database.writes.run(_store, reply, title)
    except (DomainError, TimeoutError):
        logger.warning("no_title", stream=str(reply.pk))
    except Exception:
        logger.exception("no_title", stream=str(reply.pk))


def _worth_asking(reply: Message) -> Message | None:
    question = _untitled_question(reply)
    has_words = question and text_of(question.parts).strip()  # files alone keep their names as the title
    return question if has_words else None


def _untitled_question(reply: Message) -> Message | None:
    """The asker's own opening message, while the title is still its first words."""
    question = (
        Message.objects.filter(
            restriction.usable("author"),
            children=reply,
            parent=None,
            author=reply.author_id,
            author__is_active=True,
            conversation__title_author=reply.author_id,
            conversation__temporary=False,
        )
        .select_related("conversation")
        .first()
    )
    return question if question and question.conversation.title == titles.first_words(question) else None


async def _ask(user: UUID, model: AvailableModel, question: str) -> str:
    request = Request((*EXAMPLES, PromptMessage("user", ASK.format(question[:QUESTION_CHARACTERS]))))
    return await NAMING.ask(user, model, request, {user})


@transaction.atomic
def _store(reply: Message, title: str) -> None:
    access.lock_conversation(reply.conversation_id)
    if question := _untitled_question(reply):  # nobody has renamed, deleted or erased it meanwhile
        titles.set_title(question.conversation, title, question.author_id)
        events.conversation_changed(question.conversation_id)
