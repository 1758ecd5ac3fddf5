import structlog
from django.conf import settings

from assistant.providers import catalog
from assistant.providers.base import ProviderError

logger = structlog.get_logger(__name__)


async def warm_up() -> None:
    """Starts the model's download with the worker, so that the first question seldom waits for it."""
    try:
        await catalog.provider_for(settings.MODEL).prepare(_nobody_waits)
    except ProviderError as error:
        logger.warning("model_not_ready", reason=error.message)


async def _nobody_waits(label: str, fraction: float | None) -> None:
    pass
