"""What the handling of requests itself leaves behind."""

from uuid import UUID

from django.db.models import Q

from plumbing.privacy_registry import (
    NOT_PROSE,
    Impersonal,
    Personal,
    Retention,
    Row,
    Stage,
    emptying,
    register,
)
from privacy.cases import actions as cases
from privacy.content import permits
from privacy.export.queue import KEPT_DAYS, delete_exports, expire_exports
from privacy.models import (
    AuditEntry,
    Backup,
    Case,
    Channel,
    Erasure,
    ErasureJob,
    Export,
    Finding,
    ReadingPermit,
    Scrub,
    SubjectRequest,
)

SOMEONE_ELSE = "It is another person's id."
CASES_KEPT = (
    "The names that staff searched for are deleted when they close the case, "
    f"or else {cases.DAYS_OPEN_AFTER_ANSWER} days after your request was answered."
)


def _unlink_requests(user: UUID) -> None:
    SubjectRequest.objects.filter(user=user).update(user=None, notes="")


def _erase_permits(user: UUID) -> None:
    permits.erase(user)
    cases.forget_in_reasons(user)


def _unlink_audit_trail(user: UUID) -> None:
    AuditEntry.objects.filter(actor=user).update(actor=None, actor_receipt=user)
    AuditEntry.objects.filter(subject=user).update(subject=None, subject_receipt=user)


def _without_others(entry: Row, user: UUID) -> Row:
    if entry["subject"] != user:
        entry |= {"subject": None, "detail": {}}
    return entry | ({} if entry["actor"] == user else {"actor": None})


def _who_acted(entry: Row) -> str:
    if entry["actor"]:
        return "You"
    return "The server itself" if entry["door"] == Channel.WORKER else "Staff"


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
            **dict.fromkeys(
                ("claim", "attempts", "lease_expires_at", "inventory", "check_at", "gone_because"),
                "It is a worker's bookkeeping.",
            ),
        },
        retention=Retention(
            lambda: f"An export is deleted after {KEPT_DAYS} days, or when something in it is.",
            expire_exports,
        ),
        erase=delete_exports,
        erasure="Deleted with their files, whether finished or under way.",
        stays_behind="They can be built again.",
        stage=Stage.REQUESTS,
        columns={"Asked for": "created_at", "Kept at most until": "expires_at"},
        voids_export=False,
    ),
    Personal(  # before the requests and the audit trail, through which an erasure finds the permits
        model=ReadingPermit,
        name="reading_permits",
        holds="Your reasons for reading other people's messages, as a member of staff",
        subject="reader",
        other_keys=("export_of", "decided_by"),
        exported=("id", "reader", "conversation", "case", "reason", "status", "created_at", "expires_at"),
        withheld=dict.fromkeys(("export_of", "decided_by"), SOMEONE_ELSE),
        erase=_erase_permits,
        erasure="Deleted, as are the reasons that others gave for reading this person's data. "
        "The reason for someone else's case stays, with this person's names blacked out.",
        stage=Stage.REQUESTS,
        erase_row=emptying("reason"),
        retention=Retention(
            lambda: f"A reason for reading messages is kept for {permits.KEPT_DAYS} days.", permits.expire
        ),
        columns={"Time": "created_at", "Reason": "reason", "Answer": "status"},
    ),
    Personal(  # before the requests too
        model=Case,
        name="cases",
        holds="Searches of everyone's chats for your name, made for your requests",
        subject="request__user",
        other_keys=("officer",),
        exported=("request", "status", "created_at", "searched_at", "redacted", "erased", "closed_at"),
        withheld={
            "names": "They are kept only while the case is open, and the copy that it makes lists them.",
            "officer": SOMEONE_ELSE,
            **dict.fromkeys(
                (
                    "task",
                    "version",
                    "search_result",
                    "scrub",
                    "percent",
                    "claim",
                    "attempts",
                    "lease_expires_at",
                ),
                "It is a worker's bookkeeping.",
            ),
        },
        erase=cases.forget_person,
        erasure="The receipt stays, without the names.",
        fields_behind=("claim", "lease_expires_at"),
        stage=Stage.REQUESTS,
        retention=Retention(lambda: CASES_KEPT, cases.close_forgotten),
        columns={
            "Opened": "created_at",
            "Items blacked out": "redacted",
            "Items erased": "erased",
            "Closed": "closed_at",
        },
    ),
    Personal(
        model=Finding,
        name="findings",
        label="Findings of cases",
        holds="What such a search found, and what was done about it",
        subject="case__request__user",
        exported=("id", "case", "reason", "outcome"),
        withheld=dict.fromkeys(
            ("kind", "row", "conversation", "position", "origin", "ticked"),
            "It points to what other people wrote.",
        ),
        erase=cases.forget_person,
        stage=Stage.REQUESTS,
        columns={},
        voids_export=False,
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
        erase_row=emptying("notes"),
        columns={"Received": "received_on", "Kind": "kind", "Answered": "answered_on", "Notes": "notes"},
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
        withheld=dict.fromkeys(("actor_receipt", "subject_receipt"), SOMEONE_ELSE),
        present=_without_others,
        erase=_unlink_audit_trail,
        erasure="The entries stay, with the receipt's number in place of the user.",
        stage=Stage.REQUESTS,
        not_searched={"detail": NOT_PROSE},
        columns={
            "Time": "at",
            "Who": _who_acted,
            "What": "action",
            "Whose data": lambda entry: "Yours" if entry["subject"] else "Not yours",
        },
        voids_export=False,
    ),
    Impersonal(
        model=Backup,
        reason="When scheduled backups were made, and why one failed.",
        stays_behind="The schedule begins afresh.",
    ),
    Impersonal(model=Erasure, reason="A random id that leads to nothing, two times, and counts."),
    Impersonal(
        model=ErasureJob,
        reason="The receipts of erasures that still have rows to remove.",
        fields_behind=("claim", "lease_expires_at"),
    ),
    Impersonal(model=Scrub, reason="When deleted text was cleared out of the database's bytes."),
)
