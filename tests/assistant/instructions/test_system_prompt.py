import pytest

from accounts.models import User
from assistant import catalog
from assistant.actions.instructions import delete_assistant, update_assistant, update_preferences
from assistant.history.prompt_sources import system_prompt
from assistant.models import Defaults, Disclosure, Endpoint, Usage
from conversations.actions import remove_member
from conversations.models import Message
from plumbing.errors import DomainError
from providers.base import ProviderError
from tests.assistant.chat_models import add_model
from tests.assistant.test_catalog import offered
from tests.harness.client import Client, error_of, text_of


def prompt_of(reply):
    stored = Message.objects.get(pk=reply["id"])
    pieces = system_prompt(stored, catalog.find(stored.model, stored.author_id))
    return "\n\n".join(piece.text for piece in pieces), {piece.author for piece in pieces} - {None}


def test_the_operator_speaks_first_then_the_assistant_then_whoever_asks(critic, ada, bob):
    assert prompt_of(Client(bob).send()) == ("", set())
    Defaults.objects.create(pk=1, system_prompt="Be kind.")
    update_preferences(ada, instructions="I am Ada.")
    update_preferences(bob, instructions="I am Bob.")

    reply = Client(bob).send(model=f"assistant:{critic.pk}")

    assert prompt_of(reply) == ("Be kind.\n\nFind faults.\n\nI am Bob.", {ada.pk, bob.pk})
    User.objects.filter(pk=bob.pk).update(restricted=True)
    assert prompt_of(reply) == ("Be kind.\n\nFind faults.", {ada.pk})


def test_personal_instructions_stay_out_of_a_conversation_that_is_or_was_shared(ada, bob):
    for user in ada, bob:
        update_preferences(user, instructions="Private.")
    client = Client(ada)
    waiting = client.send("One", conversation := client.conversation())
    assert prompt_of(waiting) == ("Private.", {ada.pk})

    client.share(conversation, bob, "editor")
    assert prompt_of(waiting) == prompt_of(Client(bob).send("Two", conversation)) == ("", set())

    remove_member(ada, conversation, bob.pk)
    assert prompt_of(client.send("Three", conversation)) == ("", set())


def test_instructions_may_take_half_of_the_models_context(ada):
    add_model(context_tokens=512)
    reply = Client(ada).send(model="house:big")
    update_preferences(ada, instructions="x" * 1024)
    assert prompt_of(reply)[0] == "x" * 1024

    update_preferences(ada, instructions="x" * 1025)

    with pytest.raises(ProviderError, match="instructions take over half"):
        prompt_of(reply)


def test_a_conversation_remembers_its_assistant_until_that_is_deleted(critic, ada):
    client = Client(ada)
    client.send("One", conversation := client.conversation(), model=f"assistant:{critic.pk}")
    assert prompt_of(client.send("Two", conversation))[0] == "Find faults."

    delete_assistant(ada, critic.pk)

    refused = client.request("POST", f"/api/conversations/{conversation}/messages/", {"text": "Three"})
    assert error_of(refused) == (400, "unknown_model")


def test_an_assistant_never_grants_a_model(critic, ada, bob):
    add_model(groups=[ada.groups.create(name="Board")], label="Big", sees_images=True)
    update_assistant(ada, critic.pk, model="house:big")
    name, client = f"assistant:{critic.pk}", Client(bob)

    *_, model, assistant = Client(ada).listing("/api/models/")
    assert not model["assistant"]
    assert assistant == model | {
        "id": name,
        "key": assistant["key"],
        "label": "Critic",
        "detail": "ada · Big",
        "assistant": True,
    }
    assert offered(bob) == ["openai:scripted"]
    seen = client.get(f"/api/assistants/{critic.pk}/")
    assert (seen["available"], seen["model"], seen["model_label"]) == (False, None, None)
    path = f"/api/conversations/{client.conversation()}/messages/"
    for wanted in name, assistant["key"], catalog.choose(ada.pk, name).reference:
        assert error_of(client.request("POST", path, {"text": "Hi", "model": wanted})) == (
            400,
            "unknown_model",
        )


def test_a_reply_keeps_its_model_and_an_assistant_follows_a_renamed_provider(critic, ada):
    add_model()
    reply = Client(ada).send(model=(name := f"assistant:{critic.pk}"))

    update_assistant(ada, critic.pk, model="house:big")
    Endpoint.objects.update(name="home")

    assert (
        catalog.find(Message.objects.get(pk=reply["id"]).model, reply["author"]["id"]).provider.model
        == "scripted"
    )
    assert catalog.choose(ada.pk, name).provider.model == "big"


def test_a_waiting_reply_does_not_get_the_words_of_an_owner_who_was_restricted(critic, ada, bob):
    replies = [Client(user).send(model=f"assistant:{critic.pk}") for user in (ada, bob)]

    User.objects.filter(pk=ada.pk).update(restricted=True)

    for reply in replies:
        with pytest.raises(DomainError, match="assistant is no longer on offer"):
            prompt_of(reply)


def test_a_reply_whose_assistant_is_deleted_keeps_its_text_and_says_why_it_ends(
    server, provider, critic, ada, bob
):
    client = Client(bob, server)
    reply, call = client.send("Why?", model=f"assistant:{critic.pk}"), provider.next_call()
    assert call.messages == [("system", "Find faults."), ("user", "Why?")]
    call.say("Because")
    client.until_text(reply, "Because")

    delete_assistant(ada, critic.pk)
    call.drop()

    ended = client.ended(reply)
    assert (ended["status"], text_of(ended), len(provider.calls)) == ("failed", "Because", 1)
    assert "assistant is no longer on offer" in ended["error"]["message"]
    assert "Critic" not in str([client.frames(reply), *Message.objects.values(), *Usage.objects.values()])
    assert (Usage.objects.get().model, Disclosure.objects.get().user) == ("scripted", ada)
