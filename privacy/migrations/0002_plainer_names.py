from django.conf import settings
from django.db import migrations, models
from django.utils import timezone

CHANNELS = [
    ("command", "Command line"),
    ("admin", "Admin"),
    ("settings", "The user's own settings"),
    ("worker", "Automatic"),
]


def person(label: str) -> "models.ForeignKey[models.Model | None]":
    return models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", verbose_name=label
    )


class Migration(migrations.Migration):
    """No table changes, so a worker of the previous release still finds the column `door`."""

    dependencies = [("privacy", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameField("auditentry", "door", "channel"),
                migrations.AlterField(
                    "auditentry",
                    "channel",
                    models.CharField(max_length=8, choices=CHANNELS, db_column="door"),
                ),
                migrations.AlterField(
                    "auditentry", "at", models.DateTimeField("time", default=timezone.now, db_index=True)
                ),
                migrations.AlterField("auditentry", "actor", person("done by")),
                migrations.AlterField("auditentry", "subject", person("whose data")),
                migrations.AlterField(
                    "subjectrequest",
                    "extended",
                    models.BooleanField(
                        default=False,
                        help_text="Tick this if you extended the deadline by two months "
                        "and told the person why.",
                    ),
                ),
                migrations.AlterModelOptions(
                    "auditentry",
                    {
                        "verbose_name_plural": "audit entries",
                        "default_permissions": ("view",),
                        "permissions": [
                            ("export_user", "Can export a user's data"),
                            ("erase_user", "Can erase a user"),
                            ("hold_user", "Can place a legal hold or a restriction on a user"),
                            ("read_content", "Can read and search people's messages"),
                            ("erase_content", "Can erase single messages and titles"),
                        ],
                    },
                ),
            ]
        )
    ]
