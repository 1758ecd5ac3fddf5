"""The accounts, and who answers for them."""

from collections.abc import Iterator

from django.conf import settings

from accounts import administrators, first_run
from chatproject.doctor.findings import Finding, Fine, Note, Problem


def check_administrator() -> Iterator[Finding]:
    missing = administrators.what_is_missing()
    if not missing:
        yield Fine("An administrator can sign in.")
    elif first_run.is_pending():  # nobody has an account, as is right for a new installation
        yield Note(missing)
    else:
        yield Problem(missing)


def check_controller() -> Iterator[Finding]:
    names = {"controller": "STEADYCHAT_CONTROLLER", "contact": "STEADYCHAT_PRIVACY_CONTACT"}
    if unset := [name for key, name in names.items() if not settings.PRIVACY_STATEMENT[key]]:
        yield Note(f"Exports should say who is responsible, and whom to ask: set {' and '.join(unset)}.")
    else:
        yield Fine("Exports say who is responsible, and whom to ask.")
