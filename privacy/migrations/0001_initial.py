import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="SubjectRequest",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("access", "Access or portability (Art. 15, 20)"),
                            ("rectification", "Rectification (Art. 16)"),
                            ("erasure", "Erasure (Art. 17)"),
                            ("restriction", "Restriction (Art. 18)"),
                            ("objection", "Objection (Art. 21)"),
                        ],
                        max_length=13,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        help_text="Leave it empty for someone who has no account.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("received_on", models.DateField(default=django.utils.timezone.localdate)),
                (
                    "extended",
                    models.BooleanField(
                        default=False, help_text="By two months, and the person was told why."
                    ),
                ),
                ("answered_on", models.DateField(blank=True, null=True)),
                (
                    "notes",
                    models.TextField(
                        blank=True, help_text="The person sees these in their export.", max_length=10000
                    ),
                ),
            ],
            options={
                "verbose_name": "request",
            },
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("export", "Asked for an export"),
                            ("download", "Downloaded an export"),
                            ("erase", "Erased an account"),
                            ("hold", "Placed a legal hold"),
                            ("release", "Lifted a legal hold"),
                            ("restrict", "Restricted processing"),
                            ("unrestrict", "Lifted a restriction"),
                            ("read", "Read messages"),
                            ("search", "Searched for a name"),
                            ("erase_message", "Erased a message"),
                            ("erase_title", "Erased a title"),
                            ("export_instance", "Exported the installation"),
                        ],
                        max_length=15,
                    ),
                ),
                (
                    "door",
                    models.CharField(
                        choices=[
                            ("command", "Command line"),
                            ("admin", "Admin"),
                            ("settings", "The user's own settings"),
                            ("worker", "Automatic"),
                        ],
                        max_length=8,
                    ),
                ),
                (
                    "actor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "subject",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("detail", models.JSONField(default=dict)),
            ],
            options={
                "verbose_name_plural": "audit trail",
                "permissions": [
                    ("export_user", "Can export a user's data"),
                    ("erase_user", "Can erase a user"),
                    ("hold_user", "Can place a legal hold or a restriction on a user"),
                    ("read_content", "Can read and search people's messages"),
                    ("erase_content", "Can erase single messages and titles"),
                ],
                "default_permissions": ("view",),
            },
        ),
        migrations.CreateModel(
            name="Export",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exports",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "door",
                    models.CharField(
                        choices=[
                            ("command", "Command line"),
                            ("admin", "Admin"),
                            ("settings", "The user's own settings"),
                            ("worker", "Automatic"),
                        ],
                        max_length=8,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("pending", "Pending"), ("ready", "Ready"), ("failed", "Failed")],
                        default="pending",
                        max_length=7,
                    ),
                ),
                ("percent", models.PositiveSmallIntegerField(default=0)),
                ("file", models.FileField(upload_to="")),
                ("claim", models.UUIDField(help_text="Names the attempt that may deliver it.", null=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("lease_expires_at", models.DateTimeField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("expires_at", models.DateTimeField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Erasure",
            fields=[
                ("user_id", models.UUIDField(primary_key=True, serialize=False)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "finished_at",
                    models.DateTimeField(help_text="When it was verified that nothing is left.", null=True),
                ),
                ("counts", models.JSONField(default=dict)),
            ],
            options={
                "verbose_name": "erasure receipt",
                "default_permissions": ("view",),
            },
        ),
    ]
