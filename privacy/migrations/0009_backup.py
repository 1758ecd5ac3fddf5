import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("privacy", "0008_cases"),
    ]

    operations = [
        migrations.CreateModel(
            name="Backup",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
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
                    "status",
                    models.CharField(
                        choices=[("pending", "Pending"), ("complete", "Complete"), ("failed", "Failed")],
                        default="pending",
                        max_length=8,
                    ),
                ),
                ("problem", models.TextField(blank=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
    ]
