"""The audit entries and erasures so far are queued for the journal, under their own ids."""

from typing import Any

import msgspec
from django.db import migrations, models


def facts_of(entry: Any) -> Any:
    facts = {name: getattr(entry, name) for name in ("id", "at", "action", "channel", "detail")}
    people = {
        "actor": entry.actor_id or entry.actor_receipt,
        "subject": entry.subject_id or entry.subject_receipt,
    }
    return msgspec.to_builtins(facts | people)


def queue(apps: Any, _: Any) -> None:
    pending = apps.get_model("plumbing", "PendingDecision")
    entries = apps.get_model("privacy", "AuditEntry").objects.order_by("at")
    receipts = apps.get_model("privacy", "Erasure").objects.order_by("started_at")
    rows = [
        *(pending(key=each.pk, kind="audited", facts=facts_of(each)) for each in entries),
        *(pending(key=each.pk, kind="user_erased", facts={"user": str(each.pk)}) for each in receipts),
    ]
    pending.objects.bulk_create(rows, batch_size=500, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [
        ("plumbing", "0002_journal"),
        ("privacy", "0006_reading_permits"),
    ]

    operations = [
        migrations.AlterField(
            model_name="auditentry",
            name="action",
            field=models.CharField(
                choices=[
                    ("export", "Asked for an export"),
                    ("download", "Downloaded an export"),
                    ("erase", "Erased an account"),
                    ("hold", "Placed a legal hold"),
                    ("release", "Lifted a legal hold"),
                    ("restrict", "Restricted processing"),
                    ("unrestrict", "Lifted a restriction"),
                    ("read", "Read messages"),
                    ("ask_to_read", "Stated a reason to read"),
                    ("consent", "Consented to a reading"),
                    ("refuse_reading", "Refused a reading"),
                    ("refuse_erasure", "Was refused an erasure"),
                    ("delete", "Deleted something in the admin"),
                    ("grant", "Gave permissions"),
                    ("revoke", "Took permissions away"),
                    ("reset_link", "Made a password reset link"),
                    ("set_password", "Set someone's password"),
                    ("set_address", "Changed someone's e-mail address"),
                    ("two_factor_off", "Turned off two-factor codes"),
                    ("search", "Searched for a name"),
                    ("erase_message", "Erased a message"),
                    ("erase_title", "Erased a title"),
                    ("export_instance", "Exported the installation"),
                    ("backup", "Made a backup"),
                    ("restore", "Restored a backup"),
                    ("journal_lost", "Went on without the latest journal"),
                ],
                max_length=15,
            ),
        ),
        migrations.RunPython(queue, migrations.RunPython.noop),
    ]
