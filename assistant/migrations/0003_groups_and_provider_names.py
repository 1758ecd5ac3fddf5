from typing import Any
from urllib.parse import urlsplit

from django.db import migrations

PROTOCOLS = ("openai", "openai-responses", "anthropic")


def close_to_other_groups(apps: Any, _: Any) -> None:
    """Whoever ticked a group meant it to be for that group."""
    for name in ("ChatModel", "McpServer"):
        apps.get_model("assistant", name).objects.filter(groups__isnull=False).update(for_everyone=False)


def name_providers(apps: Any, _: Any) -> None:
    """A call's row had its protocol in place of its provider."""
    names: dict[tuple[str, str, str], set[str]] = {}
    for model in apps.get_model("assistant", "ChatModel").objects.exclude(endpoint=None):
        endpoint = model.endpoint
        host = urlsplit(endpoint.base_url).hostname or ""
        names.setdefault((endpoint.protocol, host, model.name), set()).add(endpoint.name)
    for name in ("Usage", "Disclosure"):
        calls = apps.get_model("assistant", name).objects.filter(provider__in=PROTOCOLS).exclude(host="")
        for protocol, host, model in list(calls.values_list("provider", "host", "model").distinct()):
            known = list(names.get((protocol, host, model), ()))
            provider = known[0] if len(known) == 1 else host
            calls.filter(provider=protocol, host=host, model=model).update(provider=provider)


class Migration(migrations.Migration):
    dependencies = [("assistant", "0002_prices_and_failures")]

    operations = [
        migrations.RunPython(close_to_other_groups, migrations.RunPython.noop),
        migrations.RunPython(name_providers, migrations.RunPython.noop),
    ]
