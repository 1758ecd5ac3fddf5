from assistant.models import Usage
from tests.harness.client import Client


def test_a_reply_records_who_served_it_and_its_count_outlives_it(server, provider, ada):
    client = Client(ada, server)
    reply, call = client.send(), provider.next_call()
    call.say("Hi")
    call.finish("length", tokens=(11, 5))

    assert client.ended(reply)["metadata"] == {
        "provider": "127.0.0.1",
        "model": "scripted",
        "finishReason": "length",
        "usage": {"inputTokens": 11, "outputTokens": 5},
    }
    client.succeed("DELETE", f"/api/conversations/{reply['conversation']}/")
    kept = Usage.objects.values_list("user", "reply", "host", "input_tokens", "output_tokens")
    assert kept.get() == (ada.pk, None, "127.0.0.1", 11, 5)


def test_what_the_provider_did_not_count_is_estimated_however_the_reply_ends(engine, provider, ada, settings):
    settings.TOOLS = []
    client = Client(ada)
    endings = [
        lambda reply, call: call.finish(tokens=None),
        lambda reply, call: client.stop(reply),
        lambda reply, call: call.write(b"data: nonsense\n\n"),
    ]
    for end in endings:
        reply, call = client.send("q" * 40), provider.next_call()
        call.think("r" * 8)
        call.say("a" * 12)
        client.until_text(reply, "a" * 12)

        end(reply, call)

        usage = client.ended(reply)["metadata"]["usage"]
        assert usage == {"inputTokens": 10, "outputTokens": 5, "estimated": True}


def test_a_reply_that_never_reached_a_model_costs_nothing(owner):
    owner.stop(reply := owner.send())

    assert owner.message(reply)["metadata"]["usage"] == {"inputTokens": 0, "outputTokens": 0}
