"""A server that cuts a long prompt in silence, and others that only seem to."""

import threading

import pytest

from assistant.catalog.available import default_row
from assistant.models import ChatModel, ProviderFailure
from assistant.turn import cut_prompts
from conversations.models import Summary
from tests.harness.client import Client, text_of

CONTEXT = 600
LONG = "word " * 250


def words_of(call):
    return [len(text.split()) + 6 for _, text in call.messages]


def like_ollama(call):
    """Drops the oldest messages, and then the start of the last."""
    sizes = words_of(call)
    while sum(sizes) > CONTEXT and sizes[1:]:
        del sizes[0]
    return min(sum(sizes), CONTEXT)


@pytest.fixture
def client(engine, ada, settings):
    settings.TOOLS = []
    return Client(ada)


@pytest.fixture
def model(provider, monkeypatch):
    def serve():
        while call := provider.unseen.get():
            count = server.count(call)
            call.say("Whole." if count == sum(words_of(call)) else "Less.")
            call.finish(tokens=(count, 2))

    monkeypatch.setattr(cut_prompts, "_counted_share", {})
    (server := threading.Thread(target=serve)).count = like_ollama
    server.start()
    yield server
    provider.unseen.put(None)
    server.join()


def talk(client, turns):
    conversation = client.conversation()
    return [client.ended(client.send(LONG, conversation)) for _ in range(turns)]


def long_calls(provider):
    return [call for call in provider.calls if sum(words_of(call)) > 250]


def test_the_first_cut_fails_its_reply_and_from_then_on_histories_are_made_to_fit(client, model, provider):
    *fitting, cut = talk(client, 3)
    assert ([text_of(each) for each in fitting], cut["error"]["code"]) == (["Whole."] * 2, "prompt_cut")
    assert len(provider.calls) <= 6

    retry = client.succeed("POST", f"/api/messages/{cut['id']}/regenerate/")["reply"]

    assert (text_of(client.ended(retry)), Summary.objects.exists()) == ("Whole.", True)
    assert [text_of(each) for each in talk(client, 4)] == ["Whole."] * 4


def test_the_checks_end_when_the_context_is_entered(client, model, provider, settings):
    assert client.ended(client.send(LONG * 4))["error"]["code"] == "prompt_cut"
    row = ChatModel.objects.first() or default_row(settings.MODEL)
    row.context_tokens = CONTEXT
    row.save()
    calls = len(provider.calls)

    assert (text_of(client.ended(client.send(LONG))), len(provider.calls) - calls) == ("Whole.", 1)


def test_a_message_that_alone_is_too_long_is_never_taken_as_answered(client, model):
    first, second = (client.ended(client.send(LONG * 4)) for _ in range(2))

    assert first["error"]["code"] == "prompt_cut"
    assert (second["error"]["code"], text_of(second)) == ("context_too_long", "")


def test_a_server_that_does_not_count_what_it_has_cached_is_not_accused(client, model, provider):
    cached = set()

    def count_what_is_new(call):
        starts = [str(call.messages[: end + 1]) for end in range(len(call.messages))]
        count = sum(size for size, start in zip(words_of(call), starts, strict=True) if start not in cached)
        cached.update(starts)
        return count

    model.count = count_what_is_new

    assert [each["status"] for each in talk(client, 8)] == ["complete"] * 8
    assert (ProviderFailure.objects.count(), 8 < len(long_calls(provider)) < 15) == (0, True)


@pytest.mark.parametrize(
    "count",
    [lambda call: 100, lambda call: words_of(call)[-1], lambda call: 200 - len(call.messages[-1][1]) % 7],
    ids=["constant", "last message", "nonsense"],
)
def test_a_gateway_that_makes_up_its_counts_is_not_accused_or_sent_a_prompt_twice(
    client, model, provider, count
):
    model.count = count

    assert [each["status"] for each in talk(client, 4)] == ["complete"] * 4
    assert (ProviderFailure.objects.count(), len(long_calls(provider))) == (0, 4)
    assert len(provider.calls) <= 6
