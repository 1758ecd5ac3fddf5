import pytest
from django.contrib.auth.models import Group

from assistant import catalog
from assistant.models import Budget, Defaults, Endpoint, SavedAssistant
from conversations.models import Message
from plumbing.privacy_registry import registry
from providers.base import ProviderError
from tests.assistant.chat_models import add_model
from tests.harness.client import Client, error_of


def offered(user):
    return [model["id"] for model in Client(user).listing("/api/models/")]


def try_to_send(client, conversation):
    return client.request("POST", f"/api/conversations/{conversation}/messages/", {"text": "Hi"})


def asked_of(reply):
    return catalog.find(Message.objects.get(pk=reply["id"]).model, reply["author"]["id"]).id


def test_a_user_is_offered_the_enabled_models_of_their_groups_with_the_default_first(ada, bob):
    ada.groups.add(*(groups := [Group.objects.create(name=name) for name in ("Research", "Legal")]))
    add_model("everyones")
    add_model("off", enabled=False)
    Defaults.objects.create(pk=1, default_model=add_model("private", groups=groups))

    assert offered(ada) == ["house:private", "openai:scripted", "house:everyones"]
    assert offered(bob) == ["openai:scripted", "house:everyones"]
    path = f"/api/conversations/{Client(bob).conversation()}/messages/"
    for model in ("house:private", "house:off", f"admin:{Defaults.load().default_model_id}"):
        assert error_of(Client(bob).request("POST", path, {"text": "Hi", "model": model})) == (
            400,
            "unknown_model",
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
    assert client.get(f"/api/conversations/{conversation}/")["model"] == "house:big"
    assert error_of(try_to_send(Client(bob), conversation)) == (400, "unknown_model")
    his = Client(bob).send("Three", conversation, model="house:small")
    later = [each.send("Four", conversation) for each in (client, Client(bob))]

    asked = [asked_of(reply).removeprefix("house:") for reply in (first, second, again, his, *later)]
    assert asked == ["big", "big", "small", "small", "big", "small"]


def save(row, **fields):
    for name, value in fields.items():
        setattr(row, name, value)
    row.save()


WITHDRAWALS = {
    "deleted": lambda model, user: model.delete(),
    "disabled": lambda model, user: save(model, enabled=False),
    "out of its group": lambda model, user: user.groups.clear(),
    "group deleted": lambda model, user: Group.objects.all().delete(),
    "a budget, and no prices": lambda model, user: Budget.objects.create(user=user, monthly=5),
}


@pytest.mark.parametrize("withdraw", WITHDRAWALS.values(), ids=WITHDRAWALS)
@pytest.mark.parametrize("named", [True, False], ids=["picked", "the default"])
def test_when_a_conversations_model_is_withdrawn_nothing_goes_to_another_unasked(ada, withdraw, named):
    ada.groups.add(group := Group.objects.create(name="Research"))
    Defaults.objects.create(pk=1, default_model=(model := add_model(groups=[group])))
    add_model("other", provider="elsewhere", free=True)
    client = Client(ada)
    queued = client.send(**({"model": "house:big"} if named else {}))

    withdraw(model, ada)

    again = client.request("POST", f"/api/messages/{queued['id']}/regenerate/", {})
    assert error_of(try_to_send(client, queued["conversation"])) == error_of(again) == (400, "unknown_model")
    assert Message.objects.count() == 2
    with pytest.raises(catalog.Withdrawn):
        asked_of(queued)
    assert asked_of(client.send("Hi", queued["conversation"], model="elsewhere:other")) == "elsewhere:other"


def test_a_conversation_and_a_key_follow_a_renamed_provider_and_not_its_old_name(ada):
    model, client = add_model(), Client(ada)
    conversation = client.send(model="house:big")["conversation"]
    (key,) = (each["key"] for each in client.listing("/api/models/") if each["id"] == "house:big")

    save(model.endpoint, name="renamed")
    add_model(url="http://127.0.0.1:10/v1")

    assert [asked_of(client.send("Hi", conversation)), asked_of(client.send(model=key))] == [
        "renamed:big"
    ] * 2


@pytest.mark.parametrize("change", [{"group": None}, {"model": "openai:scripted"}], ids=["unshared", "moved"])
def test_a_conversation_does_not_follow_an_assistant_to_another_model(ada, bob, change):
    (group := Group.objects.create(name="Research")).user_set.add(ada, bob)
    saved = SavedAssistant.objects.create(owner=bob, name="A", group=group, model=f"admin:{add_model().pk}")
    conversation = Client(ada).send(model=f"assistant:{saved.pk}")["conversation"]

    save(saved, **change)

    assert error_of(try_to_send(Client(ada), conversation)) == (400, "unknown_model")


def test_naming_an_assistant_again_keeps_the_conversation_with_its_model(ada):
    Defaults.objects.create(pk=1, default_model=(model := add_model()))
    name, client = f"assistant:{SavedAssistant.objects.create(owner=ada, name='A').pk}", Client(ada)
    conversation = client.send(model=name)["conversation"]

    Defaults.objects.update(default_model=None)
    assert Message.objects.get(pk=client.send("Hi", conversation, model=name)["id"]).model.endswith(
        str(model.pk)
    )

    model.delete()
    refused = client.request(
        "POST", f"/api/conversations/{conversation}/messages/", {"text": "Hi", "model": name}
    )
    assert error_of(refused) == (400, "unknown_model")


def test_naming_an_assistant_again_does_not_reach_a_model_that_the_settings_no_longer_name(ada, settings):
    name, client = f"assistant:{SavedAssistant.objects.create(owner=ada, name='A').pk}", Client(ada)
    path = f"/api/conversations/{client.send(model=name)['conversation']}/messages/"

    settings.MODEL = "openai:other"

    assert error_of(client.request("POST", path, {"text": "Hi", "model": name})) == (400, "unknown_model")


def test_entries_with_one_label_are_told_apart(ada):
    for name, provider in (("a", "house"), ("b", "house"), ("a", "cloud")):
        add_model(name, provider=provider, label="Big")
    for _ in range(2):
        SavedAssistant.objects.create(owner=ada, name="Big")

    details = [each["detail"] for each in Client(ada).listing("/api/models/") if each["label"] == "Big"]

    assert details == ["cloud", "house:a", "house:b", "ada · scripted", "ada · scripted (2)"]


def test_a_user_with_a_budget_is_offered_only_what_is_priced_or_free(ada, bob):
    Budget.objects.create(user=ada, monthly=5)
    add_model("unpriced")
    assert offered(ada) == []
    refused = try_to_send(Client(ada), Client(ada).conversation())
    assert "No model is on offer" in refused.json()["error"]["message"]

    add_model("free", free=True)
    add_model("priced", input_price=1, output_price=2)
    save(catalog.configured(), input_price=3, output_price=4)

    assert offered(ada) == ["openai:scripted", "house:free", "house:priced"]
    assert (offered(bob)[-1], catalog.choose(ada.pk, None).prices.output) == ("house:unpriced", 4)


def test_the_embedded_model_is_free_and_does_not_give_way_to_one_that_the_user_cannot_have(ada, settings):
    settings.MODEL = "local:/srv/models/tiny"
    settings.MODEL_IS_SET = False
    Budget.objects.create(user=ada, monthly=0)
    add_model("unpriced")

    assert offered(ada) == ["local:tiny"]
    assert "/srv" not in str(Client(ada).listing("/api/models/"))


def test_open_pages_hear_when_the_models_change(site, ada):
    client = Client(ada, site.serve("--no-worker"))
    with client.socket() as socket:
        socket.settle()

        client.succeed("POST", "/api/assistants/", {"name": "A", "instructions": "B"})

        assert socket.until(event="models.changed")["conversation"] is None


def test_a_key_is_sealed_and_under_another_secret_key_it_is_named_to_be_entered_again(ada, settings):
    reference = f"admin:{add_model(key='sk-plain').pk}"
    assert "sk-plain" not in str(list(Endpoint.objects.values()))
    assert (catalog.find(reference, ada.pk).provider.options.api_key, registry[Endpoint].on_arrival()) == (
        "sk-plain",
        "",
    )

    settings.SECRET_KEY = "another"

    assert registry[Endpoint].on_arrival().endswith("again in the admin: house.")
    with pytest.raises(ProviderError, match="enter it again"):
        catalog.find(reference, ada.pk)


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
