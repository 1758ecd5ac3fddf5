"""The accounts."""

from collections.abc import Iterator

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
