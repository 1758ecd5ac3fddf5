import pytest

from assistant.models import Usage
from tests.harness.client import Client
from tests.harness.waiting import eventually


@pytest.fixture
def client(site, ada):
    site.env["STEADYCHAT_AUTO_TITLE"] = "true"
    return Client(ada, site.serve())


def title_of(client, reply):
    return client.get(f"/api/conversations/{reply['conversation']}/")["title"]


def test_the_model_names_a_conversation_after_its_first_reply_which_does_not_wait(client, provider):
    reply = client.send("why is the sky blue")
    provider.next_call().answer("Scattering.")
    naming = provider.next_call()
    assert (client.ended(reply)["status"], title_of(client, reply)) == ("complete", "why is the sky blue")

    with client.socket() as socket:
        socket.settle()
        naming.answer('"The blue sky"')
        socket.until(event="conversation.changed")

    assert naming.messages[-1][1].endswith("why is the sky blue")
    eventually(lambda: title_of(client, reply) == "The blue sky")
    assert list(Usage.objects.filter(reply=None).values_list("input_tokens", "output_tokens")) == [(7, 3)]


def test_a_title_that_someone_gave_is_kept_and_a_failure_keeps_the_first_words(client, provider, site):
    def answered(text, **conversation):
        reply = client.send(text, client.conversation(**conversation))
        provider.next_call().answer("Yes.")
        return client.ended(reply)

    given, temporary, renamed = (
        answered("One", title="Given"),
        answered("Two", temporary=True),
        answered("Three"),
    )
    naming = provider.next_call()
    client.succeed("PATCH", f"/api/conversations/{renamed['conversation']}/", {"title": "Renamed"})
    naming.answer("Too late")
    failed = answered("Four")
    provider.next_call().refuse(500)

    eventually(lambda: "no_title" in site.processes[0].output)
    assert [title_of(client, each) for each in (given, temporary, renamed, failed)] == [
        "Given",
        "Two",
        "Renamed",
        "Four",
    ]
    assert len(provider.calls) == 6
