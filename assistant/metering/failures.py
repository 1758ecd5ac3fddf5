"""Tells administrators of calls that failed or hung, in the log and in the admin."""

import asyncio
import contextlib
from datetime import timedelta
from uuid import UUID

import structlog
from django.db import IntegrityError
from django.utils import timezone

from assistant.catalog.available import EMBEDDED, AvailableModel
from assistant.models import Endpoint, ProviderFailure
from plumbing import database
from plumbing.errors import Unavailable
from providers.base import ProviderError

logger = structlog.get_logger(__name__)

KEPT_DAYS = 7
# These word their errors themselves. An operator's own class may quote the server, and so the prompt.
OUR_PROVIDERS = (*Endpoint.Protocol.values, EMBEDDED)

_reporting: set[asyncio.Task[None]] = set()


async def report(model: AvailableModel, error: ProviderError, reply: UUID | None) -> None:
    cause = error.message if model.provider.name in OUR_PROVIDERS else ""
    await record(model, reply, error.code[:100], cause)


def report_silence(model: AvailableModel, reply: UUID | None, seconds: float) -> None:
    cause = f"The model had sent nothing for {seconds:g} seconds. The call went on."
    _reporting.add(task := asyncio.create_task(record(model, reply, "silent", cause)))
    task.add_done_callback(_reporting.discard)


async def record(model: AvailableModel, reply: UUID | None, code: str, cause: str) -> None:
    failure = {"provider": model.provider_name, "model": model.provider.label, "code": code, "cause": cause}
    logger.warning("model_call_failed", **failure, **({"stream": str(reply)} if reply else {}))
    with contextlib.suppress(Unavailable, IntegrityError):  # the provider may have been deleted meanwhile
        await database.writes.run(ProviderFailure.objects.create, endpoint_id=model.endpoint, **failure)


def forget_old() -> None:
    """A worker's job."""
    ProviderFailure.objects.filter(created_at__lt=timezone.now() - timedelta(days=KEPT_DAYS)).delete()
