from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0005_first_messages"),
    ]

    operations = [
        migrations.AlterField(
            model_name="import",
            name="attempts",
            field=models.PositiveSmallIntegerField(default=0, help_text="Since the last lasting progress."),
        ),
        migrations.AlterField(
            model_name="import",
            name="lease_expires_at",
            field=models.DateTimeField(help_text="No worker takes it before this time.", null=True),
        ),
    ]
