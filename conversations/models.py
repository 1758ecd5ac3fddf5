import uuid
from functools import cached_property
from typing import Any, Self

import msgspec
from django.conf import settings
from django.db import models
from django.utils import timezone

from accounts.restriction import is_withheld
from conversations.sources.references import Source
from plumbing.jobs.job import PENDING, Job

TITLE_CHARACTERS = 200
MESSAGE_BYTES = 2**20
MEMBERS = 200
TEMPORARY_HOURS = 24


class Conversation(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    title = models.CharField(max_length=TITLE_CHARACTERS, blank=True)
    title_author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, editable=False, related_name="+"
    )
    title_key = models.TextField(blank=True, editable=False, help_text="The title, as a search compares it.")
    title_typed = models.BooleanField(null=True, editable=False, help_text="It was not made from a message.")
    emptied = models.BooleanField(null=True, editable=False, help_text="Its only messages were deleted.")
    temporary = models.BooleanField(default=False, help_text="Unlisted, never shared, and deleted when idle.")
    model = models.CharField(max_length=500, blank=True, help_text="The one that a send last picked.")
    ever_shared = models.BooleanField(default=False, help_text="It has had a second member.")
    holds_recall = models.BooleanField(
        default=False, help_text="A model has read its owner's other conversations into it."
    )
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        indexes = [
            models.Index(name="temporary_ones", fields=["created_at"], condition=models.Q(temporary=True))
        ]

    def __str__(self) -> str:
        """Not the title, which is someone's words and would end up in the admin's log."""
        return f"Conversation {self.pk}"

    @property
    def lane(self) -> str:
        return str(self.pk)

    def title_for(self, reader: uuid.UUID | None) -> str:
        return "" if self.title_author and is_withheld(self.title_author, reader) else self.title


class Removal(Job):
    """A conversation that is deleted, but too long for its rows to go at once. It has no members."""

    conversation = models.OneToOneField(Conversation, models.CASCADE, primary_key=True)
    status = models.CharField(max_length=7, default=PENDING, help_text="It goes with the conversation.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Removal of {self.pk}"


class Member(models.Model):
    """A user's role in a conversation, and their own view of it."""

    class Role(models.TextChoices):
        OWNER = "owner"
        EDITOR = "editor"
        VIEWER = "viewer"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    conversation = models.ForeignKey(Conversation, models.CASCADE, db_index=False, related_name="members")
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, db_index=False, related_name="memberships"
    )
    role = models.CharField(max_length=6, choices=Role)
    joined_at = models.DateTimeField(default=timezone.now)

    # The end of their branch. Whatever deletes a message moves this first.
    current = models.ForeignKey("Message", models.DO_NOTHING, null=True, blank=True, related_name="+")
    model_reference = models.CharField(
        max_length=500, blank=True, db_default="", default="", help_text="Where their next message goes."
    )
    pinned = models.BooleanField(default=False)
    archived = models.BooleanField(default=False)
    unread = models.BooleanField(default=False)
    # Here and not on the conversation, so that one index gives a user's list in order.
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_membership_each", fields=["conversation", "user"]),
            models.UniqueConstraint(
                name="one_owner", fields=["conversation"], condition=models.Q(role="owner")
            ),
        ]
        indexes = [models.Index(name="latest_of_user", fields=["user", "-updated_at"])]

    def __str__(self) -> str:
        return f"{self.role} of {self.conversation_id}"

    @property
    def model_key(self) -> uuid.UUID | None:
        return model_key(self.model_reference) if self.model_reference else None


class InTree(models.Manager["Message"]):
    """Leaves out sub-agents' replies, which belong to the reply that called them."""

    def get_queryset(self) -> "models.QuerySet[Message]":
        return super().get_queryset().filter(caller=None)


