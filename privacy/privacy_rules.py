"""What the handling of requests itself leaves behind."""

from uuid import UUID

from django.db.models import Q

from plumbing.privacy_registry import NOT_PROSE, Impersonal, Personal, Retention, Row, Stage, register
from privacy.export.queue import KEPT_DAYS, delete_exports, expire_exports
from privacy.models import AuditEntry, Erasure, ErasureJob, Export, Scrub, SubjectRequest


def _unlink_requests(user: UUID) -> None:
    SubjectRequest.objects.filter(user=user).update(user=None, notes="")


def _unlink_audit_trail(user: UUID) -> None:
    AuditEntry.objects.filter(actor=user).update(actor=None)
    AuditEntry.objects.filter(subject=user).update(subject=None)


def _without_others(entry: Row, user: UUID) -> Row:
    if entry["subject"] != user:
        entry |= {"subject": None, "detail": {}}
    return entry | ({} if entry["actor"] == user else {"actor": None})


register(
    Personal(
        model=Export,
        name="exports",
        holds="Exports of your data",
        subject="user",
        exported=("id", "user", "channel", "status", "percent", "created_at", "expires_at"),
        exported_as={"channel": "door"},
        withheld={
            "file": "It is an earlier copy of this export.",
            "claim": "It is a worker's bookkeeping.",
            "attempts": "It is a worker's bookkeeping.",
            "lease_expires_at": "It is a worker's bookkeeping.",
        },
        retention=Retention(lambda: f"An export is deleted after {KEPT_DAYS} days.", expire_exports),
        erase=delete_exports,
        erasure="Deleted with their files, whether finished or under way.",
        stays_behind="They can be built again.",
        stage=Stage.REQUESTS,
    ),
    Personal(
        model=SubjectRequest,
        name="requests",
        holds="Your requests about your data",
        subject="user",
        exported=("id", "kind", "user", "received_on", "extended", "answered_on", "notes"),
        erase=_unlink_requests,
        erasure="The kind and the dates stay, without the user and the notes.",
        stage=Stage.REQUESTS,
        not_searched={"notes": "Staff wrote them, and read them in the register of requests."},
    ),
    Personal(
        model=AuditEntry,
        name="audit_trail",
        holds="What was done with your data, and what you did with other people's",
        subject="subject",
        also=lambda user: Q(actor=user),
        other_keys=("actor",),
        exported=("id", "at", "action", "channel", "actor", "subject", "detail"),
        exported_as={"channel": "door"},
        present=_without_others,
        erase=_unlink_audit_trail,
        erasure="The entries stay, without the user.",
        stage=Stage.REQUESTS,
        not_searched={"detail": NOT_PROSE},
    ),
    Impersonal(model=Erasure, reason="A random id that leads to nothing, two times, and counts."),
    Impersonal(
        model=ErasureJob,
        reason="The receipts of erasures that still have rows to remove.",
        fields_behind=("claim", "lease_expires_at"),
    ),
    Impersonal(model=Scrub, reason="When deleted text was cleared out of the database's bytes."),
)
