from abc import ABC, abstractmethod
from typing import Any
from uuid import UUID

from conversations.models import Member
from conversations.serializers import MessageSerializer


class Document(ABC):
    """One format of a download: an opening, an entry for each message, and a closing."""

    extension: str
    media_type: str
    separator = closing = ""
    message_serializer = MessageSerializer

    def __init__(self, member: Member) -> None:
        self.member = member
        self.title = member.conversation.title_for(member.user_id)

    @abstractmethod
    def message_ids(self) -> list[UUID]:
        """Oldest first."""

    @abstractmethod
    def opening(self) -> str: ...

    @abstractmethod
    def entry(self, message: dict[str, Any]) -> str:
        """Takes a message as `message_serializer` gives it to this member."""
