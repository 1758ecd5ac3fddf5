"""Tests models with a real, small call. A list of models says nothing of keys, credit or tools."""

import asyncio
from collections.abc import Sequence
from uuid import UUID

from asgiref.sync import async_to_sync
from django.contrib import messages
from django.http import HttpRequest

from accounts.signed_in import user_of
from assistant.admin.advice import for_administrator
from assistant.catalog.available import AvailableModel, check_key, from_row
from assistant.metering.side_call import SideCall
from assistant.models import ChatModel, Usage
from plumbing.database import release_connection
from plumbing.errors import DomainError
from providers.base import ProviderError
from providers.prompt import PromptMessage, Request, Tool

PATIENCE_SECONDS = 30.0
TRIAL = SideCall(Usage.Purpose.TEST, most_tokens=2048, most_characters=20)
QUESTION = PromptMessage("user", "This is a test of the connection. Answer only: OK")
TOOL = Tool("current_time", "Gives the time.", {"type": "object", "properties": {}})


def try_models(request: HttpRequest, models: Sequence[ChatModel]) -> None:
    """The calls count as the usage of whoever tests."""
    try:
        for endpoint in {model.endpoint for model in models if model.endpoint}:
            check_key(endpoint)
    except ProviderError as error:
        messages.error(request, error.message)
        return
    user, available = user_of(request).pk, [from_row(row) for row in models]
    release_connection()
    for model, problem in zip(available, async_to_sync(_try_all)(user, available), strict=True):
        if problem:
            messages.error(request, f"The model {model.id} failed. {problem}")
        else:
            messages.success(request, f"The model {model.id} answered.")


async def _try_all(user: UUID, models: list[AvailableModel]) -> list[str]:
    return await asyncio.gather(*(_problem_with(user, model) for model in models))


async def _problem_with(user: UUID, model: AvailableModel) -> str:
    request = Request((QUESTION,), tools=(TOOL,) if model.calls_tools else ())
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            await TRIAL.ask(user, model, request, set())
    except TimeoutError:
        return f"It did not answer within {PATIENCE_SECONDS:g} seconds."
    except DomainError as error:
        return for_administrator(error.code, error.message)
    return ""
