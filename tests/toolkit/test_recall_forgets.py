"""Recalled text has one home. It is shown and sent only while that exists, and only for its owner."""

import json

import pytest
from django.test import Client as Browser

from assistant.models import Preferences, SavedAssistant
from conversations.models import Summary
from conversations.sources.resolving import DELETED, HIDDEN
from tests.assistant.chat_models import add_model
from tests.assistant.turn.test_compaction import summarise, wrote
from tests.harness.client import Client, calls_of, error_of, text_of
from tests.privacy.everything import export_of, places_that_hold, unpacked
from tests.toolkit.test_recall import earlier, recall
from tests.toolkit.test_tasks import children_of, task

SECRET, TITLE = "zebrasecret", "zebratitle"


@pytest.fixture
def client(engine, ada, settings):
    settings.TOOLS = ["recall", "task"]
    return Client(ada)


@pytest.fixture
def source(ada):
    return earlier(ada, f"My diagnosis is {SECRET}.", "I am sorry.", title=TITLE)[0]


@pytest.fixture
def reply(client, provider, source):
    reply = client.send()
    recall(provider, provider.next_call(), {"query": "diagnosis"}).answer("**You** told\n\n- me.")
    return client.ended(reply)


def go_on(client, provider, reply, **fields):
    """Returns the next reply, and what its model was sent."""
    later = client.send("And?", reply["conversation"], **fields)
    (call := provider.next_call()).answer("That is all.")
    return client.ended(later), json.dumps(call.body)


def path_of(message):
    return f"/api/conversations/{message.conversation_id}/"


def test_recalled_text_is_read_from_its_home_and_stored_nowhere_else(client, provider, reply, source, ada):
    assert SECRET in calls_of(reply)[0]["output"]
    assert SECRET in go_on(client, provider, reply)[1]

    source.parts = [{"type": "text", "text": "My diagnosis is corrected"}]
    source.text_key = ""
    source.save()

    assert "corrected" in calls_of(client.message(reply))[0]["output"]
    assert not {"frames", "conversations_message", "assistant_toolrun"} & places_that_hold(SECRET)


def test_it_goes_with_its_conversation_and_the_models_words_stay_marked(client, provider, reply, source, ada):
    second, _ = go_on(client, provider, reply)
    assert not reply["source_deleted"]

    client.succeed("DELETE", path_of(source))

    third, prompt = go_on(client, provider, reply)
    messages = client.messages(reply["conversation"])
    assert "zebra" not in json.dumps(messages) + prompt + unpacked(export_of(ada))
    assert DELETED in calls_of(client.message(reply))[0]["output"]
    assert text_of(client.message(reply)) == text_of(reply)
    assert [each["id"] for each in messages if each["source_deleted"]] == [reply["id"], second["id"]]
    assert not third["source_deleted"]


@pytest.mark.parametrize("what", ["conversation", "message"])
def test_whoever_deletes_sees_the_replies_made_from_it_and_can_delete_them(client, reply, source, what):
    path = path_of(source) if what == "conversation" else f"/api/messages/{source.pk}/"

    [listed] = client.listing(f"{path}derived-replies/")
    client.succeed("DELETE", f"{path}?derived=true")

    assert (listed["id"], listed["excerpt"]) == (reply["id"], "You told me.")
    [question] = client.messages(reply["conversation"])
    assert question["removed_after"]


def test_a_reply_under_way_does_not_send_what_was_deleted_meanwhile(client, provider, source):
    client.send()
    call = recall(provider, provider.next_call(), {"query": "diagnosis"})

    client.succeed("DELETE", path_of(source))

    assert "zebra" not in json.dumps(recall(provider, call, {"query": "absent"}).body)


def test_sharing_takes_a_confirmation_and_gives_nobody_the_source(client, provider, reply, bob):
    path = f"/api/conversations/{reply['conversation']}"
    guest = {"username": "bob", "role": "editor"}
    refusals = [client.request("POST", f"{path}/members/", guest), client.request("POST", f"{path}/links/")]
    assert set(map(error_of, refusals)) == {(409, "needs_confirmation")}
    [listed] = client.listing(f"{path}/private-replies/")
    assert (listed["id"], listed["drew_on"]) == (reply["id"], ["conversations"])
    client.succeed("POST", f"{path}/links/", {"message": reply["parent"]})

    client.succeed("POST", f"{path}/links/", {"confirm": True})
    client.succeed("POST", f"{path}/members/", guest | {"confirm": True})

    seen = Client(bob).message(reply)
    assert HIDDEN in calls_of(seen)[0]["output"]
    assert "zebra" not in json.dumps(seen)
    assert not seen["source_deleted"]
    assert SECRET in json.dumps(client.message(reply))
    for asker in (client, Client(bob)):
        prompt = go_on(asker, provider, reply)[1]
        assert "zebra" not in prompt
        assert "Searches and reads" not in prompt


