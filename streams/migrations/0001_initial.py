import django.db.models.deletion
import django.db.models.functions.datetime
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.STREAMS["message_model"]),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="StreamSession",
            fields=[
                (
                    "message",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="session",
                        serialize=False,
                        to=settings.STREAMS["message_model"],
                    ),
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
                    "parent",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="children",
                        to="streams.streamsession",
                    ),
                ),
                (
                    "lane",
                    models.CharField(
                        help_text="Sessions in one lane run one at a time, in order.", max_length=64
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("streaming", "Streaming"),
                            ("waiting", "Waiting"),
                            ("complete", "Complete"),
                            ("canceled", "Canceled"),
                            ("failed", "Failed"),
                        ],
                        default="queued",
                        max_length=9,
                    ),
                ),
                ("error", models.JSONField(blank=True, null=True)),
                (
                    "epoch",
                    models.PositiveIntegerField(
                        default=0, help_text="Raised by every claim and by the ending."
                    ),
                ),
                ("lease_expires_at", models.DateTimeField(blank=True, null=True)),
                ("lost_leases", models.PositiveSmallIntegerField(default=0)),
                ("seconds_run", models.FloatField(default=0)),
                ("stop_requested", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                ("started_at", models.DateTimeField(blank=True, null=True)),
                ("paused_at", models.DateTimeField(blank=True, null=True)),
                ("ended_at", models.DateTimeField(blank=True, null=True)),
                ("final_length", models.PositiveIntegerField(blank=True, null=True)),
                (
                    "log",
                    models.CharField(
                        choices=[("raw", "Raw"), ("compact", "Compact"), ("pruned", "Pruned")],
                        default="raw",
                        max_length=7,
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("ended_at", None)),
                        fields=["lane", "created_at"],
                        name="unfinished_by_lane",
                    ),
                    models.Index(
                        condition=models.Q(("ended_at", None)), fields=["user"], name="unfinished_by_user"
                    ),
                    models.Index(
                        condition=models.Q(("parent__isnull", False)),
                        fields=["parent"],
                        name="children_of_session",
                    ),
                    models.Index(fields=["log", "ended_at"], name="logs_by_age"),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("ended_at", None), ("started_at__isnull", False)),
                        fields=("lane",),
                        name="one_started_session_per_lane",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            models.Q(("ended_at", None), ("status__in", ("queued", "streaming", "waiting"))),
                            models.Q(
                                models.Q(("status__in", ("queued", "streaming", "waiting")), _negated=True),
                                ("ended_at__isnull", False),
                            ),
                            _connector="OR",
                        ),
                        name="ended_if_and_only_if_final",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="FrameBatch",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "session_id",
                        "first_seq",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="batches",
                        to="streams.streamsession",
                    ),
                ),
                ("first_seq", models.PositiveIntegerField()),
                ("count", models.PositiveIntegerField()),
                ("size", models.PositiveIntegerField(help_text="Bytes before compression.")),
                ("compressed", models.BooleanField(default=False)),
                ("data", models.BinaryField()),
            ],
        ),
    ]
