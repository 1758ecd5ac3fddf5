"""Features register what they add to a reply, and it comes in a stated order."""

import pytest
from django.core.exceptions import ImproperlyConfigured

from assistant.history import prompt_sources
from assistant.history.prompt_sources import PromptText
from assistant.models import Defaults, Preferences
from assistant.tools import registry
from assistant.turn import middleware
from tests.assistant.tools import samples
from toolkit.mcp.middleware import add_tools


async def look_up(preparation):
    pass


def test_the_built_in_tools_are_on_until_the_setting_names_others(settings):
    assert [tool.name for tool in registry.enabled()] == ["current_time", "calculator", "recall", "task"]

    settings.TOOLS = ["task", f"{samples.__name__}.write", "calculator"]

    assert [tool.name for tool in registry.enabled()] == ["task", "write", "calculator"]


def test_the_operators_middleware_runs_after_the_model_is_loaded_and_before_that_of_features(settings):
    settings.ASSISTANT_MIDDLEWARE = [f"{__name__}.look_up"]

    assert middleware.configured() == [middleware.load_model, look_up, add_tools]


def test_a_prompt_source_takes_its_place_by_its_order(client, provider, ada, monkeypatch):
    monkeypatch.setattr(prompt_sources, "_sources", dict(prompt_sources._sources))
    prompt_sources.register(lambda reply, model: PromptText("Between."), order=15)
    Defaults.objects.update_or_create(pk=1, defaults={"system_prompt": "First."})
    Preferences.objects.create(user=ada, instructions="Last.")

    client.send()

    assert provider.next_call().messages[0] == ("system", "First.\n\nBetween.\n\nLast.")


def test_a_name_or_an_order_cannot_be_taken_twice():
    with pytest.raises(ImproperlyConfigured, match="named task"):
        registry.register(registry.built_in["task"])
    with pytest.raises(ImproperlyConfigured, match="order 10"):
        prompt_sources.register(lambda reply, model: None, order=10)
