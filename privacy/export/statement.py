"""What Art. 15(1)(a) to (h) and 15(2) say that a person must be told, along with their data."""

from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.conf import settings

from plumbing.privacy_registry import ModelCalls, personal_rules
from privacy.retention import retentions

NOT_STATED = "The operator has not stated this. Ask an administrator of the site."
NONE_NAMED = "The operator has named none."
STAFF = {
    "reason": "Staff who have the permission and state a reason. Your settings show who read what, and when.",
    "consent": "Staff who state a reason, if a second person consents. Your settings show who, and when.",
    "never": "Staff cannot read your messages on this site. Whoever runs the server can reach its database.",
}


def statement(user: UUID) -> dict[str, Any]:
    operator = settings.PRIVACY_STATEMENT
    recipients = [recipient for rule in personal_rules() for recipient in rule.recipients(user)]
    return {
        "controller": operator["controller"] or NOT_STATED,
        "contact": operator["contact"] or NOT_STATED,
        "purposes": operator["purposes"],
        "categories": [rule.holds for rule in personal_rules()],
        "recipients": {
            "model_providers": _merged([each for each in recipients if isinstance(each, ModelCalls)]),
            "others": [
                *(each for each in recipients if isinstance(each, str)),
                STAFF[settings.STAFF_READING],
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
        "transfer_safeguards": operator["transfer_safeguards"] or NONE_NAMED,
    }


def _merged(spans: list[ModelCalls]) -> list[dict[str, Any]]:
    """Several rules may know of calls to the same model."""
    found: dict[tuple[str, ...], dict[str, Any]] = {}
    for span in spans:
        known = found.setdefault((span.host, span.provider, span.model), asdict(span))
        known["first"] = min(known["first"], span.first)
        known["last"] = max(known["last"], span.last)
    return [found[key] for key in sorted(found)]


def _retention() -> str:
    periods = " ".join(retention.statement() for retention in retentions())
    return (
        f"{periods} The rest stays until your account is erased. "
        "A legal hold or a restriction suspends these periods, "
        "except for exports and the short-lived copies of replies."
    )
