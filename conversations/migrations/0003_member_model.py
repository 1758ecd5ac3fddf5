from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("conversations", "0002_search"),
    ]

    operations = [
        migrations.AddField(
            model_name="member",
            name="model_reference",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                help_text="Where their next message goes.",
                max_length=500,
            ),
        ),
    ]
