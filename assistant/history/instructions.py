"""What a model is told before the conversation."""

from collections.abc import Iterator
from uuid import UUID

from assistant.catalog.assistants import visible_assistants
from assistant.catalog.available import AvailableModel
from assistant.metering import usage
from assistant.models import Defaults, Preferences
from conversations.models import Member, Message
from providers.base import ProviderError
from providers.prompt import size_of


def system_prompt(reply: Message, offer: AvailableModel) -> tuple[str, set[UUID]]:
    """The text, and the users whose words it holds."""
    pieces = [(text.strip(), author) for text, author in _pieces(reply, offer) if text.strip()]
    _check_room(sum(size_of(text) for text, author in pieces if author), offer)
    return "\n\n".join(text for text, _ in pieces), {author for _, author in pieces if author}


def _check_room(size: int, offer: AvailableModel) -> None:
    """Otherwise the message would get the blame for not fitting."""
    if offer.context_tokens and usage.estimate(size) > offer.context_tokens // 2:
        raise ProviderError(
            "instructions_too_long",
            "The instructions take over half of this model's context. Shorten them, or pick another model.",
        )


def _pieces(reply: Message, offer: AvailableModel) -> Iterator[tuple[str, UUID | None]]:
    yield Defaults.load().system_prompt, None
    if offer.assistant:
        yield _assistants_words(offer.assistant, reply.author_id)
    personal = Preferences.objects.filter(user=reply.author_id, user__restricted=False, instructions__gt="")
    if (words := personal.values_list("instructions", "user").first()) and _is_private(reply):
        yield words


def _assistants_words(assistant: UUID, asker: UUID) -> tuple[str, UUID]:
    """A reply that went on without them would pass for the assistant's, so it fails."""
    usable = visible_assistants(asker).filter(pk=assistant, owner__restricted=False)
    if words := usable.values_list("instructions", "owner").first():
        return words
    raise ProviderError("unknown_model", "This assistant is no longer on offer. Pick another, or a model.")


def _is_private(reply: Message) -> bool:
    members = Member.objects.filter(conversation=reply.conversation_id)
    return list(members.values_list("user", "conversation__ever_shared")[:2]) == [(reply.author_id, False)]
