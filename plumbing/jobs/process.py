"""The child's side of a leased job: one attempt."""

from uuid import UUID

import django
import structlog
from django.db import connections
from django.utils.module_loading import import_string

from plumbing.jobs import relay

logger = structlog.get_logger(__name__)


def main(kind: str, job: str, claim: str, pipe: str) -> None:
    relay.connect(int(pipe))
    django.setup()
    try:
        import_string(kind).attempt(UUID(claim))
    except Exception:
        logger.exception("job_failed", kind=kind, job=job)
    finally:
        connections.close_all()
