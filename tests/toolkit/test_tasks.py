import asyncio
import threading

import pytest

from assistant.models import Budget, ToolRun, Usage
from conversations.models import Message
from streams import log
from streams.log import housekeeping
from streams.models import StreamSession
from streams.worker.pump import Pump
from tests.assistant.chat_models import add_model
from tests.harness.client import Client, calls_of, error_of, text_of
from tests.harness.waiting import PATIENCE
from tests.privacy.everything import export_of, unpacked
from tests.streams import engine as logs
from toolkit.sub_agents import findings
from toolkit.sub_agents.task import TASKS_PER_REPLY


def task(prompt):
    return "task", {"title": "Research", "prompt": prompt}


def children_of(client, reply):
    """In the order of their calls, whichever started first."""
    message = client.message(reply)
    children = {
        part["id"]: part["data"]["message"] for part in message["parts"] if part["type"] == "data-task"
    }
    return [
        {"id": children[call["toolCallId"]]} for call in calls_of(message) if call["toolCallId"] in children
    ]


def test_sub_agents_run_side_by_side_outside_the_tree_and_count_for_the_user(client, provider, ada, bob, eve):
    reply = client.send("A private question")
    client.share(reply["conversation"], bob, "viewer")
    provider.next_call().call_tools(task("One"), task("Two"))
    calls = sorted([provider.next_call(), provider.next_call()], key=lambda call: call.messages[-1])
    one, two = children_of(client, reply)

    calls[0].say("Uno")
    assert Client(bob).until_text(one, "Uno")["caller"] == reply["id"]
    assert error_of(Client(eve).request("GET", f"/api/messages/{one['id']}/")) == (404, "not_found")
    assert [each["id"] for each in client.listing("/api/streams/")] == [reply["id"]]
    calls[0].finish()
    calls[1].answer("Dos")
    (last := provider.next_call()).answer("Both.")
    client.ended(reply)

    assert [role for role, _ in calls[0].messages] == ["system", "user"]
    assert "private" not in str(calls[0].body)
    assert "careful" not in calls[0].tools
    assert (last.results, client.message(two)["status"]) == (["Uno", "Dos"], "complete")
    assert len(client.messages(reply["conversation"])) == 2
    assert Usage.objects.filter(user=ada, cost__isnull=False).count() == 4
    exported = unpacked(export_of(ada))
    assert (exported.count("s helper ("), "The next message" in exported) == (2, False)
    client.succeed("DELETE", f"/api/conversations/{reply['conversation']}/")
    assert (Message.with_tasks.count(), ToolRun.objects.count()) == (0, 0)


def test_a_stop_reaches_every_depth_and_the_findings_come_before_the_ending(client, provider):
    reply = client.send()
    provider.next_call().call_tools(task("Outer"))
    (child := provider.next_call()).say("A lead.")
    child.call_tools(("calculator", {"expression": "6*7"}), task("Inner"))
    (grandchild := provider.next_call()).say("Half a finding")
    client.until_text(*children_of(client, *children_of(client, reply)), "Half a finding")

    client.stop(reply)

    output = calls_of(client.ended(reply))[0]["output"]
    assert "task" in child.tools
    assert "task" not in grandchild.tools
    assert output.startswith("Incomplete: the sub-agent was stopped")
    assert all(found in output for found in ("A lead.", "42", "Half a finding"))
    assert [frame["type"] for frame in logs.frames(reply["id"])][-3:] == [
        "tool-output-available",
        "message-metadata",
        "abort",
    ]
    assert set(StreamSession.objects.values_list("status", flat=True)) == {"canceled"}


@pytest.mark.parametrize("how", ["stopped", "failed", "cut off"])
def test_an_interrupted_sub_agent_gives_back_what_it_had(client, provider, how):
    reply = client.send()
    provider.next_call().call_tools(task("Look"))
    (call := provider.next_call()).say("Half a finding")
    client.until_text(child := children_of(client, reply)[0], "Half a finding")

    if how == "stopped":
        client.stop(child)
    elif how == "failed":
        call.write(b'data: {"error": {"message": "No.", "code": 400}}\n\n')
    else:
        call.finish("length")

    (result,) = provider.next_call().results
    assert (result[:11], result[-14:]) == ("Incomplete:", "Half a finding")
    housekeeping.compact_logs()
    assert findings.findings_of(child["id"]).text == result


def test_each_childs_ids_are_committed_first_and_a_stop_then_starts_none(client, provider, monkeypatch):
    guarded, arrived, stopped = Pump.guarded, threading.Semaphore(0), threading.Event()

    async def held(pump, write, *args, **kwargs):
        if getattr(write, "__name__", "") == "_dispatch":
            await pump.committed()
            arrived.release()
            await asyncio.shield(logs.until(stopped))
        return await guarded(pump, write, *args, **kwargs)

    monkeypatch.setattr(Pump, "guarded", held)
    reply = client.send()
    provider.next_call().call_tools(task("One"), task("Two"))
    assert all(arrived.acquire(timeout=PATIENCE) for _ in range(2))
    assert [part["type"] for part in log.fold(reply["id"]).parts].count("data-task") == 2

    StreamSession.objects.update(stop_requested=True)  # and its worker has not heard
    stopped.set()

    message = client.ended(reply)
    assert (message["status"], StreamSession.objects.count(), len(provider.calls)) == ("canceled", 1, 1)
    assert all("was not made" in call["errorText"] for call in calls_of(message))


def test_parents_that_fill_every_slot_leave_room_for_their_children(client, provider, settings):
    settings.STREAMS = settings.STREAMS | {"max_running": 1, "max_per_user": 1}
    reply = client.send()
    provider.next_call().call_tools(*[task("Look")] * (TASKS_PER_REPLY + 1))
    for _ in range(TASKS_PER_REPLY):
        provider.next_call().answer("Found.")
    (last := provider.next_call()).answer("Done.")

    assert client.ended(reply)["status"] == "complete"
    assert last.results == ["Found."] * TASKS_PER_REPLY + ["This task was not started: a reply can start 6."]


def test_a_sub_agent_spends_nothing_past_the_budget(client, provider, ada):
    add_model(url=provider.url, calls_tools=True, input_price=10_000)
    Budget.objects.create(user=ada, monthly=50)
    reply, call = client.send(model="house:big"), provider.next_call()
    call.call_tools(task("Look"), finish=False)
    call.finish("tool_calls", tokens=(5000, 1))

    message = client.ended(reply)

    assert ("budget" in calls_of(message)[0]["output"], len(provider.calls), text_of(message)) == (
        True,
        1,
        "",
    )


def test_findings_that_do_not_fit_keep_something_of_each():
    fitted = findings._fitted(["a" * 50_000, "short", "b" * 50_000, "last"])

    assert len(fitted) <= findings.ROOM
    assert [piece[:5] for piece in fitted.split("\n\n")] == ["aaaaa", "short", "bbbbb", "last"]
