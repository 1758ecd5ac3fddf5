from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("privacy", "0002_plainer_names"),
    ]

    operations = [
        migrations.AlterField(
            model_name="export",
            name="attempts",
            field=models.PositiveSmallIntegerField(default=0, help_text="Since the last lasting progress."),
        ),
        migrations.AlterField(
            model_name="export",
            name="claim",
            field=models.UUIDField(help_text="Names the attempt that may write.", null=True),
        ),
        migrations.AlterField(
            model_name="export",
            name="lease_expires_at",
            field=models.DateTimeField(help_text="No worker takes it before this time.", null=True),
        ),
    ]
