"""A server that cuts a long prompt in silence, and others that only seem to."""

import json
import threading

import pytest

from assistant.catalog.available import default_row
from assistant.metering import prompt_tokens
from assistant.models import ChatModel, ProviderFailure
from assistant.turn import cut_prompts
from conversations.models import Summary
from providers.openai_chat import lm_studio
from tests.harness.client import Client, text_of
from tests.harness.provider import event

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
            if call.body is None:
                server.look_up(call)
                continue
            count = server.count(call)
            call.write(event({"choices": [], "system_fingerprint": server.signs and call.body["model"]}))
            call.say("Whole." if count == sum(words_of(call)) else "Less.")
            call.finish(tokens=(count, 2))

    monkeypatch.setattr(cut_prompts, "_counted_share", {})
    monkeypatch.setattr(cut_prompts, "_false_signs", set())
    monkeypatch.setattr(prompt_tokens, "_counted", {})
    (server := threading.Thread(target=serve)).count = like_ollama
    server.signs = None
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


def test_a_slight_cut_shows_in_a_count_that_stops_growing(client, model):
    model.count = lambda call: min(2 * sum(words_of(call)), 1000)  # always more than the prompt's words
    conversation = client.conversation()

    replies = [client.ended(client.send(text, conversation)) for text in (LONG, "word " * 225, "word " * 40)]

    assert [each["status"] for each in replies] == ["complete", "complete", "failed"]
    assert replies[-1]["error"]["code"] == "prompt_cut"


@pytest.mark.parametrize(("context", "status", "calls"), [(2048, "failed", 2), (10_000, "complete", 3)])
def test_a_count_that_is_a_usual_context_size_is_checked(client, model, provider, context, status, calls):
    model.count = lambda call: min(2 * sum(words_of(call)), context)

    assert client.ended(client.send("word " * 1018))["status"] == status
    if status == "complete":
        client.ended(client.send("word " * 1018))
    assert len(long_calls(provider)) == calls


def test_a_server_that_reads_everything_gets_no_extra_call(client, model, provider):
    model.count = lambda call: sum(words_of(call))

    assert ([text_of(each) for each in talk(client, 6)], len(provider.calls)) == (["Whole."] * 6, 6)


def test_lm_studio_is_asked_how_much_fits_and_so_never_cuts(client, model, provider, monkeypatch):
    def look_up(call):
        listed = [{"id": "other"}, {"id": provider.calls[0].body["model"], "loaded_context_length": CONTEXT}]
        call.respond(200 if call.path == "/api/v0/models" else 404)
        call.write(json.dumps({"data": listed}).encode())
        call.drop()

    monkeypatch.setattr(lm_studio, "found_at", set())
    model.signs, model.look_up = True, look_up

    assert [text_of(each) for each in talk(client, 4)] == ["Whole."] * 4
    assert Summary.objects.exists()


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
