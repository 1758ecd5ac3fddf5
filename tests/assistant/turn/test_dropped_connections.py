"""When the provider's connection drops, the reply goes on in the same log."""

import pytest

from tests.harness.client import Client, text_of
from tests.harness.provider import chunk


@pytest.fixture(autouse=True)
def two_retries(settings):
    settings.RETRIES = 2


def test_a_dropped_connection_is_continued_in_the_same_part(engine, provider, ada):
    client = Client(ada)
    reply, first = client.send(), provider.next_call()
    first.say("It was a dark")
    first.write(b'data: {"choices": [{"delta": {"conte')
    first.drop()

    provider.next_call().answer("a dark night.")

    message = client.ended(reply)
    assert (message["status"], message["metadata"]["continued"]) == ("complete", 1)
    assert [part.get("text") for part in message["parts"]] == [None, "It was a dark night."]


@pytest.mark.parametrize(
    ("said", "then", "reason"),
    [
        ("It is the", "It is the", "other"),
        ("It is the", "the end", "stop"),
        ("It is over.", "It is over.", "stop"),
    ],
)
def test_a_continuation_that_leaves_a_sentence_unfinished_is_not_called_complete(
    engine, provider, ada, said, then, reason
):
    reply, call = Client(ada).send(), provider.next_call()
    call.say(said)
    call.drop()

    provider.next_call().answer(then)

    assert Client(ada).ended(reply)["metadata"]["finishReason"] == reason


def test_a_thought_that_was_cut_off_is_closed_and_begun_again(engine, provider, ada):
    client = Client(ada)
    reply, first = client.send("Why?"), provider.next_call()
    first.think("Let me s")
    first.drop()

    (second := provider.next_call()).think("Let me see.")
    second.answer("Because.")

    parts = [part for part in client.ended(reply)["parts"] if "text" in part]
    assert second.messages == [("user", "Why?")]
    assert [(part["text"], part["state"]) for part in parts] == [
        (text, "done") for text in ("Let me s", "Let me see.", "Because.")
    ]


def test_a_provider_that_drops_and_is_then_busy_is_asked_again_as_long_as_text_comes(engine, provider, ada):
    client = Client(ada)
    reply = client.send()
    for word in ("one ", "two ", "three ", "four "):
        (call := provider.next_call()).say(word)
        call.drop()
    provider.next_call().refuse(503)

    (call := provider.next_call()).think("Where was I?")
    call.answer("five")

    parts = client.ended(reply)["parts"]
    assert [part["text"] for part in parts if "text" in part] == ["one two three four five"]


def test_a_connection_that_keeps_dropping_fails_the_reply_with_its_text(engine, provider, ada):
    client = Client(ada)
    reply = client.send()
    for word in ("So far", "", "", ""):
        (call := provider.next_call()).say(word)
        call.drop()

    message = client.ended(reply)
    assert (message["error"]["code"], text_of(message)) == ("truncated", "So far")


def test_a_finish_is_enough_from_a_server_that_then_falls_silent(engine, provider, ada):
    client = Client(ada)
    reply = client.send()

    provider.next_call().write(chunk("stop", content="Whole"))

    assert client.ended(reply)["status"] == "complete"
