"""An approval is for the model and the servers as they were when it was asked for."""

import pytest
from django.contrib.auth.models import Group

from assistant.models import Endpoint, McpServer
from tests.assistant.chat_models import add_model
from tests.harness.client import calls_of


@pytest.fixture
def ask(client, provider, ada):
    def ask():
        reply = client.send(model="house:big")
        provider.next_call().call_tools(("s__echo", {}))
        return reply, *client.waiting(reply)

    ada.groups.add(group := Group.objects.create(name="Research"))
    add_model(url=provider.url, calls_tools=True, groups=[group])
    return ask


def test_it_ends_as_soon_as_its_user_loses_the_model(ask, client, configure, plain, ada, provider):
    configure(s=plain.entry)
    reply, approval = ask()
    add_model("unrelated", url=provider.url)
    McpServer.objects.create(name="other", url="http://127.0.0.1:9/mcp")
    assert client.message(reply)["status"] == "waiting"

    ada.groups.clear()

    assert client.message(reply)["error"]["code"] == "unknown_model"
    assert client.approve(reply, approval).status_code == 409


def test_it_ends_as_soon_as_the_models_server_has_another_address(ask, client, configure, plain):
    configure(s=plain.entry)
    reply, _ = ask()

    (endpoint := Endpoint.objects.get()).base_url += "/elsewhere"
    endpoint.save()

    assert client.message(reply)["error"]["code"] == "approval_withdrawn"


def test_it_is_not_carried_out_on_a_tool_server_that_has_taken_the_name(
    ask, client, configure, plain, refuser
):
    configure(s=plain.entry)
    reply, approval = ask()

    configure(s={"url": refuser.url})  # as after a restart, which tells nobody
    client.approve(reply, approval)

    message = client.ended(reply)
    assert (message["error"]["code"], calls_of(message)[0]["state"]) == ("approval_withdrawn", "output-error")
    assert not refuser.seen
