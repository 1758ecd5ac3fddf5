from django.db import migrations, models

CHANNELS = [
    ("command", "Command line"),
    ("admin", "Admin"),
    ("settings", "The user's own settings"),
    ("worker", "Automatic"),
]


class Migration(migrations.Migration):
    """No table changes, so a worker of the previous release still finds the column `door`."""

    dependencies = [("privacy", "0003_job_shape")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField("export", "door", "channel"),
                migrations.AlterField(
                    "export", "channel", models.CharField(max_length=8, choices=CHANNELS, db_column="door")
                ),
            ]
        )
    ]
