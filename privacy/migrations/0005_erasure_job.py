import uuid
from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


def queue_unfinished(apps: Any, _: Any) -> None:
    jobs = apps.get_model("privacy", "ErasureJob").objects
    for erasure in apps.get_model("privacy", "Erasure").objects.filter(finished_at=None):
        jobs.create(erasure=erasure)


class Migration(migrations.Migration):
    dependencies = [
        ("privacy", "0004_export_channel"),
    ]

    operations = [
        migrations.CreateModel(
            name="ErasureJob",
            fields=[
                ("percent", models.PositiveSmallIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("claim", models.UUIDField(help_text="Names the attempt that may write.", null=True)),
                (
                    "attempts",
                    models.PositiveSmallIntegerField(default=0, help_text="Since the last lasting progress."),
                ),
                (
                    "lease_expires_at",
                    models.DateTimeField(help_text="No worker takes it before this time.", null=True),
                ),
                (
                    "erasure",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="job",
                        serialize=False,
                        to="privacy.erasure",
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        default="pending", help_text="The row goes when the work is done.", max_length=7
                    ),
                ),
                ("problem", models.TextField(blank=True, help_text="Why the last attempt failed.")),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Scrub",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("requested_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("index_purged_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(db_index=True, null=True)),
                (
                    "obstacle",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("in_use", "It waits for a moment at which nobody is chatting."),
                            ("space", "It waits for more free space on the server."),
                            ("database", "The database was busy, so the server will try again."),
                        ],
                        max_length=8,
                    ),
                ),
                ("retry_at", models.DateTimeField(null=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="erasure",
            name="scrub",
            field=models.ForeignKey(
                help_text="Asked for once the rows are gone.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                to="privacy.scrub",
            ),
        ),
        migrations.RunPython(queue_unfinished, migrations.RunPython.noop),
    ]
