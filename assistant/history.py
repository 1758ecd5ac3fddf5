"""What a model is told of a conversation."""

from dataclasses import dataclass
from itertools import groupby
from uuid import UUID

from accounts.models import User
from assistant.providers.base import PromptMessage
from conversations import tree
from conversations.models import Message, text_of


@dataclass(frozen=True)
class History:
    messages: tuple[PromptMessage, ...]
    authors: frozenset[UUID]


def history_of(reply: Message) -> History:
    """The branch that leads to the reply, without the words of anyone whose data is restricted."""
    branch = tree.ancestors(reply)
    authors = User.objects.filter(pk__in={message.author_id for message in branch})
    restricted = set(authors.filter(restricted=True).values_list("pk", flat=True))
    said = [each for each in branch if each.author_id not in restricted and text_of(each.parts).strip()]
    turns = [
        # Some chat templates insist that the roles alternate, which a message left out would upset.
        PromptMessage(
            "user" if role == Message.Role.USER else "assistant",
            "\n\n".join(text_of(each.parts) for each in run),
        )
        for role, run in groupby(said, key=lambda message: message.role)
    ]
    return History(tuple(turns), frozenset(message.author_id for message in said))
