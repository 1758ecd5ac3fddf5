from rest_framework.serializers import (
    BooleanField,
    ChoiceField,
    IntegerField,
    ListField,
    URLField,
    UUIDField,
)

from chatproject.schema.shapes.base import Shape
from conversations import serializers
from conversations.links.api import LinkSerializer
from conversations.search.api import HitSerializer


class Hit(HitSerializer):
    """A message that a search found."""

    matches = ListField(
        child=ListField(child=IntegerField(), min_length=2, max_length=2),
        help_text="The start and end of each match in the snippet, in code points.",
    )


class Running(Shape):
    """The reply whose turn it is, on any branch. Other unfinished ones wait for it."""

    id = UUIDField()
    author = serializers.PersonSerializer()


class Conversation(serializers.ConversationSerializer):
    """A conversation as you see it. `current`, `pinned`, `archived` and `unread` are yours alone."""

    activity = ChoiceField(["replying", "waiting"], allow_null=True)  # type: ignore[assignment]
    running = Running(allow_null=True)  # type: ignore[assignment]
    hits = Hit(many=True, help_text="In a search: its three newest.")
    more_hits = BooleanField()
    sometimes = ("hits", "more_hits")

    class Meta(serializers.ConversationSerializer.Meta):
        fields = (*serializers.ConversationSerializer.Meta.fields, "hits", "more_hits")  # type: ignore[assignment]


class Member(serializers.MemberSerializer):
    pass


class Link(LinkSerializer):
    url = URLField(help_text="Given only when the link is made.")
    sometimes = ("url",)

    class Meta(LinkSerializer.Meta):
        fields = (*LinkSerializer.Meta.fields, "url")  # type: ignore[assignment]
