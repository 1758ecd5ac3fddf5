"""The search indexes hold nothing of their own, so a release that changes them drops and makes them again."""

from typing import Any

from django.db import migrations

from conversations.search.index import Source
from conversations.search.upkeep import index_of

SOURCES = (  # as they are at this migration
    Source("conversations_message", "text_key", "author_id"),
    Source("conversations_conversation", "title_key", "title_author_id"),
)


def create_indexes(*_: Any) -> None:
    for source in SOURCES:
        index_of(source).create()


def drop_indexes(*_: Any) -> None:
    for source in SOURCES:
        index_of(source).drop()


class Migration(migrations.Migration):
    dependencies = [("conversations", "0001_initial")]

    operations = [migrations.RunPython(create_indexes, drop_indexes)]
