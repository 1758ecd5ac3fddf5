from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps


def keep_first_run_link_closed(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """It is in old logs, so an upgrade must not make it work again."""
    installations = apps.get_model("accounts", "Installation").objects
    installations.update(has_had_administrator=models.F("has_had_accounts"))


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="installation",
            name="has_had_administrator",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="user",
            name="access_ended_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="user",
            name="unconfirmed_email",
            field=models.EmailField(
                blank=True,
                db_default="",
                default="",
                editable=False,
                max_length=254,
                verbose_name="unconfirmed address",
            ),
        ),
        migrations.RunPython(keep_first_run_link_closed, migrations.RunPython.noop),
    ]
