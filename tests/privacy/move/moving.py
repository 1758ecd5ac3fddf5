"""Running a move, comparing what it moved, and tampering with its archive."""

import hashlib
import io
import json
import uuid
import zipfile
from datetime import UTC, datetime

import pytest
from django.contrib.auth.models import Permission
from django.contrib.contenttypes.models import ContentType
from django.core.management import CommandError, call_command

from accounts.models import Installation
from plumbing.models import PendingDecision
from plumbing.privacy_registry import registry
from streams.batch import encode, pack
from streams.models import FrameBatch, StreamSession

MOMENT = datetime(2024, 2, 29, 23, 59, 59, 123456, UTC)
AWKWARD = {"text": 'a\nb\u2028"\\ 🦓', "numbers": [2**70, 0.1, -1], "": {"nothing": None, "true": True}}
HALF_SAID = [
    {"type": "start"},
    {"type": "text-start", "id": "t"},
    {"type": "text-delta", "id": "t", "delta": "half said"},
]
USERS, MESSAGES = "tables/accounts.user.jsonl", "tables/conversations.message.jsonl"


def run(*arguments):
    call_command(*arguments, stdout=(output := io.StringIO()))
    return output.getvalue()


def half_said(client):
    reply = uuid.UUID(client.send()["id"])
    StreamSession.objects.filter(pk=reply).update(
        status="streaming", started_at=MOMENT, lease_expires_at=MOMENT
    )
    FrameBatch.objects.bulk_create(FrameBatch.holding(reply, b) for b in pack(0, map(encode, HALF_SAID)))
    return reply


def every_row():
    """With natural keys in place of the ids that each installation gives for itself."""
    kinds = (Permission.objects.select_related(), ContentType.objects.all())
    natural = {rows.model: {row.pk: row.natural_key() for row in rows} for rows in kinds}
    moving = [
        rule for rule in registry.values() if not rule.stays_behind and rule.model is not PendingDecision
    ]
    return {rule.model: rows_of(rule, natural) for rule in moving}


def rows_of(rule, natural):
    if rule.model in natural:
        return set(natural[rule.model].values())
    fields = [field for field in rule.model._meta.concrete_fields if field.name not in rule.fields_behind]
    rows = rule.model._base_manager.order_by("pk").values_list(*(field.attname for field in fields))
    return [
        [
            natural.get(field.related_model, {}).get(value, value) if field.is_relation else value
            for field, value in zip(fields, row, strict=True)
        ]
        for row in rows
    ]


def rezip(path, change):
    with zipfile.ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in change(entries).items():
            archive.writestr(name, data)


def forge(path, *, entry=None, replacing=None, **changes):
    """Changes an archive and keeps its checksums right. Each other change is a function of the old value."""

    def change(entries):
        manifest = json.loads(entries["manifest.json"])
        if entry:
            assert replacing[0] in entries[entry]
            entries[entry] = entries[entry].replace(*replacing)
            manifest["checksums"][entry] = hashlib.sha256(entries[entry]).hexdigest()
        manifest |= {key: change(manifest[key]) for key, change in changes.items()}
        return entries | {"manifest.json": json.dumps(manifest)}

    rezip(path, change)


def refusal(path):
    """The sentence with which an import fails. It must have changed nothing."""
    Installation.load()
    before = every_row()
    with pytest.raises(CommandError) as raised:
        run("import_instance", path)
    assert every_row() == before
    assert "\n" not in str(raised.value)
    return str(raised.value)
