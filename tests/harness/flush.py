"""Empties the database after a test that commits. Django's own way takes longer than most tests."""

from django.apps import apps
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection, transaction

MADE_AFTER_MIGRATING = {"auth_permission", "django_content_type"}


def flush():
    tables = set(connection.introspection.django_table_names()) - MADE_AFTER_MIGRATING
    with transaction.atomic(), connection.cursor() as cursor:
        for table in sorted(tables):
            cursor.execute(f"DELETE FROM {table}")
    content_types = apps.get_model("contenttypes.ContentType").objects
    content_types.clear_cache()  # a test may have made them anew, under other ids
    if content_types.count() < len(apps.get_models()):
        emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)
