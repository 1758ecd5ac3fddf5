import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import conversations.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Conversation",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("title", models.CharField(blank=True, max_length=200)),
                (
                    "title_author",
                    models.ForeignKey(
                        blank=True,
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "title_key",
                    models.TextField(
                        blank=True, editable=False, help_text="The title, as a search compares it."
                    ),
                ),
                (
                    "temporary",
                    models.BooleanField(
                        default=False, help_text="Unlisted, never shared, and deleted when idle."
                    ),
                ),
                (
                    "model",
                    models.CharField(
                        blank=True, help_text="The one that a send last picked.", max_length=500
                    ),
                ),
                ("ever_shared", models.BooleanField(default=False, help_text="It has had a second member.")),
                (
                    "holds_recall",
                    models.BooleanField(
                        default=False, help_text="A model has read its owner's other conversations into it."
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("temporary", True)), fields=["created_at"], name="temporary_ones"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "conversation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="messages",
                        to="conversations.conversation",
                    ),
                ),
                (
                    "author",
                    models.ForeignKey(
                        help_text="For a reply, whoever asked.",
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="messages",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="children",
                        to="conversations.message",
                    ),
                ),
                (
                    "caller",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        help_text="Set for a sub-agent.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="conversations.message",
                    ),
                ),
                (
                    "position",
                    models.PositiveIntegerField(
                        help_text="Rises within a conversation, so a parent's is lower."
                    ),
                ),
                ("client_id", models.CharField(blank=True, max_length=200)),
                (
                    "role",
                    models.CharField(choices=[("user", "User"), ("assistant", "Assistant")], max_length=9),
                ),
                (
                    "model",
                    models.CharField(
                        blank=True, help_text="The model that was asked for this reply.", max_length=500
                    ),
                ),
                (
                    "time_budget",
                    models.FloatField(blank=True, help_text="In seconds, if not the usual one.", null=True),
                ),
                ("parts", models.JSONField(blank=True, default=list)),
                ("metadata", models.JSONField(blank=True, default=dict)),
                (
                    "text_key",
                    models.TextField(
                        blank=True, editable=False, help_text="The text, as a search compares it."
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["conversation", "author"], name="authors_in_conversation"),
                    models.Index(
                        condition=models.Q(("caller__isnull", False)),
                        fields=["caller"],
                        name="tasks_of_caller",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("conversation", "position"), name="one_message_per_position"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("client_id", ""), _negated=True),
                        fields=("conversation", "author", "client_id"),
                        name="one_message_per_client_id",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "conversation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="conversations.conversation",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("owner", "Owner"), ("editor", "Editor"), ("viewer", "Viewer")], max_length=6
                    ),
                ),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "current",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="conversations.message",
                    ),
                ),
                ("pinned", models.BooleanField(default=False)),
                ("archived", models.BooleanField(default=False)),
                ("unread", models.BooleanField(default=False)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "indexes": [models.Index(fields=["user", "-updated_at"], name="latest_of_user")],
                "constraints": [
                    models.UniqueConstraint(fields=("conversation", "user"), name="one_membership_each"),
                    models.UniqueConstraint(
                        condition=models.Q(("role", "owner")), fields=("conversation",), name="one_owner"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Summary",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="summaries",
                        to="conversations.conversation",
                    ),
                ),
                (
                    "reply",
                    models.ForeignKey(
                        help_text="The one that needed it.",
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="conversations.message",
                    ),
                ),
                (
                    "last",
                    models.ForeignKey(
                        help_text="The last that it covers.",
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="conversations.message",
                    ),
                ),
                ("steps", models.PositiveIntegerField(help_text="How many of that one's steps it covers.")),
                ("authors", models.JSONField(help_text="The ids of those whose words it was made from.")),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attachments",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "message",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attachments",
                        to="conversations.message",
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                (
                    "media_type",
                    models.CharField(
                        help_text="By its content, whatever the sender claimed.", max_length=100
                    ),
                ),
                ("size", models.PositiveBigIntegerField()),
                (
                    "file",
                    models.FileField(
                        db_index=True,
                        help_text="An edit's copy shares it.",
                        upload_to=conversations.models._upload_path,
                    ),
                ),
                (
                    "picture",
                    models.FileField(
                        blank=True,
                        help_text="An image as a model gets it: upright, scaled and bare.",
                        upload_to="",
                    ),
                ),
                (
                    "text",
                    models.TextField(blank=True, help_text="What a model reads of it. Empty for an image."),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="DiscardedFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
            ],
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "conversation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="conversations.conversation",
                    ),
                ),
                (
                    "creator",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "message",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="conversations.message",
                    ),
                ),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="LinkPolicy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "allowed",
                    models.BooleanField(
                        default=True,
                        help_text="While this is off, no link opens and none can be made.",
                        verbose_name="allow links",
                    ),
                ),
            ],
            options={
                "verbose_name": "link policy",
                "verbose_name_plural": "link policy",
            },
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imports",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("file", models.FileField(help_text="It is deleted when the import ends.", upload_to="")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("storing", "Storing"),
                            ("pending", "Pending"),
                            ("complete", "Complete"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        default="storing",
                        max_length=8,
                    ),
                ),
                ("percent", models.PositiveSmallIntegerField(default=0)),
                ("summary", models.JSONField(default=dict)),
                ("error", models.JSONField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "steps",
                    models.PositiveBigIntegerField(default=0, help_text="Where the next attempt goes on."),
                ),
                ("claim", models.UUIDField(help_text="Names the attempt that may write.", null=True)),
                (
                    "attempts",
                    models.PositiveSmallIntegerField(default=0, help_text="Since the last progress."),
                ),
                ("lease_expires_at", models.DateTimeField(null=True)),
            ],
        ),
    ]
