"""The real `ai` package, of both versions, against a real server."""

import contextlib
import json
import subprocess
from pathlib import Path

import pytest

from tests.assistant.tools import samples
from tests.harness.client import Client, calls_of, text_of
from tests.toolkit.test_tasks import task


class Sdk:
    def __init__(self, package, client):
        token = client.headers["Authorization"].split()[1]
        command = [
            "node",
            Path(__file__).with_name("chat.mjs"),
            package,
            f"{client.server.url}/api/chat",
            token,
            "my-chat",
        ]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def begin(self, method, argument=None):
        print(json.dumps([method, argument]), file=self.process.stdin, flush=True)

    def messages(self):
        state = json.loads(self.process.stdout.readline())
        assert state["status"] == "ready", state
        return state["messages"]

    def until_reading(self):
        self.begin("untilReading")
        self.process.stdout.readline()

    def do(self, method, argument=None):
        self.begin(method, argument)
        return self.messages()

    def close(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture
def client(site, ada):
    site.env["STEADYCHAT_TOOLS"] = ",".join(["task", *samples.PATHS])
    return Client(ada, site.serve())


@pytest.fixture(params=["ai6", "ai"])
def open_sdk(request, client):
    with contextlib.ExitStack() as stack:
        yield lambda: stack.enter_context(contextlib.closing(Sdk(request.param, client)))


def test_it_sends_regenerates_edits_and_resumes(open_sdk, client, provider):
    def exchange(method, argument, answer):
        sdk.begin(method, argument)
        (call := provider.next_call()).answer(answer)
        messages = sdk.messages()
        assert [text_of(message) for message in messages] == [text for _, text in call.messages] + [answer]
        return messages

    sdk = open_sdk()
    exchange("sendMessage", {"text": "One"}, "Uno")
    exchange("sendMessage", {"text": "Two"}, "Dos")
    _, first, second, _ = exchange("regenerate", None, "Deux")
    exchange("sendMessage", {"text": "2", "messageId": second["id"]}, "Zwei")
    exchange("sendMessage", {"text": "II", "messageId": second["id"]}, "Duo")
    assert len(exchange("regenerate", {"messageId": first["id"]}, "Eins")) == 2

    sdk.begin("sendMessage", {"text": "Three"})
    (call := provider.next_call()).say("Tr")
    client.until_text(client.listing("/api/streams/")[0], "Tr")
    sdk.close()
    reloaded = open_sdk()
    reloaded.do("setMessages", client.listing("/api/chat/my-chat/messages"))
    reloaded.begin("resumeStream")
    reloaded.until_reading()
    call.answer("es")

    messages = reloaded.messages()
    assert [text_of(message) for message in messages] == ["One", "Eins", "Three", "Tres"]
    assert reloaded.do("resumeStream") == messages == client.listing("/api/chat/my-chat/messages")


def test_it_answers_approvals_and_gets_only_what_follows(open_sdk, client, provider, tmp_path):
    sdk, notebook = open_sdk(), samples.Notebook(tmp_path)
    sdk.begin("sendMessage", {"text": "Go"})
    (call := provider.next_call()).think("Hm.")
    call.say("First. ")
    call.call_tools(
        notebook.call("careful", "yes"),
        notebook.call("careful", "no"),
        ("act", {"how": "cite"}),
        ("act", {"how": "report"}),
        ("act", "{"),
        task("Look"),
    )
    provider.next_call().answer("Found.")
    yes, no, *_ = calls_of(sdk.messages()[-1])
    assert calls_of(open_sdk().do("resumeStream")[-1])[:2] == [yes, no]

    sdk.do("addToolApprovalResponse", {"id": yes["approval"]["id"], "approved": True})
    assert (calls_of(sdk.do("sendMessage")[-1])[1]["state"], notebook.lines) == ("approval-requested", [])
    sdk.do("addToolApprovalResponse", {"id": no["approval"]["id"], "approved": False, "reason": "Not that."})
    sdk.begin("sendMessage")
    provider.next_call().answer("Done.")

    _, reply = sdk.messages()
    assert (text_of(reply), notebook.lines) == ("First. Done.", ["yes"])
    assert reply["parts"] == client.message(reply)["parts"]
    sdk.do("validate")

    sdk.begin("sendMessage", {"text": "More"})
    provider.next_call().say("Half")
    client.until_text(live := client.listing("/api/streams/")[0], "Half")
    client.stop(live)
    assert text_of(sdk.messages()[-1]) == "Half"
