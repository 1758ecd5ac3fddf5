"""What a person is left with when the provider lets them down."""

from tests.harness.client import Client, said, text_of
from tests.harness.ports import free_port
from tests.harness.provider import event


def test_an_unreachable_provider_gives_a_reply_that_says_so_and_can_be_retried(site, provider, ada):
    site.env["OPENAI_BASE_URL"] = f"http://127.0.0.1:{free_port()}/v1"
    client = Client(ada, server := site.serve())

    failed = client.ended(client.send())

    assert (failed["status"], failed["error"]["code"]) == ("failed", "provider_unreachable")
    assert client.frames(failed)[-1] == {"type": "error", "errorText": failed["error"]["message"]}

    server.kill()
    site.env["OPENAI_BASE_URL"] = provider.url
    client = Client(ada, site.serve())
    retry = client.succeed("POST", f"/api/messages/{failed['id']}/regenerate/")["reply"]
    provider.next_call().answer("Here now")
    assert text_of(client.ended(retry)) == "Here now"


def test_an_error_half_way_keeps_what_was_said(server, provider, ada):
    client = Client(ada, server)
    reply, call = client.send(), provider.next_call()
    call.say("Half")
    call.write(event({"error": {"message": "Oops"}}))

    failed = client.ended(reply)

    assert (failed["status"], failed["error"]["code"]) == ("failed", "provider_error")
    assert failed["parts"][-1] == {"type": "text", "text": "Half", "state": "done"}


def test_nul_and_lone_surrogates_from_either_side_break_nothing(server, provider, ada):
    client = Client(ada, server)
    reply, call = client.send("q\x00\udc00"), provider.next_call()
    call.think("r\x00\udc00")
    for piece in ("a\x00", "\ud83d", "\ude00", "\ude00b", "\ud83d", "c"):
        call.say(piece)
    call.finish("\x00\ud800")

    message = client.ended(reply)

    assert call.messages == [("user", "q��")]
    assert (message["status"], text_of(message, "reasoning")) == ("complete", "r��")
    assert text_of(message) == said(client.frames(reply)) == "a�😀�b�c"
    assert len(client.listing("/api/conversations/?q=a%00😀")) == 1
