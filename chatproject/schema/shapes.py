"""What the routes answer with. The tests fail on a response that has a field more or less."""

from typing import Any

from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DateTimeField,
    DictField,
    IntegerField,
    ListField,
    Serializer,
    URLField,
    UUIDField,
)

from assistant.limits import Limit
from conversations import models, serializers
from conversations.download.json_file import FORMAT, MESSAGE_FIELDS
from conversations.links.api import LinkSerializer
from conversations.search.api import HitSerializer
from streams.models import Status


class Shape(Serializer[Any]):
    pass


class Problem(Shape):
    code = CharField()
    message = CharField()


class Error(Shape):
    error = Problem()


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


class Hit(HitSerializer):
    """A message that a search found."""

    matches = ListField(
        child=ListField(child=IntegerField(), min_length=2, max_length=2),
        help_text="The start and end of each match in the snippet, in code points.",
    )


class Conversation(serializers.ConversationSerializer):
    """A conversation as you see it. `current`, `pinned`, `archived` and `unread` are yours alone."""

    activity = ChoiceField(["replying", "waiting"], allow_null=True)  # type: ignore[assignment]
    hits = Hit(many=True, help_text="In a search: its three newest.")
    more_hits = BooleanField()
    sometimes = ("hits", "more_hits")

    class Meta(serializers.ConversationSerializer.Meta):
        fields = (*serializers.ConversationSerializer.Meta.fields, "hits", "more_hits")  # type: ignore[assignment]


class FiledMessage(Message):
    class Meta(Message.Meta):
        fields = MESSAGE_FIELDS  # type: ignore[assignment]


class ConversationFile(Shape):
    format = ChoiceField([FORMAT["format"]])
    version = ChoiceField([FORMAT["version"]])
    id = UUIDField()
    title = CharField()
    created_at = DateTimeField()
    current = UUIDField(allow_null=True, help_text="The last message of your branch.")
    messages = FiledMessage(many=True, help_text="A parent comes before its children.")


class Member(serializers.MemberSerializer):
    pass


class Link(LinkSerializer):
    url = URLField(help_text="Given only when the link is made.")
    sometimes = ("url",)

    class Meta(LinkSerializer.Meta):
        fields = (*LinkSerializer.Meta.fields, "url")  # type: ignore[assignment]


class Attachment(Shape):
    id = UUIDField()
    name = CharField()
    media_type = CharField(help_text="By its content, whatever the sender claimed.")
    size = IntegerField(help_text="In bytes.")
    url = CharField()


class Model(Shape):
    id = CharField(help_text="For a message's `model`.")
    label = CharField()  # type: ignore[assignment]
    embedded = BooleanField()
    assistant = BooleanField()
    sees_images = BooleanField()
    calls_tools = BooleanField()


class Assistant(Shape):
    id = UUIDField()
    name = CharField()
    instructions = CharField()
    model = CharField(allow_null=True, help_text="Null for each user's default, or if it is not available.")
    model_label = CharField(allow_null=True)
    available = BooleanField(help_text="Whether you may use its model.")
    group = CharField(allow_null=True, help_text="The name of the group that it is shared with.")
    owner = CharField()
    mine = BooleanField()
    created_at = DateTimeField()


class Spending(Shape):
    calls = IntegerField()
    input_tokens = IntegerField()
    output_tokens = IntegerField()
    estimated = BooleanField()
    cost = CharField(help_text="An exact decimal, as are all amounts.")


class ModelSpending(Spending):
    model = CharField()


class Usage(Shape):
    currency = CharField()
    budget = CharField(allow_null=True)
    reserved = CharField(help_text="For unfinished replies.")
    resets_at = DateTimeField()
    total = Spending()
    models = ModelSpending(many=True)
