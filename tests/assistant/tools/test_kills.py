"""The worker dies before, during and after a tool, an approval and a sub-agent."""

import pytest

from assistant.models import ToolRun
from conversations.attachments import reply_files
from conversations.models import Attachment, Message
from streams.fold import Fold
from streams.models import StreamSession
from tests.assistant.tools import samples
from tests.harness.client import Client, calls_of, text_of
from tests.toolkit.test_tasks import children_of, task


@pytest.fixture
def site(site):
    site.env |= {"STEADYCHAT_TOOLS": ",".join(["task", *samples.PATHS]), "STEADYCHAT_LEASE_SECONDS": "2"}
    return site


@pytest.fixture
def crash(site):
    """Kills the worker, does what it is given, and starts another. No death is held against a reply."""

    def crash(meanwhile=lambda: None):
        site.processes[-1].kill()
        StreamSession.objects.update(lost_leases=0)
        meanwhile()
        site.worker()

    site.worker()
    return crash


def test_no_kill_repeats_a_tool_that_is_not_safe_to_repeat(crash, provider, notebook, ada):
    reply = (client := Client(ada)).send()
    provider.next_call().call_tools(notebook.call("write", "before"), finish=False)
    client.until(reply, calls_of)
    crash()

    provider.next_call().call_tools(
        notebook.call("write", "after"),
        notebook.call("write", "during", hold=True),
        notebook.call("keyed", hold=True),
    )
    notebook.until_lines(3)
    client.until(reply, lambda message: calls_of(message)[1]["state"] == "output-available")
    crash(notebook.release)

    provider.next_call()
    crash()

    (last := provider.next_call()).answer("Done.")
    assert (client.ended(reply)["status"], ToolRun.objects.count()) == ("complete", 3)
    key = str(ToolRun.objects.get(tool="keyed").pk)
    assert sorted(notebook.lines) == sorted(["after", "during", key, key])
    before, after, during, keyed = last.results
    assert ("before this call was whole" in before, "outcome is unknown" in during) == (True, True)
    assert (after, keyed) == ("Wrote after", f"Wrote {key}")


def test_an_outcome_that_was_recorded_but_not_yet_shown_is_shown_and_not_run_again(
    crash, provider, notebook, ada
):
    Client(ada).send()
    provider.next_call().call_tools(notebook.call("keyed", hold=True))
    notebook.until_lines(1)

    crash(lambda: ToolRun.objects.update(result={"text": "It was done."}))

    assert (provider.next_call().results, len(notebook.lines)) == (["It was done."], 1)


def test_an_approval_is_asked_and_acted_on_once_whenever_the_worker_dies(crash, provider, notebook, ada):
    reply = (client := Client(ada)).send()
    provider.next_call().call_tools(
        notebook.call("careful", "approved"), notebook.call("write", "other", hold=True)
    )
    notebook.until_lines(1)
    crash()

    (approval,) = client.waiting(reply)
    crash(lambda: client.approve(reply, approval))

    provider.next_call()
    crash()

    provider.next_call().answer("Done.")
    assert calls_of(client.ended(reply))[0]["output"] == "Wrote approved"
    assert notebook.lines == ["other", "approved"]


def test_a_sub_agent_is_started_once_and_loses_nothing_whenever_the_worker_dies(crash, provider, ada):
    reply = (client := Client(ada)).send()
    provider.next_call().call_tools(task("Never whole"), finish=False)
    client.until(reply, calls_of)
    crash()

    provider.next_call().call_tools(task("Look"))
    provider.next_call().say("First half, ")
    client.until_text(child := children_of(client, reply)[0], "First half, ")
    crash()

    provider.next_call().say("second half")
    client.until_text(child, "First half, second half")
    crash(lambda: client.stop(child))

    provider.next_call()
    crash()

    (last := provider.next_call()).answer("Done.")
    assert (text_of(client.ended(reply)), StreamSession.objects.count()) == ("Done.", 2)
    assert (last.results[1][:11], last.results[1][-23:]) == ("Incomplete:", "First half, second half")


def test_a_rich_reply_joined_at_every_cursor_gives_the_same_parts_status_and_usage(
    site, provider, notebook, ada
):
    reply = (client := Client(ada, site.serve())).send()
    with client.socket() as live:
        live.join(reply)
        (call := provider.next_call()).think("Hm.")
        call.call_tools(("act", {"how": "cite"}), notebook.call("careful"), task("Look"))
        provider.next_call().answer("Found.")
        client.approve(reply, *client.waiting(reply))
        provider.next_call().answer("Done.")
        assert live.until_end(reply) == "complete"
    frames, message = live.frames[reply["id"]], client.message(reply)

    assert {"reasoning", "dynamic-tool", "source-url", "data-task", "text"} <= {
        part["type"] for part in message["parts"]
    }
    assert message["metadata"]["usage"] == {"inputTokens": 14, "outputTokens": 6}
    with client.socket() as late:
        for cursor in range(len(frames) + 1):
            late.join(reply, cursor)
            assert late.until_end(reply) == "complete"
            assert late.frames[reply["id"]] == client.frames(reply, cursor)
            (fold := Fold()).extend(frames[:cursor] + late.frames[reply["id"]])
            assert (fold.parts, fold.metadata) == (message["parts"], message["metadata"])


def test_a_kill_between_a_stored_result_and_its_frames_neither_loses_nor_doubles_a_file(
    crash, provider, notebook, ada
):
    reply = (client := Client(ada)).send()
    provider.next_call().call_tools(notebook.call("keyed", hold=True))
    notebook.until_lines(1)

    def store_result():
        part = reply_files.add_file(Message.objects.get(pk=reply["id"]), "sums.txt", b"2")
        ToolRun.objects.update(result={"text": "Made.", "file_parts": [part]})

    crash(store_result)
    provider.next_call()
    crash()
    provider.next_call().answer("Done.")

    urls = [part["url"] for part in client.ended(reply)["parts"] if part["type"] == "file"]
    assert urls == [f"/api/attachments/{Attachment.objects.get().pk}/"]
