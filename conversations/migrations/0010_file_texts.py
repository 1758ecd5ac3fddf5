"""A file's text moves to a row of its own, which every attachment of that file shares.

The text stays as it was read. The triggers that count it are made after each run of `migrate`.
"""

import importlib
import uuid
from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

from conversations.search.keys import search_key  # not frozen: a key has to agree with the queries

search = importlib.import_module("conversations.migrations.0002_search")
SEARCHED = ("conversations_filetext", "text_key", "user_id")


def drop_counters(_: Any, editor: Any) -> None:
    for table in ("conversations_attachment", "conversations_filetext"):
        for event in ("insert", "update", "delete"):
            if editor.connection.vendor == "sqlite":
                editor.execute(f"DROP TRIGGER IF EXISTS {table}_count_{event}")
            else:
                editor.execute(f"DROP FUNCTION IF EXISTS {table}_count_{event} CASCADE")


def move_texts(apps: Any, editor: Any) -> None:
    attachments = apps.get_model("conversations", "Attachment").objects
    texts = apps.get_model("conversations", "FileText").objects
    shared: dict[tuple[Any, str], Any] = {}
    for pk, user, file, picture in list(attachments.values_list("pk", "user", "file", "picture")):
        row = attachments.filter(pk=pk)
        if not file or (user, file) not in shared:  # a redacted one has no file, and a text of its own
            name, text = row.values_list("name", "text").get()
            key = search_key(f"{name}\n{text}")
            shared[user, file] = texts.create(
                user_id=user, text=text, size=len(text.encode()), text_key=key
            ).pk
        row.update(file_text=shared[user, file], text="", pieces=1 if picture else 0)
    editor.connection.check_constraints()  # PostgreSQL alters no table that has checks pending


def move_texts_back(apps: Any, editor: Any) -> None:
    texts = apps.get_model("conversations", "FileText").objects.filter(pk=models.OuterRef("file_text"))
    apps.get_model("conversations", "Attachment").objects.update(text=models.Subquery(texts.values("text")))
    editor.connection.check_constraints()


def create_index(_: Any, editor: Any) -> None:
    create = search.create_on_sqlite if editor.connection.vendor == "sqlite" else search.create_on_postgresql
    for statement in create(*SEARCHED):
        editor.execute(statement, params=None)


def drop_index(_: Any, editor: Any) -> None:
    drop = search.drop_on_sqlite if editor.connection.vendor == "sqlite" else search.drop_on_postgresql
    for statement in drop(f"{SEARCHED[0]}_search"):
        editor.execute(statement, params=None)


def file_text(**options: Any) -> "models.ForeignKey[Any]":
    return models.ForeignKey(
        "conversations.filetext", django.db.models.deletion.DO_NOTHING, related_name="attachments", **options
    )


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0009_stored_bytes"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="FileText",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("size", models.PositiveIntegerField(default=0, help_text="Of the text, in bytes.")),
                ("encoding", models.CharField(blank=True, help_text="Empty for Unicode.", max_length=30)),
                (
                    "left_out",
                    models.JSONField(
                        blank=True, default=dict, help_text="How many of each kind, such as charts."
                    ),
                ),
                (
                    "outline",
                    models.JSONField(
                        blank=True, default=list, help_text="Where each block lies in the text."
                    ),
                ),
                ("text", models.TextField(blank=True)),
                (
                    "text_key",
                    models.TextField(
                        blank=True, help_text="The name and the text, as a search compares them."
                    ),
                ),
            ],
            options={"default_permissions": ()},
        ),
        migrations.CreateModel(
            name="Recognition",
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
                    "file_text",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="conversations.filetext",
                    ),
                ),
                ("status", models.CharField(default="pending", max_length=7)),
                ("scans", models.PositiveIntegerField()),
                ("scans_done", models.PositiveIntegerField(default=0)),
                (
                    "setbacks",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="How often it used up its attempts."
                    ),
                ),
                (
                    "awaited",
                    models.BooleanField(help_text="Someone waits for it, so it goes before imported files."),
                ),
                (
                    "served_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="When its user last had a turn."
                    ),
                ),
            ],
            options={"default_permissions": ()},
        ),
        migrations.RunPython(drop_counters, migrations.RunPython.noop),
        migrations.AddField("attachment", "file_text", file_text(null=True)),
        migrations.AddField(
            "attachment",
            "pieces",
            models.PositiveSmallIntegerField(default=0, help_text="How many pictures `picture` holds."),
        ),
        migrations.RunPython(move_texts, move_texts_back),
        migrations.RemoveField("attachment", "text"),
        migrations.AlterField("attachment", "file_text", file_text()),
        migrations.RunPython(create_index, drop_index),
        migrations.RunPython(migrations.RunPython.noop, drop_counters),
    ]
