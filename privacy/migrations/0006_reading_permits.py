import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("privacy", "0005_erasure_job"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="auditentry",
            name="actor_receipt",
            field=models.UUIDField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="auditentry",
            name="subject_receipt",
            field=models.UUIDField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="export",
            name="check_at",
            field=models.DateTimeField(help_text="When a worker next compares the inventory.", null=True),
        ),
        migrations.AddField(
            model_name="export",
            name="gone_because",
            field=models.CharField(db_default="", default="", help_text="A rule's name.", max_length=100),
        ),
        migrations.AddField(
            model_name="export",
            name="inventory",
            field=models.BinaryField(help_text="A short hash of each row and each text in it.", null=True),
        ),
        migrations.AlterField(
            model_name="auditentry",
            name="action",
            field=models.CharField(
                choices=[
                    ("export", "Asked for an export"),
                    ("download", "Downloaded an export"),
                    ("erase", "Erased an account"),
                    ("hold", "Placed a legal hold"),
                    ("release", "Lifted a legal hold"),
                    ("restrict", "Restricted processing"),
                    ("unrestrict", "Lifted a restriction"),
                    ("read", "Read messages"),
                    ("ask_to_read", "Stated a reason to read"),
                    ("consent", "Consented to a reading"),
                    ("refuse_reading", "Refused a reading"),
                    ("refuse_erasure", "Was refused an erasure"),
                    ("delete", "Deleted something in the admin"),
                    ("grant", "Gave permissions"),
                    ("revoke", "Took permissions away"),
                    ("reset_link", "Made a password reset link"),
                    ("set_password", "Set someone's password"),
                    ("set_address", "Changed someone's e-mail address"),
                    ("two_factor_off", "Turned off two-factor codes"),
                    ("search", "Searched for a name"),
                    ("erase_message", "Erased a message"),
                    ("erase_title", "Erased a title"),
                    ("export_instance", "Exported the installation"),
                ],
                max_length=15,
            ),
        ),
        migrations.AlterField(
            model_name="export",
            name="status",
            field=models.CharField(
                choices=[("pending", "Pending"), ("ready", "Ready"), ("failed", "Failed"), ("gone", "Gone")],
                default="pending",
                max_length=7,
            ),
        ),
        migrations.CreateModel(
            name="ReadingPermit",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "conversation",
                    models.UUIDField(help_text="Not a key, since the reason outlasts it.", null=True),
                ),
                ("reason", models.TextField(max_length=1000)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting for consent"),
                            ("granted", "Granted"),
                            ("refused", "Refused"),
                        ],
                        max_length=7,
                    ),
                ),
                (
                    "created_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="asked at"),
                ),
                ("expires_at", models.DateTimeField()),
                (
                    "case",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="privacy.subjectrequest",
                    ),
                ),
                (
                    "decided_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "export_of",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "reader",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "permissions": [("consent_reading", "Can consent to someone else's reading of messages")],
                "default_permissions": ("view",),
            },
        ),
    ]
