import asyncio
import threading
from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from assistant.models import Budget
from assistant.turn import limits
from plumbing.errors import DomainError, InternalError
from streams.models import StreamSession
from streams.worker import leases, pump
from tests.assistant.chat_models import add_model
from tests.harness.client import calls_of, error_of, text_of
from tests.harness.waiting import PATIENCE, eventually
from tests.toolkit.test_tasks import children_of, task

HEADING = "Partial assistant response (not finalized)"
BUDGET = 2  # long enough for a loaded machine to reach the place where the test waits


@pytest.fixture
def short_grace(monkeypatch):
    monkeypatch.setattr(limits, "MOST_GRACE_SECONDS", 0.3)


async def never_ready(preparation):
    async with preparation.progress("index") as show:
        await show("Indexing", 0.5)
        await asyncio.Event().wait()


async def add_a_note(preparation):
    preparation.notes.append(f"They asked: {await preparation.question()}")


async def time_out(preparation):
    raise TimeoutError


async def refuse(preparation):
    raise DomainError("closed", "We are closed.")


def test_at_the_budget_pending_work_ends_and_the_model_concludes_without_tools(client, provider, notebook):
    reply = client.send(time_budget=BUDGET)
    provider.next_call().call_tools(notebook.call("write", hold=True), task("Look"))
    (child := provider.next_call()).say("Half a finding")

    (last := provider.next_call()).answer("In short: half.")

    message = client.ended(reply)
    assert (message["status"], message["metadata"]["limit"], text_of(message)) == (
        "complete",
        "time",
        "In short: half.",
    )
    assert (last.tools, last.messages[-1][1][:30]) == ([], "The time for this reply is up.")
    assert "outcome is unknown" in last.results[0]
    assert last.results[1].endswith("Half a finding")
    assert client.message(*children_of(client, reply))["status"] == "canceled"
    eventually(child.was_hung_up_on)


@pytest.mark.parametrize("conclusion", ["stalls", "fails", "is empty"])
def test_if_the_conclusion_goes_wrong_the_text_is_kept_under_a_heading(
    client, provider, short_grace, conclusion
):
    reply = client.send(time_budget=BUDGET)
    provider.next_call().say("Half a thought")
    if conclusion == "fails":
        provider.next_call().refuse(400)
    elif conclusion == "is empty":
        provider.next_call().finish()

    message = client.ended(reply)

    assert (message["error"]["code"], message["metadata"]["heading"]) == ("time_budget", HEADING)
    assert text_of(message) == "Half a thought"


def test_preparation_that_never_ends_is_stopped_hard_before_any_step(client, provider, settings, short_grace):
    settings.ASSISTANT_MIDDLEWARE = [f"{__name__}.never_ready"]

    message = client.ended(client.send(time_budget=0.1))

    assert (message["error"]["code"], provider.calls) == ("time_budget", [])


def test_time_spent_waiting_for_approval_is_not_counted(client, provider, notebook):
    reply = client.send(time_budget=BUDGET)
    provider.next_call().call_tools(notebook.call("careful"))
    (approval,) = client.waiting(reply)
    clock = client.send(time_budget=BUDGET)
    provider.next_call()
    provider.next_call().answer("The budget has passed.")
    client.ended(clock)

    client.approve(reply, approval)
    provider.next_call().answer("Written.")

    message = client.ended(reply)
    assert (calls_of(message)[0]["output"], "limit" in message["metadata"]) == ("Wrote once", False)


@pytest.mark.parametrize("budget", [0, -1, 10**6, "soon", float("nan")])
def test_a_budget_must_be_a_possible_one(client, budget):
    path = f"/api/conversations/{client.conversation()}/messages/"

    assert error_of(client.request("POST", path, {"text": "Hi", "time_budget": budget})) == (
        400,
        "bad_request",
    )


def test_middleware_shows_its_progress_after_the_turn_is_stored_and_can_be_stopped(
    client, provider, settings
):
    settings.ASSISTANT_MIDDLEWARE = [f"{__name__}.never_ready"]
    reply = client.send()

    (part,) = client.until(reply, lambda message: message["parts"])["parts"]
    client.stop(reply)

    assert part["data"] == {"label": "Indexing", "fraction": 0.5, "done": False}
    assert (client.ended(reply)["status"], provider.calls) == ("canceled", [])


def test_middleware_adds_to_the_prompt_or_fails_the_reply_in_its_own_words(client, provider, settings):
    settings.ASSISTANT_MIDDLEWARE = [f"{__name__}.add_a_note"]
    client.send("Why?")
    assert provider.next_call().messages == [("system", "They asked: Why?"), ("user", "Why?")]

    settings.ASSISTANT_MIDDLEWARE = [f"{__name__}.refuse"]
    assert client.ended(client.send())["error"] == {"code": "closed", "message": "We are closed."}


def test_a_worker_that_was_taken_over_stops_no_sub_agent_at_its_budget(client, provider, monkeypatch):
    reply = client.send(time_budget=BUDGET)
    provider.next_call().call_tools(task("Look"))
    provider.next_call()
    left, end = threading.Event(), pump.end
    monkeypatch.setattr(pump, "end", lambda *args, **kwargs: (end(*args, **kwargs), left.set()))
    monkeypatch.setattr(pump.Pump, "_refused", lambda *_: left.set())
    monkeypatch.setattr(leases, "inspect", lambda held: dict.fromkeys(held, False))  # it has not heard

    held_on = timezone.now() + timedelta(hours=1)
    StreamSession.objects.filter(pk=reply["id"]).update(epoch=99, lease_expires_at=held_on)

    assert left.wait(PATIENCE)
    assert client.message(*children_of(client, reply))["status"] == "streaming"


def test_a_sub_agent_whose_start_loses_the_race_with_the_budget_is_not_started(client, provider, monkeypatch):
    late, guarded = [], pump.Pump.guarded

    async def held(self, write, *args, **kwargs):
        if getattr(write, "__name__", "") == "_dispatch":
            late.append(partial(write, *args))
            await asyncio.Event().wait()
        return await guarded(self, write, *args, **kwargs)

    monkeypatch.setattr(pump.Pump, "guarded", held)
    client.send(time_budget=BUDGET)
    provider.next_call().call_tools(task("Look"))
    assert "was not made" in provider.next_call().results[0]

    late[0]()  # cancelling does not stop a thread

    assert StreamSession.objects.count() == 1


def test_a_middlewares_own_timeout_is_not_taken_for_the_budget(client, settings):
    settings.ASSISTANT_MIDDLEWARE = [f"{__name__}.time_out"]

    message = client.ended(client.send())

    assert (message["error"]["code"], "limit" in message["metadata"]) == (InternalError().code, False)


def test_a_conclusion_that_the_money_does_not_cover_is_a_hard_stop_too(client, provider, ada):
    add_model(url=provider.url, calls_tools=True, input_price=10_000)
    reply = client.send(model="house:big", time_budget=BUDGET)
    provider.next_call().say("Half a thought")
    Budget.objects.create(user=ada, monthly=0)

    assert client.ended(reply)["metadata"]["heading"] == HEADING
