"""A branch that nears the model's context is summarised."""

import pytest
from django.db import transaction

from assistant.models import Usage
from conversations import tree
from conversations.models import Conversation, Member, Summary
from privacy.audit import Actor
from privacy.erasure.account import erase_user
from privacy.models import Channel
from tests.assistant.chat_models import add_model
from tests.assistant.tools import samples
from tests.harness.client import Client, text_of
from tests.privacy.everything import export_of, unpacked
from tests.toolkit.test_tasks import children_of, task

MODEL = "house:big"
LONG = 1700  # bytes; three such messages come near the model's 1,500 tokens


@pytest.fixture
def client(engine, provider, ada, settings):
    settings.TOOLS = []
    add_model(url=provider.url, context_tokens=2000, calls_tools=True)
    return Client(ada)


def wrote(user, conversation, word):
    member = Member.objects.get(user=user, conversation=conversation)
    for role, text in (("user", f"{word}?"), ("assistant", word.ljust(LONG, "."))):
        message = tree.append(member, role, member.current_id, parts=[{"type": "text", "text": text}])
        tree.move_on(member, member.current_id, message)
        member.refresh_from_db()
    return message


@pytest.fixture
def conversation(client, ada, bob):
    client.share(conversation := client.conversation(), bob, "editor")
    for user, word in ((bob, "bobs"), (ada, "second"), (ada, "third")):
        wrote(user, conversation, word)
    return conversation


def summarise(provider, text="The gist."):
    """Answers each request for a summary. Returns what they read, and the call that follows."""
    read = ""
    while "Summarise the transcript" in (call := provider.next_call()).messages[0][1]:
        read += call.messages[0][1]
        call.answer(text)
    return read, call


def mark_of(message):
    return [part["data"] for part in message["parts"] if part["type"] == "data-summary"]


def test_the_older_part_is_summarised_once_and_the_originals_stay(client, provider, conversation, eve):
    reply = client.send("Next?", conversation, model=MODEL)
    read, call = summarise(provider)
    call.answer("Yes.")
    message = client.ended(reply)

    ((role, told),) = call.messages
    assert all(word in read for word in ("bobs?", "second.", "third.", "<summary>\nThe gist."))
    assert (role, told.endswith("The gist.\n\nNext?")) == ("user", True)
    originals = client.messages(conversation)
    assert (len(originals), mark_of(message)) == (8, [{"through": originals[5]["id"], "messages": 6}])
    assert client.get(f"/api/messages/{reply['id']}/summary/") == {"text": "The gist."}
    assert Client(eve).request("GET", f"/api/messages/{reply['id']}/summary/").status_code == 404
    assert Usage.objects.filter(purpose="summary", cost__isnull=False).count() == len(provider.calls) - 1

    client.send("And?", conversation)
    assert provider.next_call().messages == [("user", told), ("assistant", "Yes."), ("user", "And?")]


def test_a_branch_that_forks_before_the_summary_does_not_see_it(client, provider, conversation):
    reply = client.send("Next?", conversation, model=MODEL)
    summarise(provider)[1].answer("Yes.")
    client.ended(reply)

    client.send("Otherwise?", conversation, parent=client.messages(conversation)[1]["id"])

    assert [text[:5] for _, text in provider.next_call().messages] == ["bobs?", "bobs.", "Other"]


def test_a_summary_is_withheld_exported_and_erased_with_the_words_in_it(
    client, provider, conversation, ada, bob
):
    reply = client.send("Next?", conversation, model=MODEL)
    summarise(provider, "Bob said quokka.")[1].answer("Yes.")
    client.ended(reply)
    assert "quokka" not in unpacked(export_of(ada))

    type(bob).objects.filter(pk=bob.pk).update(restricted=True)
    again = client.send("And?", conversation)
    (call := provider.next_call()).answer("No.")
    client.ended(again)
    assert "quokka" not in str(call.body)
    assert client.request("GET", f"/api/messages/{reply['id']}/summary/").status_code == 404

    type(bob).objects.filter(pk=bob.pk).update(restricted=False)
    erase_user(bob.pk, Actor(Channel.COMMAND))
    assert not Summary.objects.exists()


def test_words_that_are_erased_while_they_are_summarised_are_not_stored(client, provider, conversation, bob):
    client.send("Next?", conversation, model=MODEL)
    first = provider.next_call()

    with transaction.atomic():
        tree.remove(Conversation.objects.get(), list(bob.messages.values_list("pk", flat=True)))
    first.answer("Bob said quokka.")
    _, call = summarise(provider, "Bob said quokka.")

    assert ("quokka" in str(call.body), "bobs" in str(call.body), Summary.objects.exists()) == (False,) * 3


def test_if_no_summary_can_be_had_the_oldest_are_left_out_and_the_reply_says_so(
    client, provider, conversation, ada
):
    wrote(ada, conversation, "fourth")
    reply = client.send("Next?", conversation, model=MODEL)
    provider.next_call().refuse(400)
    provider.next_call().answer("Yes.")

    message = client.ended(reply)

    assert (text_of(message), mark_of(message)) == ("Yes.", [])
    assert {"type": "data-omitted", "id": "context", "data": {"messages": 2}} in message["parts"]


def test_a_model_whose_context_is_unknown_is_compacted_when_it_refuses(client, provider, conversation):
    reply = client.send("Next?", conversation)
    provider.next_call().refuse(400, "The maximum context length is 1000 tokens.")
    summarise(provider)[1].answer("Yes.")

    assert text_of(client.ended(reply)) == "Yes."


def test_a_long_task_is_compacted_by_whole_steps_and_still_gives_back_all_that_it_found(
    client, provider, settings, tmp_path
):
    settings.TOOLS = ["task", f"{samples.__name__}.write"]
    notebook = samples.Notebook(tmp_path)
    reply = client.send(model=MODEL)
    provider.next_call().call_tools(task("Look"))
    provider.next_call().call_tools(notebook.call("write", "first".ljust(LONG, ".")))
    provider.next_call().call_tools(notebook.call("write", "second".ljust(300, ".")))
    read, call = summarise(provider)

    assert "Its result: Wrote first" in read
    assert [role for role, _ in call.messages] == ["system", "user", "assistant", "tool"]
    assert (call.messages[1][1][-15:], call.results[0][:12]) == ("The gist.\n\nLook", "Wrote second")
    client.stop(*children_of(client, reply))
    (found,) = provider.next_call().results
    assert ("Wrote first" in found, "Wrote second" in found) == (True, True)
