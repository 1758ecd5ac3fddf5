"""What a restore must not undo of the handling of requests."""

from plumbing.journal import rows
from privacy import audit, holds, register  # noqa: F401 - they register their own decisions
from privacy.cases import actions, changes  # noqa: F401
from privacy.content import permits  # noqa: F401
from privacy.erasure import account  # noqa: F401
from privacy.models import Export, SubjectRequest

rows.record_deletions(Export, SubjectRequest)