class Message(models.Model):
    class Role(models.TextChoices):
        USER = "user"
        ASSISTANT = "assistant"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    conversation = models.ForeignKey(Conversation, models.CASCADE, db_index=False, related_name="messages")
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="messages",
        help_text="For a reply, whoever asked.",
    )
    # Never cascades: Django's collector would recurse down the whole chain, through other people's messages.
    parent = models.ForeignKey("self", models.DO_NOTHING, null=True, blank=True, related_name="children")
    caller = models.ForeignKey(
        "self",
        models.CASCADE,
        null=True,
        blank=True,
        db_index=False,
        related_name="+",
        help_text="Set for a sub-agent.",
    )
    position = models.PositiveIntegerField(help_text="Rises within a conversation, so a parent's is lower.")
    client_id = models.CharField(max_length=200, blank=True)
    role = models.CharField(max_length=9, choices=Role)
    model = models.CharField(max_length=500, blank=True, help_text="The model that was asked for this reply.")
    time_budget = models.FloatField(null=True, blank=True, help_text="In seconds, if not the usual one.")
    parts = models.JSONField(default=list, blank=True)
    metadata = models.JSONField(default=dict, blank=True)
    text_key = models.TextField(blank=True, editable=False, help_text="The text, as a search compares it.")
    # True or null, since SQLite would copy the whole table to add a column with a default.
    removed_before = models.BooleanField(null=True, help_text="The message that it followed was deleted.")
    removed_after = models.BooleanField(null=True, help_text="All that followed it was deleted.")
    created_at = models.DateTimeField(default=timezone.now)

    objects = InTree()
    with_tasks = models.Manager()  # noqa: DJ012 - it is a manager too

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_message_per_position", fields=["conversation", "position"]),
            models.UniqueConstraint(
                name="one_message_per_client_id",
                fields=["conversation", "author", "client_id"],
                condition=~models.Q(client_id=""),
            ),
        ]
        indexes = [
            models.Index(name="authors_in_conversation", fields=["conversation", "author"]),
            # Finds the versions of a first message without reading the rest of its conversation.
            models.Index(
                name="first_messages", fields=["conversation", "parent"], condition=models.Q(parent=None)
            ),
            # Partial, or SQLite would go through it to find those without a caller, which is nearly all.
            models.Index(name="tasks_of_caller", fields=["caller"], condition=models.Q(caller__isnull=False)),
        ]

    def __str__(self) -> str:
        return f"Message {self.pk}"


class ReplySource(models.Model):
    """Something outside its conversation that a reply drew on. The row outlasts that, to mark the reply."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    reply = models.ForeignKey(Message, models.CASCADE, db_index=False, related_name="sources")
    kind = models.CharField(max_length=20)
    source_id = models.UUIDField(db_index=True)
    within = models.UUIDField(null=True, db_index=True, help_text="What the source is deleted with.")

    class Meta:
        constraints = [
            models.UniqueConstraint(name="each_source_once", fields=["reply", "kind", "source_id"])
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.source_id}"

    @property
    def source(self) -> Source:
        return Source(self.kind, self.source_id, self.within)


class Summary(models.Model):
    """Stands in for the start of a branch, in what a model is told."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="summaries")
    reply = models.ForeignKey(Message, models.CASCADE, related_name="+", help_text="The one that needed it.")
    last = models.ForeignKey(Message, models.CASCADE, related_name="+", help_text="The last that it covers.")
    steps = models.PositiveIntegerField(help_text="How many of that one's steps it covers.")
    authors = models.JSONField(help_text="The ids of those whose words it was made from.")
    sources = models.JSONField(null=True, help_text="The kind, id and container of each source in it.")
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Summary {self.pk}"

    @property
    def drew_on(self) -> set[Source]:
        return msgspec.convert(self.sources or (), set[Source])


def _upload_path(attachment: "Attachment", _: str) -> str:
    """Not the file's own name, which is someone's words."""
    return f"attachments/{attachment.pk}"


class FileText(models.Model):
    """What a model reads of a file. It goes with the last attachment that has it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    size = models.PositiveIntegerField(default=0, help_text="Of the text, in bytes.")
    encoding = models.CharField(max_length=30, blank=True, help_text="Empty for Unicode.")
    left_out = models.JSONField(default=dict, blank=True, help_text="How many of each kind, such as charts.")
    # The long ones come last, since SQLite reads through a row to reach a column.
    outline = models.JSONField(default=list, blank=True, help_text="Where each block lies in the text.")
    text = models.TextField(blank=True)
    text_key = models.TextField(blank=True, help_text="The name and the text, as a search compares them.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"File text {self.pk}"


class Recognition(Job):
    """A file with scans that OCR has yet to read. The row goes when that is done."""

    file_text = models.OneToOneField(FileText, models.CASCADE, primary_key=True)
    status = models.CharField(max_length=7, default=PENDING)
    scans = models.PositiveIntegerField()
    scans_done = models.PositiveIntegerField(default=0)
    setbacks = models.PositiveSmallIntegerField(default=0, help_text="How often it used up its attempts.")
    awaited = models.BooleanField(help_text="Someone waits for it, so it goes before imported files.")
    served_at = models.DateTimeField(default=timezone.now, help_text="When its user last had a turn.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Recognition of {self.pk}"

    @property
    def scans_left(self) -> int:
        return self.scans - self.scans_done


class AttachmentQuerySet(models.QuerySet["Attachment"]):
    def described(self) -> Self:
        """With all that is known of each one's text, except the text."""
        long = (f"file_text__{name}" for name in ("outline", "text", "text_key"))
        return self.select_related("file_text__recognition").defer(*long)


