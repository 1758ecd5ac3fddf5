import uuid
from decimal import Decimal

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("conversations", "0001_initial"),
        ("streams", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="McpServer",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "name",
                    models.SlugField(
                        help_text="Models know its tools as NAME__TOOL.", max_length=30, unique=True
                    ),
                ),
                ("url", models.CharField(max_length=500, verbose_name="URL")),
                ("sealed_key", models.TextField(blank=True, editable=False)),
                ("enabled", models.BooleanField(default=True)),
                (
                    "for_everyone",
                    models.BooleanField(default=True, help_text="Otherwise only for the groups below."),
                ),
                (
                    "without_approval",
                    models.CharField(
                        blank=True,
                        help_text="Tools' names as the server has them, with spaces between, or * for all.",
                        max_length=4000,
                    ),
                ),
                (
                    "safe_to_repeat",
                    models.CharField(
                        blank=True,
                        help_text="Tools' names as the server has them, with spaces between, or * for all.",
                        max_length=4000,
                    ),
                ),
                (
                    "call_seconds",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(3600),
                        ],
                    ),
                ),
                (
                    "output_characters",
                    models.PositiveIntegerField(
                        blank=True, null=True, validators=[django.core.validators.MinValueValidator(1)]
                    ),
                ),
                ("groups", models.ManyToManyField(blank=True, related_name="+", to="auth.group")),
            ],
            options={
                "verbose_name": "MCP server",
            },
        ),
        migrations.CreateModel(
            name="Endpoint",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "name",
                    models.SlugField(help_text="Its models are known in the API as NAME:MODEL.", unique=True),
                ),
                (
                    "protocol",
                    models.CharField(
                        choices=[
                            ("openai", "OpenAI Chat Completions, and compatible servers"),
                            ("openai-responses", "OpenAI Responses"),
                            ("anthropic", "Anthropic Messages"),
                        ],
                        max_length=20,
                    ),
                ),
                ("base_url", models.CharField(max_length=500, verbose_name="URL")),
                ("sealed_key", models.TextField(blank=True, editable=False)),
            ],
            options={
                "verbose_name": "provider",
            },
        ),
        migrations.CreateModel(
            name="ChatModel",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "endpoint",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chat_models",
                        to="assistant.endpoint",
                        verbose_name="provider",
                    ),
                ),
                ("name", models.CharField(help_text="As the provider knows it.", max_length=200)),
                (
                    "label",
                    models.CharField(
                        blank=True, help_text="What users see, if not its name.", max_length=100
                    ),
                ),
                ("enabled", models.BooleanField(default=True)),
                (
                    "for_everyone",
                    models.BooleanField(default=True, help_text="Otherwise only for the groups below."),
                ),
                (
                    "context_tokens",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Older messages are summarised as a conversation nears this.",
                        null=True,
                        validators=[django.core.validators.MinValueValidator(512)],
                    ),
                ),
                (
                    "max_output_tokens",
                    models.PositiveIntegerField(
                        blank=True, null=True, validators=[django.core.validators.MinValueValidator(16)]
                    ),
                ),
                (
                    "input_price",
                    models.DecimalField(
                        decimal_places=4,
                        default=Decimal("0"),
                        help_text="For a million tokens.",
                        max_digits=10,
                        validators=[django.core.validators.MinValueValidator(0)],
                    ),
                ),
                (
                    "output_price",
                    models.DecimalField(
                        decimal_places=4,
                        default=Decimal("0"),
                        help_text="For a million tokens.",
                        max_digits=10,
                        validators=[django.core.validators.MinValueValidator(0)],
                    ),
                ),
                ("sees_images", models.BooleanField(default=False)),
                ("calls_tools", models.BooleanField(default=False)),
                (
                    "prefill",
                    models.BooleanField(
                        default=False, help_text="It can go on from an answer that has begun."
                    ),
                ),
                (
                    "starts_in_reasoning",
                    models.BooleanField(
                        default=False, help_text="It closes a think tag that it never opens."
                    ),
                ),
                (
                    "temperature",
                    models.FloatField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(2),
                        ],
                    ),
                ),
                (
                    "reasoning_effort",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("none", "None"),
                            ("minimal", "Minimal"),
                            ("low", "Low"),
                            ("medium", "Medium"),
                            ("high", "High"),
                        ],
                        max_length=7,
                    ),
                ),
                ("groups", models.ManyToManyField(blank=True, related_name="+", to="auth.group")),
            ],
            options={
                "verbose_name": "model",
                "constraints": [
                    models.UniqueConstraint(fields=("endpoint", "name"), name="one_model_per_name")
                ],
            },
        ),
        migrations.CreateModel(
            name="Defaults",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("system_prompt", models.TextField(blank=True, max_length=50000)),
                (
                    "default_model",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="assistant.chatmodel",
                    ),
                ),
                (
                    "monthly_budget",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        help_text="For each user who has none of their own. Empty for no limit.",
                        max_digits=10,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                    ),
                ),
                (
                    "currency",
                    models.CharField(
                        default="USD", help_text="That of all prices and budgets.", max_length=8
                    ),
                ),
            ],
            options={
                "verbose_name": "defaults",
                "verbose_name_plural": "defaults",
            },
        ),
        migrations.CreateModel(
            name="Preferences",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="preferences",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("instructions", models.TextField(blank=True, max_length=20000)),
                (
                    "recall",
                    models.BooleanField(
                        default=True, help_text="Models may look into earlier conversations."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SavedAssistant",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="saved_assistants",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("instructions", models.TextField(max_length=20000)),
                (
                    "model",
                    models.CharField(blank=True, help_text="Empty for each user's default.", max_length=400),
                ),
                (
                    "group",
                    models.ForeignKey(
                        blank=True,
                        help_text="Who else may use it.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="auth.group",
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Budget",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="budget",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "monthly",
                    models.DecimalField(
                        blank=True,
                        decimal_places=4,
                        help_text="Empty for no limit.",
                        max_digits=10,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Reservation",
            fields=[
                ("reply", models.UUIDField(primary_key=True, serialize=False)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("amount", models.PositiveBigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Usage",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "purpose",
                    models.CharField(
                        choices=[("reply", "Reply"), ("title", "Title"), ("summary", "Summary")],
                        default="reply",
                        max_length=7,
                    ),
                ),
                (
                    "reply",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="calls",
                        to="conversations.message",
                    ),
                ),
                (
                    "bytes_before",
                    models.PositiveIntegerField(default=0, help_text="How much of the reply there was."),
                ),
                ("provider", models.CharField(max_length=50)),
                ("model", models.CharField(max_length=500)),
                (
                    "host",
                    models.CharField(
                        blank=True, help_text="Who got the prompt; empty for this server.", max_length=300
                    ),
                ),
                ("input_tokens", models.PositiveBigIntegerField()),
                ("output_tokens", models.PositiveBigIntegerField(default=0)),
                ("estimated", models.BooleanField(default=True)),
                (
                    "input_price",
                    models.DecimalField(
                        decimal_places=4,
                        default=Decimal("0"),
                        help_text="For a million tokens, at the time.",
                        max_digits=10,
                        validators=[django.core.validators.MinValueValidator(0)],
                    ),
                ),
                (
                    "output_price",
                    models.DecimalField(
                        decimal_places=4,
                        default=Decimal("0"),
                        help_text="For a million tokens, at the time.",
                        max_digits=10,
                        validators=[django.core.validators.MinValueValidator(0)],
                    ),
                ),
                (
                    "cost",
                    models.PositiveBigIntegerField(
                        blank=True, help_text="Empty until it is settled.", null=True
                    ),
                ),
                ("created_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
            options={
                "verbose_name_plural": "usage",
                "default_permissions": ("view",),
                "indexes": [
                    models.Index(fields=["user", "created_at"], name="usage_of_user"),
                    models.Index(
                        condition=models.Q(("cost", None)), fields=["created_at"], name="unsettled_usage"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="LiveReply",
            fields=[],
            options={
                "verbose_name_plural": "live replies",
                "permissions": [("stop_livereply", "Can stop anyone's reply")],
                "proxy": True,
                "default_permissions": ("view",),
            },
            bases=("streams.streamsession",),
        ),
        migrations.CreateModel(
            name="ToolRun",
            fields=[
                ("id", models.UUIDField(editable=False, primary_key=True, serialize=False)),
                (
                    "reply",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tool_runs",
                        to="conversations.message",
                    ),
                ),
                ("tool", models.CharField(max_length=64)),
                ("arguments", models.JSONField()),
                ("epoch", models.PositiveIntegerField(help_text="Of the worker that started it.")),
                (
                    "result",
                    models.JSONField(
                        blank=True, help_text="Also when it came after the reply's end.", null=True
                    ),
                ),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Disclosure",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "call",
                    models.UUIDField(
                        help_text="No key, since this must outlast the erasure of whoever asked."
                    ),
                ),
                ("provider", models.CharField(max_length=50)),
                ("model", models.CharField(max_length=500)),
                ("host", models.CharField(blank=True, max_length=300)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("call", "user"), name="one_disclosure_per_call")
                ],
            },
        ),
    ]
