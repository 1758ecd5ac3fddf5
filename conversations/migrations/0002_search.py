from collections.abc import Callable
from itertools import islice
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from conversations.prose import prose_of
from conversations.search.index import SOURCES
from conversations.search.keys import search_key
from conversations.search.upkeep import index_of


def make_keys(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    _make_keys(apps.get_model("conversations", "Conversation"), "title_key", "title", str)
    _make_keys(apps.get_model("conversations", "Message"), "text_key", "parts", prose_of)
    schema_editor.connection.check_constraints()  # PostgreSQL indexes no table that has checks pending


def _make_keys(model: Any, key: str, column: str, text: Callable[[Any], str]) -> None:
    ids = iter(list(model.objects.values_list("pk", flat=True)))
    while some := list(islice(ids, 200)):
        rows = model.objects.filter(pk__in=some).values_list("pk", column)
        keyed = [model(pk=pk, **{key: search_key(text(value))}) for pk, value in rows]
        model.objects.bulk_update(keyed, [key])


def create_indexes(*_: Any) -> None:
    for source in SOURCES:
        index_of(source).create()


def drop_indexes(*_: Any) -> None:
    for source in SOURCES:
        index_of(source).drop()


class Migration(migrations.Migration):
    dependencies = [("conversations", "0001_initial")]

    operations = [
        migrations.RunPython(make_keys, migrations.RunPython.noop),
        migrations.RunPython(create_indexes, drop_indexes),
    ]
