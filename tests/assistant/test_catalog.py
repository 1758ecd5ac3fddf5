import pytest
from django.contrib.auth.models import Group

from assistant import catalog
from assistant.models import Defaults, Endpoint
from assistant.providers.base import ProviderError
from conversations.models import Message
from privacy.registry import registry
from tests.assistant.offers import add_model
from tests.harness.client import Client, error_of


def offered(user):
    return [model["id"] for model in Client(user).listing("/api/models/")]


def asked_of(reply):
    return catalog.find(Message.objects.get(pk=reply["id"]).model).id


def test_a_user_is_offered_the_enabled_models_of_their_groups_with_the_default_first(ada, bob):
    ada.groups.add(*(groups := [Group.objects.create(name=name) for name in ("Research", "Legal")]))
    add_model("everyones")
    add_model("off", enabled=False)
    Defaults.objects.create(pk=1, default_model=add_model("private", groups=groups))

    assert offered(ada) == ["house:private", "house:everyones", "openai:scripted"]
    assert offered(bob) == ["openai:scripted", "house:everyones"]
    path = f"/api/conversations/{Client(bob).conversation()}/messages/"
    for model in ("house:private", "house:off", f"admin:{Defaults.load().default_model_id}"):
        assert error_of(Client(bob).request("POST", path, {"text": "Hi", "model": model})) == (
            400,
            "bad_request",
        )


def test_the_built_in_default_gives_way_to_the_admins_models(ada, settings):
    settings.MODEL_IS_SET = False
    assert offered(ada) == ["openai:scripted"]

    add_model()

    assert offered(ada) == ["house:big"]


def test_a_conversation_keeps_the_model_that_was_picked_and_a_regeneration_can_use_another(ada, bob):
    ada.groups.add(group := Group.objects.create(name="Research"))
    add_model("big", groups=[group])
    add_model("small")
    client = Client(ada)
    client.share(conversation := client.conversation(), bob, "editor")

    first, second = client.send("One", conversation, model="house:big"), client.send("Two", conversation)
    again = client.succeed("POST", f"/api/messages/{second['id']}/regenerate/", {"model": "house:small"})[
        "reply"
    ]
    his = Client(bob).send("Three", conversation)

    assert list(map(asked_of, (first, second, again, his))) == [
        "house:big",
        "house:big",
        "house:small",
        "openai:scripted",
    ]
    assert client.get(f"/api/conversations/{conversation}/")["model"] == "house:big"


def test_a_reply_whose_model_was_withdrawn_goes_to_no_other(ada):
    model = add_model()
    reply = Client(ada).send(model="house:big")

    model.delete()

    with pytest.raises(ProviderError, match="no longer on offer"):
        asked_of(reply)


def test_a_key_is_sealed_and_under_another_secret_key_it_is_named_to_be_entered_again(db, settings):
    reference = f"admin:{add_model(key='sk-plain').pk}"
    assert "sk-plain" not in str(list(Endpoint.objects.values()))
    assert (catalog.find(reference).provider.options.api_key, registry[Endpoint].on_arrival()) == (
        "sk-plain",
        "",
    )

    settings.SECRET_KEY = "another"

    assert registry[Endpoint].on_arrival().endswith("again in the admin: house.")
    with pytest.raises(ProviderError, match="enter it again"):
        catalog.find(reference)


def test_the_admins_settings_reach_the_provider(server, provider, ada):
    add_model(url=provider.url, label="Big", temperature=0.5)
    Defaults.objects.create(pk=1, system_prompt="Be brief.")
    client = Client(ada, server)

    reply, call = client.send("Why?", model="house:big"), provider.next_call()
    call.answer("Because.")

    assert call.messages == [("system", "Be brief."), ("user", "Why?")]
    assert (call.body["model"], call.body["temperature"]) == ("big", 0.5)
    assert call.headers["Authorization"] == "Bearer an-admin-key"
    assert client.ended(reply)["metadata"]["model"] == "big"
