from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DictField,
    IntegerField,
    ListField,
    UUIDField,
)

from assistant.turn.limits import Limit
from chatproject.schema.shapes.base import Problem, Shape
from conversations import models, serializers
from streams.models import Status


class Tokens(Shape):
    inputTokens = IntegerField()
    outputTokens = IntegerField()
    estimated = BooleanField(required=False, help_text="The provider did not count.")


class Metadata(Shape):
    provider = CharField(required=False)
    model = CharField(required=False)
    finishReason = CharField(required=False)
    usage = Tokens(required=False)
    continued = IntegerField(required=False, help_text="How often it went on after an interruption.")
    limit = ChoiceField([each.value for each in Limit], required=False, help_text="What made it conclude.")
    heading = CharField(required=False, help_text="To show above a reply that could not conclude.")
    withheld = BooleanField(required=False, help_text="Its author is restricted, so it has no parts.")


class Message(serializers.MessageSerializer):
    """What someone wrote, or a reply. An unfinished reply has the parts that are there so far."""

    parts = ListField(child=DictField(), help_text="The parts of an AI SDK `UIMessage`.")
    cursor = IntegerField(help_text="How many frames the parts were folded from.")
    metadata = Metadata()
    status = ChoiceField(Status.values)  # type: ignore[assignment]
    error = Problem(allow_null=True)  # type: ignore[assignment]

    class Meta(serializers.MessageSerializer.Meta):
        fields = (*serializers.MessageSerializer.Meta.fields, "cursor")  # type: ignore[assignment]


class BranchMessage(Message):
    versions = ListField(
        child=UUIDField(), help_text="The messages with its parent, itself too, oldest first."
    )

    class Meta(Message.Meta):
        fields = (*Message.Meta.fields, "versions")  # type: ignore[assignment]


class Regenerated(Shape):
    reply = Message()


class Sent(Regenerated):
    message = Message()


class Summary(Shape):
    text = CharField()


class UIMessage(Shape):
    id = CharField(help_text="The client's own, if it gave one.")
    role = ChoiceField(models.Message.Role.values)
    parts = ListField(child=DictField())
    metadata = Metadata()
