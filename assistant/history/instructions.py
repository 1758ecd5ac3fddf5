"""The prompt sources that people write: the operator, an assistant's owner, and whoever asks."""

from accounts import restriction
from assistant.catalog.assistants import visible_assistants
from assistant.catalog.available import AvailableModel
from assistant.history import prompt_sources
from assistant.history.prompt_sources import PromptText
from assistant.models import Defaults, Preferences, SavedAssistant
from conversations.models import Message
from conversations.sources.kinds import INSTRUCTIONS, SHARED_INSTRUCTIONS, instruction_homes
from conversations.sources.references import Source
from conversations.sources.resolving import prompt_reader
from providers.base import ProviderError


def register() -> None:
    prompt_sources.register(_from_operator, order=10)
    prompt_sources.register(_from_assistant, order=20)
    prompt_sources.register(_from_asker, order=30)
    instruction_homes.extend([Preferences.objects.exclude(instructions=""), SavedAssistant.objects.all()])


def _from_operator(reply: Message, model: AvailableModel) -> PromptText:
    return PromptText(Defaults.load().system_prompt)


def _from_asker(reply: Message, model: AvailableModel) -> PromptText | None:
    personal = Preferences.objects.filter(
        restriction.usable("user"), user=reply.author_id, instructions__gt=""
    )
    if (words := personal.values_list("instructions", "user").first()) and prompt_reader(reply):
        return PromptText(*words, Source(INSTRUCTIONS, reply.author_id))
    return None


def _from_assistant(reply: Message, model: AvailableModel) -> PromptText | None:
    """A reply that went on without them would pass for the assistant's, so it fails."""
    if not model.assistant:
        return None
    usable = visible_assistants(reply.author_id).filter(restriction.usable("owner"), pk=model.assistant)
    if found := usable.first():
        source = Source(SHARED_INSTRUCTIONS if found.group_id else INSTRUCTIONS, found.pk)
        return PromptText(found.instructions, found.owner_id, source)
    raise ProviderError("unknown_model", "This assistant is no longer on offer. Pick another, or a model.")