@pytest.mark.parametrize("kind", ["preferences", "assistant", "neither"])
def test_personal_instructions_take_a_confirmation_too(client, provider, ada, kind):
    Preferences.objects.create(user=ada, instructions="I am ill." * (kind == "preferences"))
    own = SavedAssistant.objects.create(owner=ada, name="Mine", instructions="I am ill.")
    reply = client.send(**({"model": f"assistant:{own.pk}"} if kind == "assistant" else {}))
    provider.next_call().answer("Rest.")
    path = f"/api/conversations/{client.ended(reply)['conversation']}"

    status = client.request("POST", f"{path}/links/").status_code

    listed = [each["drew_on"] for each in client.listing(f"{path}/private-replies/")]
    assert (status, listed) == ((201, []) if kind == "neither" else (409, [["instructions"]]))


@pytest.mark.parametrize("by_sub_agent", [False, True])
def test_a_reply_that_was_linked_under_way_recalls_nothing_but_the_next_one_does(
    client, provider, source, by_sub_agent
):
    reply = client.send()
    if by_sub_agent:
        provider.next_call().call_tools(task("Look it up"))
    call = provider.next_call()
    client.succeed("POST", f"/api/conversations/{reply['conversation']}/links/")

    call = recall(provider, call, {"query": "diagnosis"})

    assert "zebra" not in json.dumps(call.body)
    call.answer("Nothing.")
    if by_sub_agent:
        provider.next_call().answer("Nothing.")
    client.send("Again", client.ended(reply)["conversation"])
    assert SECRET in recall(provider, provider.next_call(), {"query": "diagnosis"}).results[-1]


@pytest.mark.parametrize("kind", ["preferences", "assistant", "shared assistant"])
def test_deleted_instructions_mark_their_replies_and_offer_them_for_deletion(client, provider, ada, kind):
    client.succeed("PATCH", "/api/preferences/", {"instructions": "I am ill." * (kind == "preferences")})
    group = ada.groups.create(name="Ward") if kind == "shared assistant" else None
    own = SavedAssistant.objects.create(owner=ada, name="Mine", instructions="I am ill.", group=group)
    reply = client.send(**({} if kind == "preferences" else {"model": f"assistant:{own.pk}"}))
    provider.next_call().answer("Stay in bed.")
    assert not client.ended(reply)["source_deleted"]
    assert bool(client.listing(f"/api/conversations/{reply['conversation']}/private-replies/")) != bool(group)
    (browser := Browser()).force_login(ada)

    path = "/settings/instructions/" if kind == "preferences" else f"/settings/assistants/{own.pk}/delete/"
    page = browser.post(path, follow=True)

    assert "Stay in bed." in page.text
    assert client.message(reply)["source_deleted"]
    assert "a source that has been deleted" in unpacked(export_of(ada))
    browser.post(page.request["PATH_INFO"])
    assert [each["role"] for each in client.messages(reply["conversation"])] == ["user"]


def test_new_instructions_do_not_pass_for_those_that_were_cleared(client, provider):
    client.succeed("PATCH", "/api/preferences/", {"instructions": "I am ill."})
    reply = client.send()
    provider.next_call().answer("Rest.")
    client.ended(reply)

    for words, is_marked in (("I am very ill.", False), ("", True), ("Be brief.", True)):
        client.succeed("PATCH", "/api/preferences/", {"instructions": words})
        assert client.message(reply)["source_deleted"] == is_marked


def test_a_sub_agents_findings_and_a_retry_hold_references_too(client, provider, source):
    reply = client.send()
    provider.next_call().call_tools(task("Look it up"))
    recall(provider, provider.next_call(), {"query": "diagnosis"}).refuse(400)
    call = provider.next_call()
    assert SECRET in call.results[0]
    call.refuse(400)
    [child] = children_of(client, client.ended(reply))
    retry = client.succeed("POST", f"/api/messages/{reply['id']}/regenerate/")["reply"]
    call = provider.next_call()
    assert SECRET in call.results[0]
    call.answer("Found.")
    assert TITLE in [part.get("title") for part in client.ended(retry)["parts"]]

    client.succeed("DELETE", path_of(source))

    assert all(client.message(each)["source_deleted"] for each in (reply, child, retry))
    assert not {"frames", "conversations_message", "assistant_toolrun"} & places_that_hold("zebra")


@pytest.mark.parametrize("event", ["deleted", "shared"])
def test_a_summary_inherits_its_sources(client, provider, reply, source, ada, bob, event):
    add_model(url=provider.url, context_tokens=2000)
    for word in ("first", "second", "third"):
        wrote(ada, reply["conversation"], word)
    later = client.send("Next?", reply["conversation"], model="house:big")
    read, call = summarise(provider, f"They have {SECRET}.")
    call.answer("Yes.")
    summary = f"/api/messages/{client.ended(later)['id']}/summary/"
    assert SECRET in read
    assert SECRET in client.get(summary)["text"]

    if event == "deleted":
        client.succeed("DELETE", path_of(source))
        assert not Summary.objects.exists()
    else:
        guest = {"username": "bob", "role": "viewer", "confirm": True}
        client.succeed("POST", f"/api/conversations/{reply['conversation']}/members/", guest)
        assert Client(bob).request("GET", summary).status_code == 404

    client.send("And?", reply["conversation"])
    read, call = summarise(provider)
    assert "zebra" not in read + json.dumps(call.body)
