"""What Art. 15(1)(a) to (h) and 15(2) say that a person must be told, along with their data."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import Max, Min

from assistant.models import Disclosure, Usage
from assistant.tools.runs import TOOL_SERVER
from conversations.attachments.limits import UNSENT_DAYS
from conversations.models import TEMPORARY_HOURS, Member
from plumbing.privacy_registry import personal_rules
from privacy.retention import SIGN_IN_DAYS

NOT_STATED = "The operator has not stated this. You can ask them."


def statement(user: UUID) -> dict[str, Any]:
    operator = settings.PRIVACY_STATEMENT
    recipients = _recipients(user)
    return {
        "controller": operator["controller"] or NOT_STATED,
        "contact": operator["contact"] or NOT_STATED,
        "purposes": operator["purposes"],
        "categories": [rule.holds for rule in personal_rules()],
        "recipients": {
            "model_providers": [each for each in recipients if each["provider"] != TOOL_SERVER],
            "others": [
                *(_tool_server(each) for each in recipients if each["provider"] == TOOL_SERVER),
                *_members(user),
                "Staff who are permitted to, on the audit trail.",
                *filter(None, [operator["recipients"]]),
            ],
        },
        "retention": _retention(),
        "rights": (
            "You may ask the controller to correct or erase your data, or to restrict its processing, "
            "and you may object to the processing. You can erase your account yourself, in its settings."
        ),
        "complaint": "You may complain to a data protection authority. " + operator["authority"],
        "source": (
            "The data comes from you, from your browser, from the administrators who keep your account, "
            "and from the models that answered you."
        ),
        "automated_decisions": operator["automated_decisions"],
        "transfer_safeguards": operator["transfer_safeguards"] or NOT_STATED,
    }


def _recipients(user: UUID) -> list[dict[str, Any]]:
    """From the calls that were really made, not from what is configured."""
    found: dict[tuple[str, ...], dict[str, Any]] = {}
    for calls in (Usage.objects.filter(user=user), Disclosure.objects.filter(user=user)):
        spans = calls.values("provider", "model", "host").annotate(
            first=Min("created_at"), last=Max("created_at")
        )
        for span in spans:
            known = found.setdefault((span["host"], span["provider"], span["model"]), dict(span))
            known |= {"first": min(known["first"], span["first"]), "last": max(known["last"], span["last"])}
    return [found[key] for key in sorted(found)]


def _tool_server(span: dict[str, Any]) -> str:
    where = (
        f"at {span['host']}" if span["host"] else "a program on this server, which may call other services"
    )
    return (
        f"The tool server “{span['model']}”, {where}, "
        f"from {span['first']:%Y-%m-%d} to {span['last']:%Y-%m-%d}. "
        "It received what a model wrote for it in conversations that you wrote in."
    )


def _members(user: UUID) -> list[str]:
    shared = Member.objects.filter(conversation__in=Member.objects.filter(user=user).values("conversation"))
    count = shared.exclude(user=user).values("conversation").distinct().count()
    return [f"The other members of the conversations that you share or shared ({count} at present)."]


def _retention() -> str:
    days = settings.RETENTION_DAYS
    conversations = f"{days} days after its last message" if days else "when its owner deletes it"
    return (
        f"A conversation is deleted {conversations}, and a temporary one {TEMPORARY_HOURS} hours after its "
        f"last message. A file goes with its message, or after {UNSENT_DAYS} days if it is never sent. "
        f"Sign-ins are kept for {SIGN_IN_DAYS} days. The rest stays until your account is "
        "erased. A legal hold or a restriction suspends these periods."
    )
