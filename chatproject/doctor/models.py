"""Providers and MCP servers. Nothing here makes a model answer, so nothing is charged."""

import asyncio
from collections.abc import Iterator
from datetime import timedelta
from urllib.request import getproxies

from django.conf import settings
from django.db import connection
from django.db.models import Count
from django.utils import timezone

from assistant import catalog
from assistant.catalog import available
from assistant.models import Budget, Defaults, Endpoint, ProviderFailure
from chatproject.doctor.findings import Finding, Fine, Note, Problem
from providers.base import Provider, ProviderError
from toolkit.mcp import inspection

PROVIDER_SECONDS = 10


def check_configured_model() -> Iterator[Finding]:
    provider = available.from_row(available.default_row(settings.MODEL)).provider
    if provider.name == "local":
        yield Note(f"The embedded model, {provider.label}, is not tried here: `steadychat ask` does that.")
        return
    vendor = provider.name.partition("-")[0].upper()
    yield asyncio.run(_ask(provider, settings.MODEL, f"{vendor}_BASE_URL and {vendor}_API_KEY"))


def check_providers() -> Iterator[Finding]:
    yield from _unpriced_models()
    yield from _recent_failures()
    endpoints = list(Endpoint.objects.filter(chat_models__enabled=True).distinct().order_by("name"))
    connection.close()
    yield from asyncio.run(_ask_all(endpoints)) or [Fine("None in the admin has an enabled model.")]


def _unpriced_models() -> Iterator[Finding]:
    has_budgets = Defaults.load().monthly_budget is not None or Budget.objects.exclude(monthly=None).exists()
    if has_budgets and (names := catalog.unpriced()):
        advice = "In the admin, under Models, enter their prices or mark them as free."
        yield Note(f"Users who have a budget are not offered {', '.join(names)}. {advice}")


def _recent_failures() -> Iterator[Finding]:
    recent = ProviderFailure.objects.filter(created_at__gte=timezone.now() - timedelta(hours=1))
    for provider, count in recent.values_list("provider").annotate(Count("pk")).order_by("provider"):
        yield Note(f"{provider}: Calls that failed or hung in the last hour: {count}. The admin lists them.")


async def _ask_all(endpoints: list[Endpoint]) -> list[Finding]:
    return await asyncio.gather(*map(_ask_endpoint, endpoints))


async def _ask_endpoint(endpoint: Endpoint) -> Finding:
    try:
        available.check_key(endpoint)
    except ProviderError as error:
        return Problem(f"{endpoint}: {error.message}")
    return await _ask(available.connect(endpoint), endpoint.name, "its URL and key in the admin")


async def _ask(provider: Provider, name: str, where: str) -> Finding:
    if getproxies().keys() & {"http", "https"}:
        where += ", and HTTP_PROXY, HTTPS_PROXY and NO_PROXY"
    try:
        offered = await asyncio.wait_for(provider.list_models(), PROVIDER_SECONDS)
    except TimeoutError:
        return Problem(f"{name}: No answer within {PROVIDER_SECONDS} seconds. Check {where}.")
    except ProviderError as error:
        return Problem(f"{name}: {error.message} Check {where}.")
    if provider.model and provider.model not in offered:  # it may be an alias
        return Note(f"{name}: {provider.host} answers, but does not list this model. Check its name.")
    return Fine(f"{name}: {provider.host} answers.")


def check_mcp_servers() -> Iterator[Finding]:
    if not (results := inspection.inspect_all()):
        yield Fine("None is set up.")
    for result in results:
        name = result.server.name
        for text in result.problems:
            yield Problem(f"{name}: {text} Check its entry in STEADYCHAT_MCP_CONFIG or the admin.")
        if not result.problems:
            yield Fine(f"{name} answers. Tools: {len(result.tools)}.")
