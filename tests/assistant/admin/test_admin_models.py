"""An administrator prices models, says who may use them, and sees why calls fail."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.auth.models import Group
from structlog.testing import capture_logs

from assistant import catalog
from assistant.models import ChatModel, McpServer, ProviderFailure, Usage
from tests.assistant.chat_models import add_model
from tests.harness.client import Client
from tests.harness.waiting import eventually

MODELS = "/admin/assistant/chatmodel/"
USUAL = {"name": "big", "enabled": "on", "for_everyone": "on", "input_price": 0, "output_price": 0}


@pytest.fixture(autouse=True)
def signed_in(client, root):
    client.force_login(root)


def test_the_model_from_the_settings_is_listed_and_can_be_priced(client, ada):
    assert "openai:scripted" in client.get(MODELS).text

    client.post(
        f"{MODELS}{ChatModel.objects.get().pk}/change/", USUAL | {"input_price": 1, "output_price": 2}
    )

    offer = catalog.choose(ada.pk, None)
    assert (offer.id, offer.reference, offer.prices.output) == ("openai:scripted", "openai:scripted", 2)


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"input_price": 1}, "Enter both"),
        ({"free": "on", "input_price": 1, "output_price": 1}, "has no prices"),
    ],
)
def test_half_a_price_or_a_free_model_with_one_is_refused(client, fields, said):
    assert said in client.post(f"{MODELS}{add_model().pk}/change/", USUAL | fields).text


def test_a_model_cannot_be_moved_to_another_provider_or_take_a_name_twice(client):
    model, other = add_model(), add_model(provider="elsewhere", name="other")
    add_model("taken")

    client.post(f"{MODELS}{model.pk}/change/", USUAL | {"endpoint": other.endpoint_id})

    assert str(ChatModel.objects.get(pk=model.pk)) == "house:big"
    assert (
        "of that name already" in client.post(f"{MODELS}{model.pk}/change/", USUAL | {"name": "taken"}).text
    )


@pytest.mark.parametrize("kind", [ChatModel, McpServer])
def test_ticking_a_group_closes_it_to_everyone_else(client, kind):
    row = (
        add_model() if kind is ChatModel else McpServer.objects.create(name="big", url="http://127.0.0.1:9/")
    )
    page = f"/admin/assistant/{kind._meta.model_name}/{row.pk}/change/"
    fields = USUAL | {"url": "http://127.0.0.1:9/", "groups": Group.objects.create(name="Legal").pk}

    client.post(page, fields)

    assert not kind.objects.get().for_everyone
    assert "untick its groups too" in client.post(page, fields).text


def test_a_failure_is_logged_and_shown_with_its_cause_but_not_the_providers_words(
    client, engine, provider, ada
):
    model = add_model(url=provider.url)
    with capture_logs() as logs:
        reply = Client(ada).send("my secret", model="house:big")
        provider.next_call().refuse(401, "Refused: my secret")
        Client(ada).ended(reply)

    (line,) = (line for line in logs if line["event"] == "model_call_failed")
    assert (line["provider"], line["model"], line["code"]) == ("house", "big", "provider_auth")
    for path in (
        f"/admin/assistant/endpoint/{model.endpoint_id}/change/",
        "/admin/assistant/providerfailure/",
    ):
        page = client.get(path).text
        assert ("did not accept the API key" in page, "my secret" in page + str(logs)) == (True, False)


def test_a_call_that_hangs_is_shown_before_it_fails(client, engine, provider, ada, settings):
    settings.STALL_SECONDS = 2
    reply = Client(ada).send()

    eventually(lambda: ProviderFailure.objects.filter(code="silent", endpoint=None).exists())
    Client(ada).ended(reply)

    client.get(MODELS)
    page = client.get(f"{MODELS}{ChatModel.objects.get().pk}/change/").text
    assert ("had sent nothing for 0.5 seconds" in page, "stalled" in page) == (True, True)


@pytest.mark.parametrize(
    ("respond", "said"),
    [
        (lambda call: call.answer("OK"), "house:big answered."),
        (lambda call: call.refuse(402), "house:big failed. The provider&#x27;s account is out of credit"),
    ],
)
@pytest.mark.parametrize("kind", ["endpoint", "chatmodel"])
def test_the_test_is_a_real_call_with_a_tool(client, transactional_db, provider, root, kind, respond, said):
    model = add_model(url=provider.url, calls_tools=True)
    pk = model.pk if kind == "chatmodel" else model.endpoint_id

    with ThreadPoolExecutor() as threads:
        threads.submit(lambda: respond(provider.next_call()))
        page = client.post(f"/admin/assistant/{kind}/{pk}/test/", follow=True).text

    assert (said in page, provider.calls[0].tools) == (True, ["current_time"])
    assert Usage.objects.values_list("user", "purpose", "provider").get() == (root.pk, "test", "house")
