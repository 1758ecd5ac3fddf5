import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("assistant", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="chatmodel",
            name="cache_read_price",
            field=models.DecimalField(
                blank=True,
                decimal_places=4,
                help_text="For a million tokens from the provider's prompt cache. Empty for the input price, or a tenth of it with the Anthropic protocol.",
                max_digits=10,
                null=True,
                validators=[django.core.validators.MinValueValidator(0)],
            ),
        ),
        migrations.AddField(
            model_name="chatmodel",
            name="cache_write_price",
            field=models.DecimalField(
                blank=True,
                decimal_places=4,
                help_text="For a million tokens that go into that cache. Empty for the input price, or a quarter more with the Anthropic protocol.",
                max_digits=10,
                null=True,
                validators=[django.core.validators.MinValueValidator(0)],
            ),
        ),
        migrations.AddField(
            model_name="chatmodel",
            name="free",
            field=models.BooleanField(
                db_default=False, default=False, help_text="It costs nothing, so no budget limits it."
            ),
        ),
        migrations.AddField(
            model_name="usage",
            name="cache_read_price",
            field=models.DecimalField(
                blank=True,
                decimal_places=4,
                help_text="Likewise. Empty for the input price.",
                max_digits=10,
                null=True,
                validators=[django.core.validators.MinValueValidator(0)],
            ),
        ),
        migrations.AddField(
            model_name="usage",
            name="cache_read_tokens",
            field=models.PositiveBigIntegerField(db_default=0, default=0, help_text="Of the input."),
        ),
        migrations.AddField(
            model_name="usage",
            name="cache_write_price",
            field=models.DecimalField(
                blank=True,
                decimal_places=4,
                help_text="Likewise. Empty for the input price.",
                max_digits=10,
                null=True,
                validators=[django.core.validators.MinValueValidator(0)],
            ),
        ),
        migrations.AddField(
            model_name="usage",
            name="cache_write_tokens",
            field=models.PositiveBigIntegerField(db_default=0, default=0, help_text="Of the input."),
        ),
        migrations.AlterField(
            model_name="chatmodel",
            name="endpoint",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="chat_models",
                to="assistant.endpoint",
                verbose_name="provider",
            ),
        ),
        migrations.AlterField(
            model_name="chatmodel",
            name="for_everyone",
            field=models.BooleanField(
                default=True,
                help_text="Ticking a group below turns this off, so that only the ticked groups may use it.",
            ),
        ),
        migrations.AlterField(
            model_name="disclosure",
            name="provider",
            field=models.CharField(max_length=300),
        ),
        migrations.AlterField(
            model_name="mcpserver",
            name="for_everyone",
            field=models.BooleanField(
                default=True,
                help_text="Ticking a group below turns this off, so that only the ticked groups may use it.",
            ),
        ),
        migrations.AlterField(
            model_name="reservation",
            name="reply",
            field=models.UUIDField(
                help_text="For a title or a summary, the call's own id.", primary_key=True, serialize=False
            ),
        ),
        migrations.AlterField(
            model_name="usage",
            name="provider",
            field=models.CharField(max_length=300),
        ),
        migrations.AlterField(
            model_name="usage",
            name="purpose",
            field=models.CharField(
                choices=[("reply", "Reply"), ("title", "Title"), ("summary", "Summary"), ("test", "Test")],
                default="reply",
                max_length=7,
            ),
        ),
        migrations.CreateModel(
            name="ProviderFailure",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("provider", models.CharField(max_length=300)),
                ("model", models.CharField(max_length=500)),
                ("code", models.CharField(max_length=100)),
                ("cause", models.TextField(blank=True)),
                (
                    "created_at",
                    models.DateTimeField(
                        db_index=True, default=django.utils.timezone.now, verbose_name="time"
                    ),
                ),
                (
                    "endpoint",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="failures",
                        to="assistant.endpoint",
                    ),
                ),
            ],
            options={
                "verbose_name": "failed call",
                "default_permissions": ("view",),
            },
        ),
    ]
