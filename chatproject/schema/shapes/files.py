from rest_framework.serializers import (
    CharField,
    ChoiceField,
    DateTimeField,
    DictField,
    IntegerField,
    UUIDField,
)

from chatproject.schema.shapes.base import Problem, Shape
from chatproject.schema.shapes.messages import Message
from conversations import models
from conversations.download.json_file import FORMAT, MESSAGE_FIELDS
from conversations.imports.summary import Omission, Reason


class Attachment(Shape):
    id = UUIDField()
    name = CharField()
    media_type = CharField(help_text="By its content, whatever the sender claimed.")
    size = IntegerField(help_text="In bytes.")
    url = CharField()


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


class Skipped(Shape):
    name = CharField()
    reason = ChoiceField([each.value for each in Reason])


class ImportSummary(Shape):
    conversations = IntegerField(help_text="How many were added.")
    messages = IntegerField()
    already_here = IntegerField(help_text="Messages that an earlier import added.")
    copies = IntegerField(help_text="How many of the added conversations are private copies of shared ones.")
    left_out = DictField(child=IntegerField(), help_text=f"Counts by kind: {', '.join(Omission)}.")
    skipped = DictField(child=IntegerField(), help_text="Counts of conversations or files, by reason.")
    skipped_names = Skipped(many=True)


class Import(Shape):
    id = UUIDField()
    status = ChoiceField(models.Import.Status.values)
    percent = IntegerField()
    summary = ImportSummary()
    error = Problem(allow_null=True)
    created_at = DateTimeField()
