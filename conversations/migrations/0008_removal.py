import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0007_sources_and_gaps"),
    ]

    operations = [
        migrations.CreateModel(
            name="Removal",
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
                    "conversation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="conversations.conversation",
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        default="pending", help_text="It goes with the conversation.", max_length=7
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
    ]