class Attachment(models.Model):
    """An uploaded file. It has no message until it is sent."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="attachments")
    message = models.ForeignKey(Message, models.CASCADE, null=True, blank=True, related_name="attachments")
    name = models.CharField(max_length=255)
    media_type = models.CharField(max_length=100, help_text="By its content, whatever the sender claimed.")
    size = models.PositiveBigIntegerField()
    file = models.FileField(upload_to=_upload_path, db_index=True, help_text="An edit's copy shares it.")
    picture = models.FileField(blank=True, help_text="An image as a model gets it: upright, scaled and bare.")
    pieces = models.PositiveSmallIntegerField(default=0, help_text="How many pictures `picture` holds.")
    file_text = models.ForeignKey(FileText, models.DO_NOTHING, related_name="attachments")
    created_at = models.DateTimeField(default=timezone.now)

    objects = AttachmentQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Attachment {self.pk}"

    @property
    def is_image(self) -> bool:
        return self.media_type.startswith("image/")

    @cached_property
    def text(self) -> str:
        """Empty if it was deleted meanwhile."""
        return "".join(FileText.objects.filter(pk=self.file_text_id).values_list("text", flat=True))

    @property
    def recognition(self) -> Recognition | None:
        return getattr(self.file_text, "recognition", None)


class StoredBytes(models.Model):
    """Running totals, which triggers write. A user may have a few rows, and only their sum has a meaning."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    text_bytes = models.BigIntegerField()
    file_bytes = models.BigIntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Stored bytes {self.pk}"


class DiscardedFile(models.Model):
    """A stored file whose attachment is gone. It commits with that deletion, so no crash leaves the file."""

    name = models.CharField(max_length=100)

    def __str__(self) -> str:
        return self.name


class Link(models.Model):
    """Lets anyone who has its token read one branch, up to one message."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    conversation = models.ForeignKey(Conversation, models.CASCADE, related_name="links")
    creator = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="links")
    # Whatever deletes a message moves this first.
    message = models.ForeignKey(Message, models.DO_NOTHING, related_name="+")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Link {self.pk}"


class SingleRow(models.Model):
    """Settings that an administrator changes. Until one does, no row is stored."""

    class Meta:
        abstract = True

    @classmethod
    def load(cls) -> Self:
        return cls._default_manager.first() or cls(pk=1)


class LinkPolicy(SingleRow):
    """The one row that says whether links work."""

    allowed = models.BooleanField(
        "allow links", default=True, help_text="While this is off, no link opens and none can be made."
    )

    class Meta:
        verbose_name = verbose_name_plural = "link policy"

    def __str__(self) -> str:
        return "Link policy"


class Import(Job):
    """An export from elsewhere that a user has handed in, and what became of it."""

    class Status(models.TextChoices):
        STORING = "storing"
        PENDING = "pending"
        COMPLETE = "complete"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="imports")
    file = models.FileField(help_text="It is deleted when the import ends.")
    status = models.CharField(max_length=8, choices=Status, default=Status.STORING, db_index=True)
    summary = models.JSONField(default=dict)
    error = models.JSONField(null=True)
    steps = models.PositiveBigIntegerField(default=0, help_text="Where the next attempt goes on.")

    def __str__(self) -> str:
        return f"Import {self.pk}"


def model_key(reference: str) -> uuid.UUID:
    """What clients see of a model's reference, which may hold a path of the server."""
    return uuid.uuid5(uuid.NAMESPACE_URL, reference)


def text_of(parts: list[dict[str, Any]]) -> str:
    return "".join(part["text"] for part in parts if part["type"] == "text")
