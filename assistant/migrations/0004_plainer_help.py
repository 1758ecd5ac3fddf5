from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("assistant", "0003_groups_and_provider_names"),
    ]

    operations = [
        migrations.AlterField(
            model_name="chatmodel",
            name="prefill",
            field=models.BooleanField(
                default=False, help_text="Tick this if the model can continue a partial answer."
            ),
        ),
        migrations.AlterField(
            model_name="chatmodel",
            name="starts_in_reasoning",
            field=models.BooleanField(
                default=False,
                help_text="Tick this if its replies show their reasoning, up to a closing think tag.",
            ),
        ),
        migrations.AlterField(
            model_name="defaults",
            name="currency",
            field=models.CharField(
                default="USD", help_text="Shown beside all prices and budgets.", max_length=8
            ),
        ),
    ]
