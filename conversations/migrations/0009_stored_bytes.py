"""The triggers that fill this table are made after each run of `migrate`."""

from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


def drop_triggers(_: Any, editor: Any) -> None:
    for table in ("conversations_message", "conversations_attachment"):
        for event in ("insert", "update", "delete"):
            if editor.connection.vendor == "sqlite":
                editor.execute(f"DROP TRIGGER IF EXISTS {table}_count_{event}")
            else:
                editor.execute(f"DROP FUNCTION IF EXISTS {table}_count_{event} CASCADE")


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0008_removal"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="StoredBytes",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text_bytes", models.BigIntegerField()),
                ("file_bytes", models.BigIntegerField()),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.RunPython(migrations.RunPython.noop, drop_triggers),
    ]
