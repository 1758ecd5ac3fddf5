import structlog
from django.conf import settings

from assistant.catalog.available import default_row, from_row
from assistant.models import ChatModel
from plumbing import database
from providers.base import ProviderError
from toolkit.mcp import pool

logger = structlog.get_logger(__name__)


async def warm_up() -> None:
    """Starts MCP servers and the model's download with the worker, so that a question seldom waits."""
    await pool.connect()
    for_everyone = ChatModel.objects.filter(enabled=True, for_everyone=True, endpoint__isnull=False)
    if settings.MODEL_IS_SET or not await database.reads.run_with_retry(for_everyone.exists):
        try:
            await from_row(default_row(settings.MODEL)).provider.prepare(_nobody_waits)
        except ProviderError as error:
            logger.warning("model_not_ready", reason=error.message)


async def _nobody_waits(label: str, fraction: float | None) -> None:
    pass
